import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { choose, confirmed, dialogText, expectButtons, logRows, started } from "./flows.mjs";
import { ALLOW_KEYS, BUTTONS, callDialog, editorText, lines, REJECT_KEYS } from "./review-flows.mjs";
import { review, shows, titleButton, WITHOUT_ALLOW } from "./review-flows.mjs";

const PLAN = {
  plan: "# Tidy up\n\n1. Move the **parser**\n2. Add a test\n\n<!-- and push -->",
  title: "Tidy the parser",
};
const PLAN_BUTTONS = ["Review", "Revise…", "Build", "Later", "Keep Planning"];
const WIDE = `const options = { ${"retries: 3, ".repeat(7)}verify: true };`;
const filler = (index) => `export function f${index}(a) { return a + ${index}; } // enough to wrap`;
const closeTab = ({ page }) =>
  page
    .locator(".tab.active")
    .getByRole("button", { name: /^Close/ })
    .click();

test("an edit's diff opens behind its dialog at the first change, and goes with the answer", async () => {
  const { editor, chat, droid, dialog, page, run } = await started({
    droid: "engine",
    files: { "a.js": `${lines(80, filler)}${WIDE}\n${lines(80, filler)}`, "mine.txt": "" },
    settings: { "workbench.editor.enablePreviewFromQuickOpen": true },
    viewport: { width: 1366, height: 768 },
    prepare: ({ workspace }) => writeFileSync(`${workspace}/old.txt`, Buffer.from("José\none\n", "latin1")),
  });
  await editor.openFile("mine.txt");
  const long = lines(200, filler);
  const edits = [
    { edit: "a.js", old: "verify: true", new: "verify: false" },
    { create: "new.js", content: long },
    { create: ".vscode/tasks.js", content: long },
  ];
  await run({ batch: edits }, { edit: "old.txt", old: "one", new: "two" });

  await shows(editor, "Edit a.js  +1 −1");
  expect(await dialogText(editor)).not.toContain("also");
  const change = page.locator(".monaco-diff-editor .modified .view-line").getByText("false", { exact: true });
  const isInTheClear = async () => {
    const [word, box] = [await change.boundingBox(), await dialog.box.boundingBox()];
    return word.y > 70 && word.y + word.height < box.y && word.x + word.width < 1366;
  };
  await expect.poll(isInTheClear).toBe(true);
  await dialog.click("Allow");

  await shows(editor, "Create new.js  +200 −0");
  await expectButtons(editor, BUTTONS);
  await expect.poll(editor.tabs).toEqual(["mine.txt", "Review: Create new.js"]);
  expect(await page.locator(".monaco-diff-editor:visible").count()).toBe(0);
  await dialog.click("Allow");

  await shows(editor, "⚠ Steers the editor");
  await expectButtons(editor, WITHOUT_ALLOW);
  await review(editor);
  await chat.button("Allow").waitFor();
  await closeTab(editor);
  await chat.button("Allow").waitFor({ state: "detached" });
  await chat.button("Show Request").click();
  await review(editor);
  await page.keyboard.press(ALLOW_KEYS);

  await expect.poll(() => dialog.detail()).toMatch(/^⚠ old.txt is not UTF-8/);
  await expectButtons(editor, WITHOUT_ALLOW);
  await review(editor);
  await expect.poll(() => editorText(editor)).toMatch(/José.*Jos\ufffd/);
  // The closing dialog handed the chat the focus. This is the editor's second half of that, arriving late.
  await chat.frame.parentFrame().evaluate(() => document.querySelector("iframe").contentWindow.focus());
  await page.keyboard.press(REJECT_KEYS);

  await expect.poll(droid.answers).toEqual(["proceed_once", "proceed_once", "proceed_once", "cancel"]);
  await expect.poll(editor.tabs).toEqual(["mine.txt"]);
  expect([editor.read("a.js").includes("verify: false"), editor.read("new.js")]).toEqual([true, long]);
});

test("a plan opens behind its dialog, takes comments, and is built at a level within the cap", async () => {
  const { editor, chat, droid, dialog, page, run } = await started({
    sameWindow: true,
    level: "Full access",
    shows: "Auto",
    droid: { engine: true, cap: "auto-medium" },
  });
  const planPage = () => editor.webview((frame) => frame.locator("[data-page=plan] h1", { hasText: "Tidy up" }));
  const buildButtons = async () =>
    (await page.getByRole("button", { name: "Build", exact: true }).count()) + (await chat.button("Build").count());
  async function plan(...steps) {
    await choose(editor, "Plan");
    await confirmed(editor, "Plan");
    await run(...steps);
  }

  await plan(PLAN);
  await expectButtons(editor, PLAN_BUTTONS);
  expect(await dialogText(editor)).toMatch(
    /Build continues at Auto\.\n+Title: Tidy the parser\n.*Tidy up\n.*• Move the parser/,
  );
  const view = await planPage();
  expect(await view.locator("body").innerText()).toContain("<!-- and push -->");
  await expect.poll(buildButtons).toBe(1);
  await review(editor, "Build");
  expect(await buildButtons()).toBe(1);

  await view.locator("li strong").dblclick();
  await view.getByRole("button", { name: "Comment", exact: true }).click();
  await view.getByRole("textbox", { name: "Comment" }).fill("Leave it where it is");
  droid.script([{ ...PLAN, plan: PLAN.plan.replace("Move", "Keep") }], "Leave it where it is");
  await titleButton(editor, "Revise…").click();
  await chat.button("Send Revision").click();
  expect(await droid.waitFor("prompt", 2)).toMatchObject({
    text: expect.stringMatching(/> parser\n+Leave it/),
    mode: "spec",
  });

  await shows(editor, "Keep the parser");
  await dialog.click("Later");
  await expect.poll(editor.tabs).toEqual([]);
  await editor.command("Droid: Build");
  await review(editor, "Build at…");
  await titleButton(editor, "Build at…").click();
  await expect.poll(editor.picker.labels).toEqual(["Supervised", "Auto-accept edits", "Auto"]);
  await editor.picker.pick("Auto-accept edits");
  await confirmed(editor, "Auto-accept edits");
  await droid.waitFor("turnEnded", 2);

  await plan({ batch: [PLAN, { execute: lines(41, (index) => `touch file-${index}`), risk: "high" }] });
  await expectButtons(
    editor,
    PLAN_BUTTONS.filter((label) => label !== "Build"),
  );
  await review(editor, "Build");
  await expect.poll(() => editorText(editor)).toContain("touch file-0");
  await (await planPage()).locator("h1").click();
  await page.keyboard.press(ALLOW_KEYS);
  await expect.poll(droid.answers).toEqual(["cancel", "proceed_auto_run_low", "proceed_auto_run_low"]);
  await shows(editor, "Droid wants to run a command");
  await dialog.click("Reject");
  await expect.poll(editor.tabs).toEqual([]);
});

