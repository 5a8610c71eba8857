import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { vsix } from "../checkout.mjs";
import { writeLauncher } from "../confinement.mjs";
import { createDroid } from "../front.mjs";
import { hasEnded } from "../processes.mjs";
import { removeFolder, replaceFile, scratchFolder, writeFiles } from "../scratch.mjs";
import { useDesktop } from "../tools.mjs";
import { KEYS, workbench } from "./workbench.mjs";

const THEMES = {
  dark: { name: "Dark Modern", className: "vs-dark" },
  light: { name: "Light Modern", className: "vs" },
  "high-contrast": { name: "Default High Contrast", className: "hc-black" },
};

const VIEWPORT = { width: 1280, height: 800 };

export const CALM_SETTINGS = {
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "remote.autoForwardPorts": false,
  // Otherwise the extension host reads the whole process table every two seconds, to find ports.
  "remote.autoForwardPortsSource": "output",
  "telemetry.telemetryLevel": "off",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
};

const TEST_SETTINGS = {
  ...CALM_SETTINGS,
  // The web's default would save the files that a test leaves unsaved on purpose.
  "files.autoSave": "off",
  "editor.cursorBlinking": "solid",
  "editor.minimap.enabled": false,
  "files.simpleDialog.enable": true,
  "git.openRepositoryInParentFolders": "never",
  "json.schemaDownload.enable": false,
  "terminal.integrated.enablePersistentSessions": false,
  // Its text is then in the page, where a test can read it.
  "terminal.integrated.gpuAcceleration": "off",
  "typescript.disableAutomaticTypeAcquisition": true,
  "typescript.tsserver.useSyntaxServer": "never",
  "security.workspace.trust.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "window.dialogStyle": "custom",
  "window.menuStyle": "custom",
  "window.titleBarStyle": "custom",
  // A webview takes the focus when it has loaded, which would close the palette under a test.
  "workbench.quickOpen.closeOnFocusLost": false,
  "workbench.reduceMotion": "on",
};

/** Features that no journey uses, and that each start a worker or redraw at every step. */
const LEAN_SETTINGS = {
  "breadcrumbs.enabled": false,
  "editor.bracketPairColorization.enabled": false,
  "editor.colorDecorators": false,
  "editor.experimental.asyncTokenization": false,
  "editor.folding": false,
  "editor.links": false,
  "editor.occurrencesHighlight": "off",
  "editor.quickSuggestions": false,
  "editor.stickyScroll.enabled": false,
  "window.commandCenter": false,
  "window.menuBarVisibility": "hidden",
  "workbench.commandPalette.experimental.enableNaturalLanguageSearch": false,
  "workbench.editor.languageDetection": false,
  "workbench.hover.delay": 600_000,
  "workbench.iconTheme": null,
  "workbench.layoutControl.enabled": false,
  "workbench.localHistory.enabled": false,
};

/** Machine-scoped settings of a server are read from a file of their own. */
export function writeSettings(profile, settings) {
  for (const scope of ["Machine", "User"]) {
    replaceFile(join(profile, "data", scope, "settings.json"), JSON.stringify(settings, null, 2));
  }
}

/** Without what a surrounding editor has set, which would make the new one talk to it. */
export const ownEnvironment = () =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(VSCODE_|ELECTRON_|CODE_SERVER_)/.test(name)));

const hosts = new Map();

async function stop(host) {
  hosts.delete(host.key);
  await host.stop();
  removeFolder(host.profile);
}

export const stopHost = () => Promise.all([...hosts.values()].map(stop));

/** Reuses a host that was started in the same way. The usual one keeps running while a test needs another. */
async function hostFor({ env, packages = [vsix], ownHome = false, lean = false, profiles }) {
  const key = JSON.stringify([env, packages, ownHome, lean]);
  for (const host of hosts.values()) if (host.isSpoiled || (host.key !== key && !host.isUsual)) await stop(host);
  if (hosts.has(key)) return hosts.get(key);
  const profile = scratchFolder({}, profiles);
  const [home, bin] = [join(profile, "home"), join(profile, "bin")];
  mkdirSync(home);
  const inherited = Object.entries(ownEnvironment()).filter(
    ([name]) => !/^path$/i.test(name) && (ownHome || !/^(FACTORY_|XDG_\w+_HOME$)/.test(name)),
  );
  const start = useDesktop
    ? (await import("./desktop.mjs")).startDesktopHost
    : (await import("./code-server.mjs")).startCodeServerHost;
  const started = await start({
    profile,
    packages,
    lean,
    env: {
      ...Object.fromEntries(inherited),
      ...(!ownHome && { HOME: home, USERPROFILE: home }),
      ...env,
      PATH: [bin, env?.PATH ?? pathFor(ownHome)].join(delimiter),
    },
  });
  function install(file) {
    // With another package in place of its own, the host cannot serve the next test.
    host.isSpoiled = !packages.includes(file);
    return started.install([file]);
  }
  const isUsual = lean && !env && !ownHome && packages[0] === vsix;
  const host = { ...started, key, isUsual, profile, home, bin, install };
  hosts.set(key, host);
  return host;
}

