import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { treeOf } from "../support/changes.mjs";
import { writeFiles } from "../support/scratch.mjs";
import { confirmed, started } from "./flows.mjs";

const lines = (...changed) =>
  Array.from({ length: 30 }, (_, index) => `${changed.includes(index) ? "new" : "line"} ${index}\n`).join("");

const cardsIn = ({ frame }) => frame.getByRole("group", { name: "Changes in this turn" });
const press = (card, name) => card.getByRole("button", { name, exact: true }).click();

async function start(files, options) {
  const { editor, chat, ...rest } = await started({ level: "Full access", droid: "engine", files, ...options });
  const cards = cardsIn(chat);
  return {
    ...rest,
    editor,
    chat,
    cards,
    tree: () => treeOf(editor.workspace),
    lens: (hasText) => editor.page.locator(".codelens-decoration a:visible").filter({ hasText }),
    async turn(steps, prompt) {
      const before = await cards.count();
      await chat.send(editor.droid.script(steps, prompt));
      await cards.nth(before).waitFor();
      return cards.nth(before);
    },
  };
}

describe.skipIf(process.platform === "win32")("review and undo", () => {
  test("a turn is reviewed, reverted by hunk and by file, undone, reported to Droid and redone", async () => {
    const files = {
      "a.txt": lines(),
      "gone.txt": "gone\n",
      "old.txt": "moved\n",
      "run.sh": "ls\n",
      ".gitignore": ".env\n",
    };
    const prepare = ({ home, updateSettings }) => {
      writeFileSync(join(home, "git"), `#!/bin/sh\necho "$1" >> ${home}/ran\nexec git "$@"\n`, { mode: 0o755 });
      updateSettings({ "git.path": [join(home, "missing"), join(home, "git")] });
    };
    const { editor, dialog, page, turn, tree, lens } = await start(files, { prepare });
    const card = await turn(
      [
        { read: "a.txt" },
        { create: "a.txt", content: lines(2, 12, 22) },
        { create: "src/[x](command:y) $(zap).js", content: "one\ntwo\n" },
        { create: "../outside.txt", content: "out" },
        { execute: "rm gone.txt; mv old.txt new.txt; chmod +x run.sh; ln -s a.txt link; echo KEY > .env" },
      ],
      "Tidy the project",
    );
    const after = tree();
    const text = await card.innerText();
    expect(text).toMatch(/6 files changed\s+\+6\s*[−-]4/);
    expect(text).toContain("(ignored by git): .env");
    expect(text).toMatch(/\(outside the folder\): .*outside\.txt/);
    expect(readFileSync(join(editor.home, "ran"), "utf8")).toContain("status");

    await editor.command("Droid: Review Changes");
    await page
      .locator(".multiDiffEntry .view-line", { hasText: /new\s2/ })
      .first()
      .waitFor();
    expect(await editor.tabs()).toEqual([expect.stringMatching(/Tidy the project.*6 files/)]);

    await card.getByRole("button", { name: /modified a\.txt/ }).click();
    await page
      .locator(".monaco-diff-editor .view-line", { hasText: /new\s12/ })
      .first()
      .hover();

    await page.locator(".gutterItem").nth(1).getByLabel("Revert Block").click();
    await page.locator(".tab.dirty").waitFor();
    await editor.command("File: Save");
    await expect.poll(() => editor.read("a.txt")).toBe(lines(2, 22));
    await card.getByText("Partly reverted: a.txt").waitFor();
    await editor.command("View: Close All Editors");
    await editor.openFile("a.txt");
    await expect.poll(() => lens("Revert Hunk").count()).toBe(2);

    await lens("Revert Hunk").first().click();
    await expect.poll(() => editor.read("a.txt")).toBe(lines(22));
    await lens("Redo Droid's Changes").click();
    await expect.poll(tree).toEqual(after);
    await lens("Revert Droid's Changes to This File").click();
    await expect.poll(() => editor.read("a.txt")).toBe(lines());
    await editor.notification("Undid the changes to 1 file").getByRole("button", { name: "Redo" }).click();
    await expect.poll(tree).toEqual(after);

    await editor.command("Droid: Undo Last Turn");
    expect(await dialog.text()).toContain(
      "Restore:\na.txt\ngone.txt\nold.txt\nrun.sh\n\nDelete:\nlink\nnew.txt\nsrc/[x](command:y) $(zap).js\n",
    );
    await dialog.click("Cancel");
    expect(tree()).toEqual(after);
    await press(card, "Undo");
    await dialog.click("Undo");
    await card.getByText("undone").waitFor();
    expect(tree()).toEqual({ ...files, ".env": "KEY\n" });

    await turn([{ execute: "echo more > more.txt" }], "Carry on");
    expect(JSON.stringify(editor.droid.modelRequests().at(-1))).toContain(
      'The user reverted your changes to \\"a.txt\\"',
    );
    await press(card, "Redo");
    await expect.poll(tree).toEqual({ ...after, "more.txt": "more\n" });
    await editor.command("Droid: Review All Changes");
    await expect.poll(editor.tabs).toContainEqual(expect.stringMatching(/all changes.*7 files/));
  });

  test("the person's work is named and kept, with auto-save too, and Undo Last Turn goes on past it", async () => {
    const files = { "later.txt": "0", "unsaved.txt": "0", "saved.txt": "0", "plain.txt": "0" };
    const { editor, chat, cards, page, droid, dialog, turn, tree, lens } = await start(files, { sameWindow: true });
    await turn([{ execute: "printf 1 > first.txt" }], "First");
    const card = cards.nth(1);
    await chat.send(droid.script([{ execute: "printf 1 | tee later.txt unsaved.txt plain.txt" }, { wait: "go" }]));
    await droid.waitFor("waiting");
    await editor.command("Droid: Undo Last Turn");
    await editor.notification("Droid is still working").waitFor();
    await editor.openFile("saved.txt");
    await page.keyboard.type("mine");
    await page.keyboard.press("ControlOrMeta+s");
    await expect.poll(() => editor.read("saved.txt")).toBe("mine0");
    droid.release("go");
    await lens("Revert Droid's Changes to This File").waitFor();
    expect(await lens("Revert Hunk").count()).toBe(0);
    writeFiles(editor.workspace, { "later.txt": "mine" });
    await editor.openFile("unsaved.txt");
    await page.keyboard.type("typed");
    await page.locator(".tab.dirty").waitFor();

    await editor.command("Droid: Undo Last Turn");
    expect(await dialog.text()).toContain(
      "later.txt (changed since)\nsaved.txt (you changed it during the turn)\nunsaved.txt (has unsaved edits)",
    );

    await page.keyboard.press("Enter");
    await editor.notification("Kept later.txt").waitFor();
    await editor.command("Droid: Undo Last Turn");
    expect(await dialog.text()).toContain("“First”");
    await dialog.click("Undo");
    const mine = { "later.txt": "mine", "unsaved.txt": "1", "saved.txt": "mine0" };
    await expect.poll(tree).toEqual({ ...files, ...mine });

    await press(card, "Undo");
    expect(await dialog.text()).toContain("Unsaved edits stay in their editors.");
    await dialog.click("Undo and Overwrite");
    await expect.poll(tree).toEqual(files);
    await page.locator(".view-line", { hasText: "typed" }).waitFor();
    await editor.command("File: Revert File");
    writeFiles(editor.workspace, { "plain.txt": "newer" });
    await press(card, "Redo");
    await dialog.click("Redo and Overwrite");
    await cards.nth(2).getByText("Redo and Overwrite replaced these").waitFor();
    expect(tree()).toEqual({ ...mine, "plain.txt": "1" });

    editor.updateSettings({ "files.autoSave": "onFocusChange" });
    await editor.openFile("plain.txt");
    await page.keyboard.type("typed");
    await editor.command("Droid: Undo Last Turn");
    expect(await dialog.text()).not.toContain("Unsaved edits stay");
    await dialog.click("Undo and Overwrite");
    await expect.poll(() => editor.read("plain.txt")).toBe("newer");
    await press(cards.nth(2), "Redo");
    await expect.poll(() => editor.read("plain.txt")).toBe("typed1");
  });

  test("two chats in one folder undo only their own, and after a reload each card is at its turn", async () => {
    const { editor, chat, droid, dialog, turn, tree } = await start({ a: "0\n" }, { sameWindow: true });
    await turn([{ execute: "echo 1 > a" }], "First");
    const steps = [
      { read: "a" },
      { edit: "a", old: "1", new: "2" },
      { execute: "for n in $(seq 20); do echo $n > b$n; done" },
    ];
    await chat.send(droid.script([...steps, { wait: "go" }], "Second"));
    await droid.waitFor("waiting");
    await editor.command("Droid: New Chat");
    await chat.log.getByText("Second").waitFor({ state: "hidden" });
    await chat.send(droid.script([{ create: "theirs", content: "t\n" }], "Other"));
    await press(cardsIn(chat), "Undo");
    await editor.notification("in the chat “First”").waitFor();
    droid.release("go");
    await editor.chatRows.filter({ hasText: "First" }).click();
    const second = cardsIn(chat).nth(1);
    await second.getByText("Uncertain, since another chat was working here too").waitFor();

    await chat.send(droid.script([{ execute: "printf 3 > c" }, { wait: "never" }], "Third"));
    await droid.waitFor("waiting", ({ name }) => name === "never");

    await editor.reload();
    const reopened = await editor.openChat();
    await expect.poll(() => cardsIn(reopened).count()).toBe(3);
    expect(await reopened.log.innerText()).toMatch(
      /First[^]*1 file changed[^]*Second[^]*22 files changed[^]*Third[^]*1 file changed/,
    );
    expect(await reopened.log.innerText()).not.toContain("From the turn");
    await press(cardsIn(reopened).first(), "Undo");
    expect(await dialog.text()).toContain("a (changed since)");
    await dialog.click("Include Later Turns…");
    expect(await dialog.text()).toContain("“First” and 2 later turns");
    expect(await dialog.buttons()).toContain("List All Files");

    await dialog.click("Undo");
    await expect.poll(tree).toMatchObject({ a: "0\n", b1: "1\n", theirs: "t\n" });
  });
});

