// Desktop VS Code, one process for each window.
import { join } from "node:path";
import { resolveCliPathFromVSCodeExecutablePath } from "@vscode/test-electron";
import { _electron as electron } from "playwright-core";
import { descendants, endAll, run } from "../processes.mjs";
import { desktopVsCode } from "../tools.mjs";

/** Installs `packages` into the profile, and resolves to the command that opens it. */
export async function prepareDesktop({ profile, packages, env }) {
  const executablePath = await desktopVsCode();
  const folders = [`--user-data-dir=${join(profile, "data")}`, `--extensions-dir=${join(profile, "extensions")}`];
  const cli = resolveCliPathFromVSCodeExecutablePath(executablePath);
  const install = (files) =>
    run(cli, [...folders, "--force", ...files.map((file) => `--install-extension=${file}`)], {
      env: { ...env, DONT_PROMPT_WSL_INSTALL: "1" },
    });
  await install(packages);
  // The sandbox helper of an unpacked download is not set-uid, which many Linux systems require.
  const sandbox = process.platform === "linux" ? ["--no-sandbox"] : [];
  const quiet = ["--disable-updates", "--disable-telemetry", "--skip-welcome", "--skip-release-notes"];
  return { executablePath, install, args: [...folders, ...sandbox, ...quiet, "--new-window"] };
}

export async function startDesktopHost({ profile, packages, env }) {
  const { executablePath, install, args } = await prepareDesktop({ profile, packages, env });
  // The first stops a keychain prompt; the second stops a login shell from replacing PATH.
  args.push("--use-inmemory-secretstorage", "--force-disable-user-env");

  let app;
  let started = [];
  const processes = async () => (app ? descendants(app.process().pid) : []);
  async function noteProcesses() {
    if (app) started.push(app.process().pid, ...(await processes()).map(({ pid }) => pid));
  }

  return {
    install,
    async openWindow(target, viewport) {
      // It would only bring the first window to the front.
      if (app) throw new Error("Desktop VS Code does not open a folder in two windows.");
      app = await electron.launch({ executablePath, args: target ? [...args, target] : args, env });
      const page = await app.firstWindow();
      await page.setViewportSize(viewport);
      async function quit() {
        await noteProcesses();
        await app.close();
        app = undefined;
      }
      return { page, processes, quit };
    },
    // By force, because an open dialog or an unsaved file would hold up a polite exit.
    async closeWindows() {
      await noteProcesses();
      await endAll(started);
      [app, started] = [undefined, []];
    },
    stop() {},
  };
}
