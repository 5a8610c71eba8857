// Installs the programs that tests need into one cache per user, which every checkout shares.
// Each function installs on first use and resolves to the program's path.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import which from "which";
import { isRunning, run } from "./processes.mjs";
import { writeFiles } from "./scratch.mjs";

export const DROID_VERSION = "0.225.2";
export const CODE_SERVER_VERSION = "4.114.0";
const VS_CODE_VERSION = "1.114.0";

// code-server's launcher does not quote its own path.
const cache =
  process.env.DROID_BRIDGE_CACHE ??
  [process.env.XDG_CACHE_HOME, join(homedir(), ".cache"), tmpdir()]
    .filter((folder) => folder && !/\s/.test(folder))
    .map((folder) => join(folder, "droid-bridge"))[0] ??
  join(homedir(), ".cache", "droid-bridge");

/** Whether tests use desktop VS Code. DROID_BRIDGE_EDITOR=desktop or code-server overrides the display check. */
export const useDesktop = process.env.DROID_BRIDGE_EDITOR
  ? process.env.DROID_BRIDGE_EDITOR === "desktop"
  : process.platform !== "linux" || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

async function withLock(name, task) {
  mkdirSync(cache, { recursive: true });
  const lock = join(cache, `${name}.lock`);
  for (;;) {
    try {
      writeFileSync(lock, String(process.pid), { flag: "wx" });
      break;
    } catch (error) {
      if (error.code !== "EEXIST") throw error;
      const holder = await readFile(lock, "utf8").catch(() => "");
      if (holder && !isRunning(Number(holder))) rmSync(lock, { force: true });
      await sleep(250);
    }
  }
  try {
    return await task();
  } finally {
    rmSync(lock, { force: true });
  }
}

/** A conda environment cannot be moved into place, so a marker tells a whole install from an interrupted one. */
export async function installed(name, install) {
  const folder = join(cache, name);
  const marker = join(folder, ".installed");
  if (existsSync(marker)) return folder;
  await withLock(name, async () => {
    if (existsSync(marker)) return;
    console.error(`Installing ${name} in ${cache}`);
    rmSync(folder, { recursive: true, force: true });
    await install(folder);
    writeFileSync(marker, "");
  });
  return folder;
}

function find(names) {
  const path = [process.env.PATH, "/usr/sbin", "/sbin"].join(delimiter);
  return names.map((name) => which.sync(name, { path, nothrow: true })).find(Boolean);
}

async function systemProgram(names, debianPackage) {
  if (find(names)) return find(names);
  if (process.getuid?.() !== 0 || !find(["apt-get"])) {
    throw new Error(`The tests need ${names[0]} on PATH. On Debian: sudo apt-get install ${debianPackage}`);
  }
  await withLock("apt", async () => {
    if (find(names)) return;
    console.error(`Installing ${debianPackage}`);
    const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
    await run("apt-get", ["update"], { env });
    await run("apt-get", ["install", "-y", "--no-install-recommends", debianPackage], { env });
  });
  return find(names);
}

const QUIET_BROWSER = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-extensions",
];

const CHROMIUM = ["chromium", "chromium-browser", "google-chrome"];
const SHELL = "chromium-headless-shell";

/**
 * Playwright's options for the system's Chromium, or away from Linux its Chrome. Unless the `whole` browser is wanted,
 * its headless shell is preferred, which opens a page without building a browser window around it.
 */
export async function browserOptions(whole = false) {
  if (process.platform !== "linux") return { channel: "chrome", args: QUIET_BROWSER };
  const names = whole ? CHROMIUM : [SHELL, ...CHROMIUM];
  return { executablePath: await systemProgram(names, names[0]), args: QUIET_BROWSER };
}

export const ip = () => find(["ip"]);

const DROID_PACKAGE = `cli-${process.platform}-${process.arch}`;
const DROID_FOLDER = `droid-${DROID_PACKAGE}-${DROID_VERSION}`;

/** Factory's own binary, once `installDroid` has run. It is proprietary: for tests only, never shipped. */
export const droidBinary = join(
  cache,
  DROID_FOLDER,
  `node_modules/@factory/${DROID_PACKAGE}/bin`,
  process.platform === "win32" ? "droid.exe" : "droid",
);

/** Installs Droid, and the program that gives its network namespace a loopback. */
export async function installDroid() {
  if (process.platform === "linux") await systemProgram(["ip"], "iproute2");
  await installed(DROID_FOLDER, async (folder) => {
    mkdirSync(folder);
    const flags = ["--no-save", "--no-audit", "--no-fund", "--ignore-scripts"];
    await run("npm", ["install", "--prefix", folder, ...flags, `@factory/${DROID_PACKAGE}@${DROID_VERSION}`], {
      cwd: folder,
    });
  });
}

/** Put its folder first on PATH: it needs the Node that lies beside it. */
export async function codeServer() {
  const folder = await installed(`code-server-${CODE_SERVER_VERSION}`, async (folder) => {
    const conda = find(["micromamba", "mamba", "conda"]);
    if (!conda) {
      throw new Error(
        "Without a display the editor is code-server, which is installed with micromamba. " +
          "Put micromamba on PATH, or provide a display (for instance with xvfb-run) to use desktop VS Code.",
      );
    }
    await run(conda, ["create", "-y", "-p", folder, "-c", "conda-forge", `code-server=${CODE_SERVER_VERSION}`]);
  });
  return join(folder, "bin", "code-server");
}

const KEPT_BUILT_INS = ["theme-defaults", "javascript", "markdown-basics", "markdown-language-features"];
// Our keys are checked against the first. No task runs until some extension has given each of the others.
const KEPT_PARTS = ["keybindings", "taskDefinitions", "problemMatchers", "problemPatterns"];

/**
 * A folder of code-server's own extensions, with only those that the journeys need, since the rest cost as much as the
 * window itself. Each of those leaves a bare manifest, without which the workbench would run its browser build.
 */
export async function plainBuiltIns() {
  const all = join(dirname(await codeServer()), "../share/code-server/lib/vscode/extensions");
  const folder = await installed(`few-built-ins-${CODE_SERVER_VERSION}`, (folder) => {
    for (const each of readdirSync(all).filter((each) => existsSync(join(all, each, "package.json")))) {
      const manifest = JSON.parse(readFileSync(join(all, each, "package.json"), "utf8"));
      const { name, publisher, version, engines } = manifest;
      const contributes = Object.fromEntries(KEPT_PARTS.map((part) => [part, manifest.contributes?.[part]]));
      const copy = join(folder, "extensions", each);
      if (KEPT_BUILT_INS.includes(each)) cpSync(join(all, each), copy, { recursive: true });
      else writeFiles(copy, { "package.json": { name, publisher, version, engines, contributes } });
    }
  });
  return join(folder, "extensions");
}

/** Where Node keeps the editor's compiled code from one start to the next. */
export const compileCache = join(cache, "compiled");

export async function desktopVsCode() {
  const { downloadAndUnzipVSCode } = await import("@vscode/test-electron");
  return withLock("vscode", () =>
    downloadAndUnzipVSCode({ version: VS_CODE_VERSION, cachePath: join(cache, "vscode") }),
  );
}

export async function installEditor() {
  await (useDesktop ? desktopVsCode() : Promise.all([codeServer(), browserOptions()]));
}
