import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { choose, confirmed, dialogText, expectButtons, started } from "./flows.mjs";
import { ALLOW_KEYS, BUTTONS, callDialog, editorText, lines, REJECT_KEYS } from "./review-flows.mjs";
import { review, shows, titleButton, WITHOUT_ALLOW } from "./review-flows.mjs";

const askFor = (command, rest) => ({ ask: { title: command, kind: "execute", rawInput: { command } }, ...rest });

test("no keystroke in a terminal, an editor or the chat approves a request, and none is lost", async () => {
  const { editor, chat, droid, dialog, page, run } = await started({
    level: "Full access",
    droid: { engine: true, denylist: ["touch"] },
    files: { "notes.txt": "" },
  });
  const { keyboard } = page;
  const notice = editor.notification("Droid is waiting for your approval");
  const touch = (name) => [{ wait: name }, { execute: `touch ${name}`, risk: "low" }];
  /** Types until the request is announced. Resolves to all that was typed. */
  async function typeThrough(name) {
    let typed = "x";
    await keyboard.type(typed);
    droid.release(name);
    for (; !(await notice.isVisible()); typed += "x") await keyboard.type("x", { delay: 100 });
    expect(await dialog.isOpen()).toBe(false);
    return typed;
  }
  await run(...touch("chat"), ...touch("editor"), ...touch("terminal"));

  const draft = await typeThrough("chat");
  await callDialog(editor);
  await expectButtons(editor, BUTTONS);
  for (const part of ["touch chat", `Folder: ${editor.workspace}`, "Droid's own risk claim: low"])
    expect(await dialogText(editor)).toContain(part);
  for (const key of ["Tab", "Shift+Tab", "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"]) {
    await dialog.button("Review").focus();
    await keyboard.press(key);
    expect(await dialog.box.locator(":focus").innerText(), key).not.toBe("Allow");
  }
  await dialog.click("Allow");
  await expect.poll(() => chat.frame.evaluate(() => document.hasFocus())).toBe(true);
  await keyboard.type(" more");
  expect(await chat.input.inputValue()).toBe(`${draft} more`);

  await editor.openFile("notes.txt");
  const note = await typeThrough("editor");
  await notice.getByRole("link", { name: "Show Request" }).click();
  await dialog.click("Allow");
  await page.locator(".monaco-editor.focused").waitFor();
  await keyboard.type(" more");
  await expect.poll(() => editorText(editor)).toContain(`${note} more`);

  const terminal = await editor.openTerminal();
  await keyboard.type("echo ");
  const line = await typeThrough("terminal");
  await keyboard.type("\t\n");
  await expect.poll(terminal.text).toMatch(new RegExp(`^${line}$`, "m"));
  await callDialog(editor);
  await dialog.click("Later");
  await page.locator(".xterm.focus").waitFor();
  await notice.waitFor({ state: "hidden" });
  expect([droid.answers(), editor.read("terminal")]).toEqual([["proceed_once", "proceed_once"], undefined]);

  await editor.command("Droid: Show Pending Approval");
  await dialog.click("Reject with Reason…");
  await chat.button("Send Reason").waitFor();
  await chat.send("Not now.\nTry later.");
  expect((await droid.waitFor("prompt", 2)).text).toBe("Not now.\nTry later.");
  expect([droid.answers().at(-1), editor.read("chat"), editor.read("editor")]).toEqual(["cancel", "", ""]);
  await expect.poll(editor.statusTexts).not.toContain("Approval waiting");
});

