// Opens a real VS Code window with the packaged extension installed in a clean profile, for one test.
//
//   const editor = await openEditor({ files: { "a.txt": "one\n" } });
//   const chat = await editor.openChat();
//   await chat.send(editor.droid.script([{ edit: "a.txt", old: "one", new: "two" }]));
//   await editor.dialog.click("Allow");
//   await expect.poll(() => editor.read("a.txt")).toBe("two\n");
//
// OPTIONS
//   droid       the stand-in's config; "engine" or { engine: true, … } for the real engine (see front.mjs);
//               false leaves `droid.path` unset
//   settings    user settings.  theme: "dark" (default), "light" or "high-contrast".  viewport: { width, height }
//   files       the workspace's files.  folder: its name, or false for none.  folders: { name: files } for multi-root
//   homeFiles   files of the scratch HOME
//   prepare     called before the window opens with { workspace, home, bin, storage, droid, updateSettings, … }.
//               `bin` is an empty folder at the front of PATH
//   sameWindow  takes over the window of the file's last test, if that passed, with its chats and tabs closed, a new
//               Droid and new files. The approval log and the chosen level stay
// The windows of a run share a server. Any of these needs one of its own, which costs as much as a window:
//   env         extra variables
//   ownHome     keeps the user's HOME and PATH, and so their Droid and its sign-in
//   packages    the .vsix files to install
//
// The result has the Playwright `page`, what `prepare` gets, and the helpers of editor/workbench.mjs and
// editor/window.mjs. `quit` closes the window as a person would and waits for its extension host to end, but ends
// nothing else; `close` ends everything. `anotherWindow` opens the same folder again, beside the first window or after
// `quit`. `install` installs a package over the present one. One test's windows are open at a time.
import { inject, onTestFailed } from "vitest";
import { openWindow } from "./editor/window.mjs";

let editor;

export async function closeEditor() {
  await editor?.close();
  editor = undefined;
}

export async function openEditor(given) {
  const options = { lean: true, profiles: inject("profiles"), ...given };
  onTestFailed(async ({ task }) => {
    // The window may be past taking a picture, and that must not hide the failure itself.
    await editor?.screenshot(`failed-${task.name}`).catch(() => {});
    await closeEditor();
  });
  if (!options.sameWindow) await closeEditor();
  return (editor = await (editor ? editor.renew(options) : openWindow(options)));
}
