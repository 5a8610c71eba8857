// code-server and Chromium on loopback. One pair serves window after window, since starting them is the slow part.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium as playwright } from "playwright-core";
import { descendants, endAll, run, until } from "../processes.mjs";
import { browserOptions, codeServer, compileCache, plainBuiltIns } from "../tools.mjs";

// Optimizing code costs more than it saves in a window that lives for seconds.
const UNOPTIMIZED = "--max-opt=1";
const LEAN_SERVER = [UNOPTIMIZED, "--require", fileURLToPath(new URL("uncompressed.cjs", import.meta.url))];
// The workbench is compiled once: its windows share a process, which keeps the code. A script that is streamed is
// compiled anew, although the cache has it.
const LEAN_BROWSER = [
  `--js-flags=${UNOPTIMIZED} --no-flush-bytecode --min-semi-space-size=64 --single-threaded-gc`,
  "--in-process-gpu",
  "--process-per-site",
  // This replaces Playwright's own list, from which the last two are kept.
  "--disable-features=ScriptStreaming,PaintHolding,ThirdPartyStoragePartitioning",
];

/** Installs `packages` into the profile and starts the server. Resolves once it listens. */
export async function startServer({ profile, packages, env, args, nodeFlags = [] }) {
  // The launcher script drops quoting, so its Node is called directly.
  const bin = dirname(await codeServer());
  const node = join(bin, "node");
  const common = [
    join(bin, "../share/code-server/out/node/entry.js"),
    `--config=${join(profile, "code-server.yaml")}`,
    `--user-data-dir=${join(profile, "data")}`,
    `--extensions-dir=${join(profile, "extensions")}`,
  ];
  // Without VSCODE_CLI the extension host gets the PATH of a login shell.
  env = { ...env, VSCODE_CLI: "1", PATH: [env.PATH, bin].join(delimiter), EXTENSIONS_GALLERY: "{}" };
  const install = (files) =>
    run(node, [...common, "--force", ...files.map((file) => `--install-extension=${file}`)], { env });
  await install(packages);

  const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-proxy"];
  const server = spawn(node, [...nodeFlags, ...common, ...quiet, ...args], {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  // The pipe closes however this process ends, so even a killed test run leaves no server behind.
  const guard = spawn("/bin/sh", ["-c", `read line; kill -KILL -${server.pid}`], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  server.once("exit", () => guard.stdin.end());

  const output = [];
  const url = await new Promise((resolve, reject) => {
    for (const input of [server.stdout, server.stderr]) {
      createInterface({ input }).on("line", (line) => {
        output.push(line);
        const [, address] = line.match(/HTTP server listening on (\S+)/) ?? [];
        if (address) resolve(address);
      });
    }
    once(server, "close").then(() => reject(new Error(`code-server did not start:\n${output.join("\n")}`)), reject);
  });

  return {
    url,
    pid: server.pid,
    install,
    async stop() {
      await endAll([server.pid, ...(await descendants(server.pid)).map(({ pid }) => pid)]);
    },
  };
}

/**
 * Runs in every frame. Each webview registers VS Code's service worker again and waits for the answer, which a busy
 * Chromium can hold back for half a minute. A worker that is already in control needs no registering.
 */
function reuseServiceWorker() {
  const { serviceWorker } = navigator;
  if (serviceWorker?.controller && location.pathname.includes("/webview/")) {
    const register = serviceWorker.register.bind(serviceWorker);
    serviceWorker.register = async (path) => (serviceWorker.controller.scriptURL.endsWith(path) ? {} : register(path));
  }
}

/** Runs in every frame. The workbench's spinners and progress bars ignore reduced motion. */
function stopAnimations() {
  if (window !== window.top) return;
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(".codicon, .progress-bit { animation: none !important }");
  document.adoptedStyleSheets = [sheet];
}

export async function startCodeServerHost({ profile, packages, env, lean }) {
  // A page that is left sometimes fails to say so, and its extension host then waits out the grace time for it.
  const args = ["--bind-addr=127.0.0.1:0", "--auth=none", "--reconnection-grace-time=5"];
  if (lean) args.push(`--builtin-extensions-dir=${await plainBuiltIns()}`);
  if (lean) env = { ...env, NODE_COMPILE_CACHE: compileCache };
  const options = await browserOptions(!lean);
  // A persistent context keeps the workbench's compiled code between windows.
  const launching = playwright.launchPersistentContext(join(profile, "browser"), {
    ...options,
    args: [...options.args, ...(lean ? LEAN_BROWSER : [])],
    viewport: null,
    // Without a graphics card, a spinner keeps a core busy.
    reducedMotion: lean ? "reduce" : undefined,
    permissions: ["clipboard-read", "clipboard-write"],
  });
  const starting = startServer({ profile, packages, env, args, nodeFlags: lean ? LEAN_SERVER : [] });
  const [server, browser] = await Promise.all([starting, launching]);
  for (const script of lean ? [reuseServiceWorker, stopAnimations] : []) await browser.addInitScript(script);
  const [blank] = browser.pages();
  // It keeps the windows' process alive between them.
  if (lean) await blank.goto(`${server.url}healthz`);
  const devtools = await browser.newCDPSession(blank);

  /** What the server has started for windows: extension hosts, file watchers, terminals and their children. */
  async function windowProcesses() {
    const all = await descendants(server.pid);
    return all.filter(({ parent, command }) => parent !== server.pid && !command.includes("--type=ptyHost"));
  }

  const pids = (processes) => processes.map(({ pid }) => pid);
  const extensionHosts = async () =>
    pids((await windowProcesses()).filter(({ command }) => command.includes("--type=extensionHost")));
  const pages = new Set();
  let started = [];

  return {
    install: server.install,
    async openWindow(target, viewport) {
      const page = await browser.newPage();
      pages.add(page);
      // The first load compiles the whole workbench.
      page.setDefaultNavigationTimeout(120_000);
      await page.setViewportSize(viewport);
      page.on("dialog", (dialog) => dialog.accept());
      const kind = target?.endsWith(".code-workspace") ? "workspace" : "folder";
      await page.goto(`${server.url}?${new URLSearchParams(target ? { [kind]: target } : { ew: "true" })}`);

      async function quit() {
        if (!pages.delete(page)) return;
        started.push(...(await windowProcesses()));
        // Leaving the page shuts the extension host down as closing a window does.
        await page.goto("about:blank");
        await until(async () => (await extensionHosts()).length <= pages.size, "The extension host did not end");
        await page.close();
      }
      return { page, quit, processes: windowProcesses };
    },
    async closeWindows() {
      // Listed first, because an extension host may end with its page and orphan its children.
      started.push(...(await windowProcesses()));
      await Promise.all([...pages].map((page) => page.close()));
      await endAll(pids([...started, ...(await windowProcesses())]));
      pages.clear();
      started = [];
      const origin = new URL(server.url).origin;
      await devtools.send("Storage.clearDataForOrigin", { origin, storageTypes: "indexeddb,local_storage" });
    },
    async stop() {
      await Promise.all([browser.close(), server.stop()]);
    },
  };
}