test("in a small window a dialog holds all that it counts as shown, and Review holds the rest", async () => {
  const { editor, chat, droid, dialog, page, run } = await started({
    sameWindow: true,
    files: { "a.py": "if x:\n    wipe()\n", "b.txt": "one\n" },
    viewport: { width: 1366, height: 625 },
  });
  const hiddenPixels = () =>
    dialog.box.locator(".dialog-message-container").evaluate((text) => text.scrollHeight - text.clientHeight);
  const always = { optionId: "proceed_always", name: "Always", kind: "allow_always" };
  const deny = { optionId: "deny", name: "Deny", kind: "reject_once" };
  symlinkSync(editor.home, editor.file("link"), "junction");
  const shown = [
    [askFor(lines(15, (index) => `echo ${index}`)), "echo 14"],
    [askFor("WWWWWWWWWWWWWWWW ".repeat(14)), "Folder:"],
    [
      askFor("if true; then\n    echo  'a\u202eb'\r\nfi"),
      "    if true; then\n        echo  'a⟨U+202E⟩b'⟨U+000D⟩\n    fi",
    ],
    [{ mcp: "github___create_issue", input: { title: "[x](command:a) $(bug)" } }, '"title": "[x](command:a) $(bug)"'],
    [askFor("elsewhere", { sessionId: "another" }), "This request names another Droid session"],
    [{ create: "link/key", content: "secret" }, `⚠ Outside the workspace\n⚠ A link to ${join(editor.home, "key")}`],
  ];
  await run(...shown.map(([step]) => step));
  for (const [, text] of shown) {
    await shows(editor, text);
    expect(await hiddenPixels(), text).toBe(0);
    await dialog.click("Allow");
  }

  await run({ parallel: [[askFor("first", { options: [always, deny] })], [askFor("second", { options: [always] })]] });
  for (const command of ["first", "second"]) {
    await shows(editor, command);
    await expectButtons(editor, WITHOUT_ALLOW);
    await page.keyboard.press("Escape");
  }
  await expect.poll(() => droid.answers().slice(shown.length)).toEqual(["deny", "cancelled"]);

  const patch = [
    "Update File: a.py\n@@\n-    wipe()\n+wipe()",
    "Update File: b.txt\n@@\n-one\n+two",
    "Add File: c.txt\n+new",
  ];
  await run(
    {
      script: `${lines(30, (index) => `await run("step ${index}");`)}${" ".repeat(300)}// far right`,
      calls: [{ execute: "echo nested" }],
    },
    { patch: ["Begin Patch", ...patch, "End Patch"].map((part) => `*** ${part}`).join("\n") },
    { spawn: true, detached: process.platform !== "win32" },
    askFor("last"),
  );
  await expectButtons(editor, WITHOUT_ALLOW);
  expect(await hiddenPixels()).toBe(0);
  await page.keyboard.press("Enter");
  await titleButton(editor, "Allow").waitFor();
  await page.keyboard.press("ControlOrMeta+End");
  await expect.poll(() => editorText(editor)).toContain("far right");
  const colours = (spans) => new Set(spans.map(({ className }) => className)).size;
  await expect.poll(() => page.locator(".view-line span span").evaluateAll(colours)).toBeGreaterThan(3);

  // From the message box, Review's keys are the box's own.
  await chat.input.click();
  await page.keyboard.press(REJECT_KEYS);
  await page.keyboard.press(ALLOW_KEYS);
  await choose(editor, "Auto-accept edits");
  await confirmed(editor, "Auto-accept edits");
  await choose(editor, "Supervised");
  await confirmed(editor, "Supervised");
  expect(droid.answers()).toHaveLength(shown.length + 2);
  await chat.button("Allow").click();

  await shows(editor, "Edit a.py  +1 −1");
  await review(editor);
  expect(await editor.tabs()).toEqual(["Review: Edit a.py, Edit b.txt and Create c.txt (3 files)"]);
  await expect.poll(() => page.locator(".line-delete").count()).toBeGreaterThan(1);
  await page.keyboard.press("Alt+PageUp");
  await expect.poll(editor.tabs).toContain("Review 3 of 3: Create c.txt");
  await page.locator('.monaco-editor.focused[data-uri*="c.txt"]').waitFor();
  await page.keyboard.press(ALLOW_KEYS);

  await shows(editor, "last");
  await review(editor);
  expect(await editor.tabs()).toEqual(["Review.droid-command"]);
  await editor.quit();
  expect(droid.answers().slice(-3)).toEqual(["proceed_once", "proceed_once", "cancelled"]);
  await expect.poll(droid.running).toEqual([]);
});