/** A test must never find the developer's own Droid, unless it asked for their home. */
function pathFor(ownHome) {
  const holdsDroid = (folder) => ["droid", "droid.exe", "droid.cmd"].some((name) => existsSync(join(folder, name)));
  const folders = process.env.PATH.split(delimiter);
  return folders.filter((folder) => ownHome || !holdsDroid(folder)).join(delimiter);
}

function createWorkspace(scratch, { files = {}, folder = "project", folders }) {
  if (folders) {
    for (const [name, files] of Object.entries(folders)) writeFiles(join(scratch, name), files);
    const names = Object.keys(folders);
    writeFiles(scratch, { "all.code-workspace": { folders: names.map((path) => ({ path })) } });
    return { target: join(scratch, "all.code-workspace"), roots: names.map((name) => join(scratch, name)) };
  }
  if (folder === false) return { roots: [] };
  writeFiles(join(scratch, folder), files);
  return { target: join(scratch, folder), roots: [join(scratch, folder)] };
}

/** Opens a window on `target`, and resolves to what a person can do in it. */
async function showWindow({ openWindow }, target, { viewport = VIEWPORT, folders }) {
  const { page, quit, processes } = await openWindow(target, viewport);
  page.setDefaultTimeout(30_000);
  const parts = workbench(page);
  // The icon comes from the manifest, so it shows that the window knows the extension's commands.
  const isReady = () => page.locator('.activitybar [aria-label^="Droid"]').first().waitFor({ timeout: 60_000 });

  /** The web editor sometimes opens a workspace file without its folders, and only a reload makes it try again. */
  async function loadFolders() {
    const root = page.locator(".explorer-folders-view").getByRole("treeitem").first();
    for (;;) {
      await root.or(page.getByText("You have not yet added a folder")).first().waitFor();
      if (await root.isVisible()) return;
      await page.reload();
      await isReady();
    }
  }
  await isReady();
  if (folders) await loadFolders();

  return {
    ...parts,
    page,
    quit,
    processes,
    resize: (width, height) => page.setViewportSize({ width, height }),
    /** An open dialog blocks the palette, so then the page itself is reloaded. */
    async reload() {
      const viaPalette = !(await parts.dialog.isOpen());
      await Promise.all([
        page.waitForEvent("load"),
        viaPalette ? parts.command("Developer: Reload Window") : page.reload(),
      ]);
      await isReady();
    },
  };
}

/** test/support/editor.mjs describes the options. Outside vitest, call `close` and then `stopHost`. */
export async function openWindow(options = {}) {
  const running = await hostFor(options);
  const { profile, home, bin, install } = running;
  for (const folder of [home, bin, join(profile, "data", "User"), join(profile, "data", "Backups")]) {
    removeFolder(folder);
    mkdirSync(folder, { recursive: true });
  }
  writeFiles(join(profile, "data", "User"), { "keybindings.json": KEYS });

  const scratch = scratchFolder();
  const storage = join(profile, "data", "User", "globalStorage", "droid-bridge.droid-bridge");
  let [places, target, closing] = [];

  /** Lays out what one test asked for. */
  async function furnish(options) {
    writeFiles(home, options.homeFiles ?? {});
    const made = createWorkspace(scratch, options);
    const droid = options.droid === false ? undefined : createDroid(options.droid, home);
    const settings = {
      ...TEST_SETTINGS,
      ...(options.lean && LEAN_SETTINGS),
      "workbench.colorTheme": THEMES[options.theme ?? "dark"].name,
      // The path stays the same for a renewed window, which would hear of another only later.
      "droid.path": droid && writeLauncher(scratch, [droid.path]),
    };
    const updateSettings = (changes) => writeSettings(profile, Object.assign(settings, changes));
    const { roots } = made;
    target = made.target;
    places = { workspace: roots[0], roots, scratch, home, bin, profile, storage, droid, updateSettings, install };
    updateSettings(options.settings);
    await options.prepare?.(places);
  }

  async function close() {
    await running.closeWindows();
    places?.droid?.dispose();
    removeFolder(scratch);
  }

  async function renew(window, options) {
    const { droid, workspace } = places;
    await window.putAway();
    await hasEnded(droid.running());
    droid.dispose();
    removeFolder(join(home, ".factory"));
    // The editor watches the folder itself, so that stays.
    for (const name of readdirSync(workspace)) removeFolder(join(workspace, name));
    await furnish(options);
    await window.page.setViewportSize(options.viewport ?? VIEWPORT);
    return describe(window);
  }

  function describe(window) {
    const { workspace, updateSettings } = places;
    return {
      ...places,
      ...window,
      anotherWindow,
      renew: (options) => renew(window, options),
      close: () => (closing ??= close()),
      file: (name) => join(workspace, name),
      /** The text of a workspace file, or undefined if there is none. */
      read: (name) => (existsSync(join(workspace, name)) ? readFileSync(join(workspace, name), "utf8") : undefined),
      async setTheme(theme) {
        updateSettings({ "workbench.colorTheme": THEMES[theme].name });
        await window.page.locator(`.monaco-workbench.${THEMES[theme].className}`).waitFor();
      },
    };
  }
  const anotherWindow = async () => describe(await showWindow(running, target, options));

  try {
    await furnish(options);
    return await anotherWindow();
  } catch (error) {
    await close();
    throw error;
  }
}
