// Steps that many end-to-end tests share.
import { expect } from "vitest";
import { openEditor } from "../support/editor.mjs";

export const permissionsItem = (editor) => editor.statusItem("Droid:");

/** Waits until the status bar shows this mode, and not as starting, changing or failed. */
export async function confirmed(editor, name) {
  const unsettled = ".codicon-loading, .codicon-error, .codicon-circle-large-outline";
  const read = async () => [await editor.status(), await permissionsItem(editor).locator(unsettled).count()];
  await expect.poll(read).toEqual([`Droid: ${name}`, 0]);
}

export const tooltip = (editor) => permissionsItem(editor).getAttribute("aria-label");

export async function choose(editor, label) {
  await permissionsItem(editor).click();
  await editor.picker.pick(label);
}

/** Opens the editor and the chat at a level, and waits for Droid to confirm it. `run` sends a script. */
export async function started({ level = "Supervised", shows = level, settings, ...options } = {}) {
  const editor = await openEditor({ ...options, settings: { "droid.defaultPermissions": level, ...settings } });
  if (options.sameWindow && (await editor.status()) !== `Droid: ${level}`) await choose(editor, level);
  const chat = await editor.openChat();
  if (shows) await confirmed(editor, shows);
  const { droid, dialog, page } = editor;
  return { editor, chat, droid, dialog, page, run: (...steps) => chat.send(droid.script(steps)) };
}

/** The dialog's text, with the spaces that keep its indentation as ordinary ones. */
export const dialogText = async (editor) => (await editor.dialog.text()).replaceAll("\u00a0", " ");

export const clipboard = ({ page }) => page.evaluate(() => navigator.clipboard.readText());

/** Shows that the chat still works. */
export async function expectUsable(chat, text = "Are you there?") {
  await chat.send(text);
  await expect.poll(chat.text).toContain(`You said: ${text}`);
}

/** Each platform lays the buttons out in its own order, so this checks the set, and that the first has the focus. */
export async function expectButtons({ dialog }, labels) {
  expect(new Set(await dialog.buttons())).toEqual(new Set(labels));
  expect(await dialog.box.locator(":focus").innerText()).toBe(labels[0]);
}

/** Opens the approval log. Resolves to a function that reads its rows, oldest first and without their times. */
export async function logRows(editor) {
  await editor.command("Droid: Show Approval Log");
  const frame = await editor.webview((frame) => frame.getByRole("searchbox", { name: "Filter" }));
  const cells = (row) =>
    row
      .split(/\s*[\t\n]\s*/)
      .filter(Boolean)
      .slice(1)
      .join(" | ");
  return async () => (await frame.locator("tr.entry").allInnerTexts()).map(cells).toReversed();
}