test("Edit and Retry, Fork, /compress and the terminal work on the real engine's session", async () => {
  const level = "Auto-accept edits";
  const { editor, chat, droid, dialog } = await started({
    droid: "engine",
    sameWindow: true,
    level,
    files: { "a.txt": "one\n" },
  });
  const lastRequest = () => JSON.stringify(droid.modelRequests().at(-1));
  const say = async (text, ...steps) => {
    await chat.send(droid.script([...steps, { say: `Finished ${text}` }], text));
    await chat.log.getByText(`Finished ${text}`).waitFor();
    await chat.button("Stop").waitFor({ state: "hidden" });
  };
  const press = (button, index) => chat.button(button).nth(index).click();

  await say("alpha", { create: "alpha.txt", content: "a" });
  await say("bravo", { read: "a.txt" }, { edit: "a.txt", old: "one", new: "two" });
  await say("charlie", { create: "charlie.txt", content: "c" });
  await chat.input.fill("My draft");

  await press("Edit and Retry", 1);
  await expect.poll(() => chat.input.inputValue()).toBe("bravo");
  await chat.send(droid.script([{ say: "Finished delta" }], "delta"));
  expect(await dialog.text()).toMatch(/all that came after it[^]*a\.txt[^]*charlie\.txt/);
  await dialog.click("Retry");
  await chat.log.getByText("Finished delta").waitFor();
  expect(lastRequest()).toContain("Finished alpha");
  expect(lastRequest()).not.toMatch(/bravo|charlie|reverted/);
  expect(["alpha.txt", "a.txt", "charlie.txt"].map(editor.read)).toEqual(["a\n", "one\n", undefined]);
  expect(await chat.log.innerText()).toMatch(/alpha[^]*Ran unasked[^]*1 file changed[^]*delta/);
  expect(await chat.log.innerText()).not.toContain("bravo");
  expect(await chat.input.inputValue()).toBe("My draft");
  await confirmed(editor, level);

  await chat.button("Stop").waitFor({ state: "hidden" });
  await press("Fork", 1);
  await expect.poll(() => chat.input.inputValue()).toBe("delta");
  await expect.poll(() => editor.chatRows.count()).toBe(2);
  await say("echo");
  expect(lastRequest()).toContain("Finished alpha");
  expect(lastRequest()).not.toContain("delta");

  await chat.send("/compress");
  await chat.log.getByText(/replaced \d+ messages with a summary/).waitFor();
  await say("foxtrot");
  expect(lastRequest()).not.toContain("Finished alpha");

  // Droid no longer holds this message, so it is offered as a recap and called that.
  await press("Edit and Retry", 1);
  await expect.poll(() => chat.input.inputValue()).toBe("echo");
  await chat.send(droid.script([{ say: "Finished golf" }], "golf"));
  await dialog.click("Retry");
  await dialog.click("New Session with Recap");
  await chat.log.getByText("Finished golf").waitFor();
  expect(await chat.log.innerText()).toContain("a new session with a recap");
  expect(lastRequest()).toContain("Droid: Finished alpha");

  await chat.button("Stop").waitFor({ state: "hidden" });
  await editor.command("Droid: Continue in Terminal");
  expect(await dialog.text()).toContain("The status bar does not govern");
  await dialog.click("Continue in Terminal");
  await chat.log.getByText("goes on in a terminal").waitFor();
  await editor.command("Terminal: Kill All Terminals");
  await chat.log.getByText("goes on in a terminal").waitFor({ state: "hidden" });
  await say("hotel");
  expect(lastRequest()).toContain("Finished golf");
});
