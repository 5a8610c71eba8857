import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { writeFiles } from "../support/scratch.mjs";
import { clipboard, started } from "./flows.mjs";

const RESUME = "docs/résumé.md".normalize("NFD");
const askUser = [{ question: "Which runner?", options: ["vitest", "jest"] }];
const paragraphs = Array.from({ length: 150 }, (_, n) => `Paragraph ${n} has enough words to wrap in a sidebar.`);

function helpers({ editor, chat }) {
  const chips = () => chat.frame.locator(".composer .chip").allInnerTexts();
  const options = chat.frame.getByRole("listbox").getByRole("option");
  return {
    options,
    expectChips: (...labels) => expect.poll(chips).toEqual(labels),
    blocks: async (turn) => (await editor.droid.waitFor("prompt", turn)).blocks,
    /** Types a mention, and takes the first row of the list. */
    async mention(typed) {
      await chat.input.pressSequentially(typed);
      await chat.input.press("Enter");
      await expect.poll(() => chat.input.inputValue()).toMatch(/ $/);
    },
  };
}

test("on the real engine, a person attaches files, a selection, the terminal and the diff, and steers", async () => {
  const files = {
    "a.txt": "one\ntwo\nthree\n",
    "src/parser.ts": "",
    "My Notes/road map.md": "",
    [RESUME]: "",
    "node_modules/x/parser.js": "",
    "out/parser.js": "",
    ".gitignore": "out\nnode_modules\n",
  };
  function prepare({ workspace }) {
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.org", ...args], { cwd: workspace });
    git("init", "-q");
    git("add", ".");
    git("commit", "-m", "Start");
    writeFiles(workspace, { "src/parser.ts": "parse();\n" });
  }
  const opened = await started({ droid: "engine", files, prepare });
  const { editor, chat } = opened;
  const { log, button } = chat;
  const { page, droid } = editor;
  const { options, expectChips, blocks, mention } = helpers(opened);

  await chat.input.pressSequentially("@prsr");
  await expect.poll(() => options.allInnerTexts()).toEqual([expect.stringMatching(/^parser\.ts\s+src$/)]);
  await chat.input.fill("");
  for (const typed of ["看一下@prsr", "@road m", "@résu", "@docs"]) await mention(typed);
  await expectChips("src/parser.ts", "My Notes/road map.md", RESUME, "docs/");
  writeFiles(editor.workspace, { "brand-new.ts": "" });
  const search = async () => {
    await chat.input.fill("");
    await chat.input.fill("@brand");
    await chat.frame.getByText("Searching…").waitFor({ state: "hidden" });
    return options.allInnerTexts();
  };
  await expect.poll(search).toHaveLength(1);
  await expectChips();

  const terminal = await editor.openTerminal();
  await terminal.run("printf 'at 10%%\\b\\b\\b\\033[31m99%%\\033[0m\\n'; false");
  await expect.poll(terminal.text).toContain("at 99%");
  await editor.openFile("a.txt");
  await page.locator(".view-line", { hasText: "two" }).click({ clickCount: 3 });
  await button("Attach a.txt:2").waitFor();
  await chat.input.fill("");
  await chat.input.press("Tab");
  await expectChips("a.txt:2");
  await chat.send("Fix @src/parser.ts, given @terminal and @changes but not @../home or @Override");
  expect((await blocks(1)).slice(1)).toMatchObject([
    { resource: { text: "two\n" } },
    { type: "resource_link", uri: expect.stringMatching(/\/project\/src\/parser\.ts$/) },
    { resource: { text: expect.stringMatching(/project\$ printf .*\nat 99%\n\[Exit code 1\]$/) } },
    { resource: { text: expect.stringMatching(/\n\+parse\(\);\n.*\nbrand-new\.ts\n$/) } },
  ]);
  await log.getByText("You said").waitFor();

  await chat.send(droid.script([{ wait: "never" }], "Slow"));
  await droid.waitFor("waiting");
  await chat.send("Later");
  await chat.input.fill(droid.script([{ wait: "never either" }], "Instead"));
  await chat.input.press("Control+Enter");
  await droid.waitFor("waiting", 2);
  await chat.input.fill("A draft");
  await chat.input.selectText();
  for (const key of ["Control+k", "x"]) await page.keyboard.press(key);
  await button("Stop").waitFor({ state: "detached" });
  await chat.frame.locator(".queued.held", { hasText: "Later" }).waitFor();
  expect([droid.prompts().slice(1), await chat.input.inputValue()]).toEqual([["Slow", "Instead"], "A draft"]);

  await chat.send("/plan");
  await expect.poll(editor.status).toBe("Droid: Plan");
  await chat.send("/new Words for another chat");
  await log.getByRole("heading", { name: "What shall we work on?" }).waitFor();
  expect([await chat.input.inputValue(), droid.prompts().length]).toEqual(["Words for another chat", 3]);

  await editor.command("Droid: New Chat in Worktree");
  await editor.picker.widget.getByText("Name the new branch").waitFor();
  await editor.picker.enter("side");
  await expect.poll(() => chat.input.inputValue()).toBe("");
  expect(await search()).toEqual([]);
  await chat.input.fill("");
  await mention("@prsr");
  await chat.input.press("Enter");
  const { cwd } = await droid.waitFor("launched", ({ cwd }) => cwd.includes("side"));
  expect(fileURLToPath((await blocks(4))[1].uri)).toBe(join(cwd, "src", "parser.ts"));
});