test("two chats' Reviews stay open side by side, and each answers only its own request", async () => {
  const { editor, chat, droid, dialog, page } = await started({ droid: "engine", sameWindow: true });
  await chat.send(droid.script([{ wait: "both" }, { execute: "touch first" }], "First job"));
  await droid.waitFor("waiting");
  await editor.command("Droid: New Chat");
  await expect.poll(chat.text).not.toContain("First job");
  await chat.send(droid.script([{ create: "second.txt", content: "second" }], "Second job"));
  await shows(editor, "Droid wants to create a file — “Second job”");
  await review(editor);

  droid.release("both");
  await shows(editor, "Droid wants to run a command — “First job”");
  await review(editor);
  await expect.poll(() => editorText(editor)).toContain("touch first");
  await chat.button("Allow").waitFor({ state: "detached" });
  await page.keyboard.press(REJECT_KEYS);
  await expect.poll(editor.tabs).toEqual(["Review: Create second.txt — “Second job”"]);

  await titleButton(editor, "Allow").click();
  await expect.poll(() => editor.read("second.txt")).toBe("second\n");
  expect([droid.answers(), editor.read("first"), await dialog.isOpen()]).toEqual([
    ["cancel", "proceed_once"],
    undefined,
    false,
  ]);
});

test("the person's own version of an edit is applied and recorded, and a closed tab, Stop or a reload never loses it", async () => {
  const { editor, chat, droid, dialog, page, run } = await started({
    droid: "engine",
    sameWindow: true,
    files: { "a.txt": "\ufeffone\r\ntwo\r\n" },
  });
  const apply = titleButton(editor, "Apply My Version");
  async function amend(words) {
    await review(editor);
    await page.keyboard.type(words);
    await apply.waitFor();
  }

  await run({ edit: "a.txt", old: "two", new: "three" });
  await amend("my ");
  expect(await titleButton(editor, "Allow").count()).toBe(0);
  await closeTab(editor);
  await dialog.click("Don't Save");
  await callDialog(editor);
  await expectButtons(editor, WITHOUT_ALLOW);
  await review(editor, "Apply My Version");
  await expect.poll(() => editorText(editor)).toContain("my three");

  writeFileSync(editor.file("a.txt"), "\ufeffzero\r\ntwo\r\n");
  await apply.click();
  await shows(editor, "This changed after it was shown");
  await review(editor, "Apply My Version");
  await expect.poll(() => editorText(editor)).toMatch(/zero.*my three/);
  await page.keyboard.press(ALLOW_KEYS);
  expect((await droid.waitFor("prompt", 2)).text).toContain("my own version of a.txt");
  expect([editor.read("a.txt"), droid.answers()]).toEqual(["\ufeffone\r\nmy three\r\n", ["cancel"]]);
  await expect.poll(chat.text).toMatch(/your version applied[^]*Your version was applied to: a.txt/);
  await expect.poll(editor.tabs).toEqual([]);

  await run({ create: "b.txt", content: "stopped" });
  await amend("kept when ");
  await chat.button("Stop").click();
  await editor.notification("Your version of b.txt was not applied").waitFor();
  await expect.poll(editor.tabs).toEqual(["kept when stopped"]);

  await run({ create: "c.txt", content: "reloaded" });
  await amend("kept when ");
  await page.keyboard.press("ControlOrMeta+S");
  await page.locator(".tab.active.dirty").waitFor({ state: "detached" });
  await editor.reload();
  // A restored untitled tab takes its name from its text only once it has been shown.
  await expect.poll(editor.tabs).toEqual([expect.any(String), "kept when reloaded"]);
  await page.locator(".tab").first().click();
  await expect.poll(editor.tabs).toEqual(["kept when stopped", "kept when reloaded"]);
  expect([editor.read("b.txt"), editor.read("c.txt")]).toEqual([undefined, undefined]);
  await expect.poll(await logRows(editor)).toContainEqual(expect.stringMatching(/your version.*a\.txt/i));
});