test("a chat is folded, searched and exported, and keeps its place when hidden, reloaded and moved", async () => {
  const { editor, chat, run } = await started({
    droid: "engine",
    sameWindow: true,
    files: { "a.txt": "a needle in a file\n", "b.txt": "hay\n", "src/deep/c.ts": "1\n22\n333\n4\n" },
  });
  const { log, button } = chat;
  const { page, picker } = editor;
  const badge = page
    .locator(".activitybar .action-item", { has: page.locator('[aria-label^="Droid"]') })
    .locator(".badge");
  await run(
    { say: "First a look." },
    { batch: [{ read: "a.txt" }, { read: "b.txt" }] },
    { say: paragraphs.join("\n\n") },
    { execute: "ls" },
    { wait: "hidden" },
    { askUser },
    { wait: "again" },
    { say: "That is all." },
  );
  await editor.droid.waitFor("waiting");

  // Find opens the fold that holds the match, and from there the person scrolls on.
  await chat.input.fill("A draft");
  await chat.input.press("ControlOrMeta+f");
  await chat.frame.getByRole("textbox", { name: "Find in chat" }).fill("needle");
  await log.getByText("a needle in a file").waitFor();
  await page.keyboard.press("Escape");
  await log.getByText("Paragraph 20 ").evaluate((paragraph) => paragraph.scrollIntoView());
  async function expectPlace({ log }) {
    const distance = async () => (await log.getByText("Paragraph 20 ").boundingBox()).y - (await log.boundingBox()).y;
    await expect.poll(async () => Math.abs(await distance())).toBeLessThan(10);
    await log.getByText("a needle in a file").waitFor();
  }

  await editor.command("View: Show Explorer");
  editor.droid.release("hidden");
  const waiting = editor.notification("waiting for your answer");
  await badge.getByText("1").waitFor();
  await waiting.getByText("Open Chat").click();
  await waiting.waitFor({ state: "hidden" });
  await badge.waitFor({ state: "hidden" });
  await chat.frame.getByRole("radio", { name: "jest" }).check();
  await expectPlace(chat);
  await button("Submit").click();

  await editor.command("View: Show Explorer");
  editor.droid.release("again");
  await badge.getByText("1").waitFor();
  await editor.notification("is done").getByRole("button", { name: "Open Chat" }).click();
  await badge.waitFor({ state: "hidden" });

  await editor.reload();
  const reloaded = await editor.openChat();
  await expectPlace(reloaded);

  await editor.command("View: Move View");
  await picker.input.fill("Chat");
  await picker.pick("Chat");
  await picker.pick("New Secondary Side Bar Entry");
  await expect.poll(() => reloaded.frame.isDetached()).toBe(true);
  const moved = await editor.openChat();
  expect(await moved.input.inputValue()).toBe("A draft");
  await expectPlace(moved);
  expect(editor.droid.log("launched")).toHaveLength(2);

  await moved.log.press("End");
  await moved.log.getByRole("definition").getByText("jest").waitFor();
  await moved.button("Copy Reply").click();
  await expect.poll(() => clipboard(editor)).toBe(["First a look.", ...paragraphs, "That is all."].join("\n\n"));

  await editor.command("Droid: Export Chat");
  await expect.poll(() => picker.input.inputValue()).toMatch(/\.md$/);
  await picker.enter(editor.file("chat.md"));
  await expect.poll(editor.tabs).toContain("chat.md");
  for (const part of ["## You", "a needle in a file", "Paragraph 149", "Ran unasked at Supervised", "jest"])
    expect(editor.read("chat.md")).toContain(part);

  // Links, code and output reach the editor.
  await editor.command("View: Close All Editors");
  const code = "const price = `${a}`;\nreturn price;";
  const say = `See \`c.ts:2-3\`, b.txt:1 and \`gone/x.ts\`.\n\n\`\`\`ts\n${code}\n\`\`\``;
  await moved.send(editor.droid.script([{ execute: "ls -la . src gone" }, { say }]));
  const links = moved.log.locator(".markdown").getByRole("link");
  await expect.poll(() => links.allInnerTexts()).toEqual(["c.ts:2-3", "b.txt:1"]);
  await moved.button("Copy").click();
  await expect.poll(() => clipboard(editor)).toBe(code);
  await moved.button("Insert at Cursor").click();
  await moved.frame.getByRole("alert").getByText("Open a file").waitFor();
  await links.first().click();
  await editor.statusItem("Ln 3, Col 4 (6 selected)").waitFor();
  await links.last().click();
  await expect.poll(editor.tabs).toEqual(["b.txt"]);
  await moved.button("Insert at Cursor").click();
  await moved.button("Save All").click();
  await expect.poll(() => editor.read("b.txt")).toBe(`${code}hay\n`);
  await moved.button("Open Full Output").last().click();
  await page.locator(".view-line", { hasText: "deep" }).waitFor();
});

test("with several folders, @ tells them apart, and the editor's menus and the box's controls reach the chat", async () => {
  const pattern = { regexp: "^(.*):(\\d+):(\\d+): (.*)$", file: 1, line: 2, column: 3, message: 4 };
  const problemMatcher = { owner: "check", severity: "error", fileLocation: "relative", pattern };
  const check = { label: "check", type: "shell", command: "echo a.txt:2:1: Not a number", problemMatcher };
  const tasks = JSON.stringify({ version: "2.0.0", tasks: [check] });
  const folders = {
    "old/app": { "a.txt": "one\ntwo\n", "big.txt": `${"x".repeat(99)}\n`.repeat(2500), ".vscode/tasks.json": tasks },
    "new/app": { "only.ts": "", "lib/b.txt": "" },
  };
  const opened = await started({ folders, shows: false });
  const { editor, chat } = opened;
  const { log, button } = chat;
  const { page, picker } = editor;
  const { expectChips, blocks, mention } = helpers(opened);
  await expect.poll(picker.labels).toEqual(["app", "app"]);
  await picker.input.press("Enter");

  await editor.openFile("big.txt");
  for (const key of ["Control+a", "Control+k", "a"]) await page.keyboard.press(key);
  await chat.frame.getByRole("alert").getByText("big.txt:1-2500 is too large to attach").waitFor();
  await editor.openFile("a.txt");
  await page.keyboard.type("!");
  await chat.frame.getByText("a.txt is unsaved. Droid reads the disk.").waitFor();
  await mention("@only");
  await expectChips("app(2)/only.ts");
  await chat.input.press("Enter");
  expect((await blocks(1))[1].uri).toMatch(/\/new\/app\/only\.ts$/);
  await button("Save All").click();
  await button("Save All").waitFor({ state: "detached" });

  await editor.command("Tasks: Run Task", picker.row("check"));
  await picker.pick("check");
  await page.locator(".squiggly-error").waitFor({ state: "attached" });
  await page.locator(".view-line").getByText("two").click();
  await editor.command("Quick Fix...");
  await page.locator(".action-widget").getByText("Fix with Droid").waitFor();
  await page.keyboard.press("Enter");
  await expectChips("Problem: Not a number", "a.txt:1-2");
  expect(await chat.input.inputValue()).toBe("Fix this problem.");
  await editor.command("View: Show Explorer");
  await page.getByRole("treeitem", { name: "lib" }).click({ button: "right" });
  await page.getByRole("menuitem", { name: "Add to Chat" }).hover();
  await page.keyboard.press("Enter");
  await expectChips("Problem: Not a number", "a.txt:1-2", "app(2)/lib/");
  await chat.input.press("End");
  await chat.input.pressSequentially(" See @problems now");
  await expectChips("Problem: Not a number", "a.txt:1-2", "app(2)/lib/", "Problems (1)");
  await chat.input.press("Enter");
  const problem = { resource: { text: expect.stringMatching(/a\.txt:2:1: error: Not a number/) } };
  const lines = { resource: { text: "!one\ntwo\n" } };
  expect((await blocks(2)).slice(1)).toMatchObject([problem, lines, { type: "resource_link" }, problem]);

  await button("Permissions: Supervised").click();
  await picker.pick("Auto");
  await button("Plan").click();
  await button("Permissions: Plan").waitFor();
  expect(await button("Plan").getAttribute("aria-pressed")).toBe("true");
  await button("Build").click();
  await expect.poll(editor.droid.mode).toBe("auto-medium");

  const lists = ["Model", "Reasoning effort"].map((name) => chat.frame.getByRole("combobox", { name }));
  const [model, effort] = lists;
  const another = (list) =>
    list.evaluate((select) => {
      const { value, text } = [...select.options].findLast(({ selected }) => !selected);
      return { value, text };
    });
  const otherModel = await another(model);
  await chat.send("/model");
  await picker.pick(otherModel.text);
  await expect.poll(() => model.inputValue()).toBe(otherModel.value);
  const otherEffort = await another(effort);
  await effort.selectOption(otherEffort.value);
  await expect.poll(() => effort.inputValue()).toBe(otherEffort.value);
  await chat.send("/new");
  await log.getByRole("heading", { name: "What shall we work on?" }).waitFor();
  await picker.input.press("Enter");
  await expect
    .poll(() => Promise.all(lists.map((list) => list.inputValue())))
    .toEqual([otherModel.value, otherEffort.value]);
});
