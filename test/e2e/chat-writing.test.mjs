import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { openChat } from "../support/open-chat.mjs";
import { writeFiles } from "../support/scratch.mjs";

const RESUME = "docs/résumé.md".normalize("NFD");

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
  const opened = await openChat({ droid: "engine", files, prepare });
  const { editor, chat, log, button, run } = opened;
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

  await run([{ wait: "never" }], "Slow");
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

test("with several folders, @ tells them apart, and the editor's menus and the box's controls reach the chat", async () => {
  const pattern = { regexp: "^(.*):(\\d+):(\\d+): (.*)$", file: 1, line: 2, column: 3, message: 4 };
  const problemMatcher = { owner: "check", severity: "error", fileLocation: "relative", pattern };
  const check = { label: "check", type: "shell", command: "echo a.txt:2:1: Not a number", problemMatcher };
  const tasks = JSON.stringify({ version: "2.0.0", tasks: [check] });
  const folders = {
    "old/app": { "a.txt": "one\ntwo\n", "big.txt": `${"x".repeat(99)}\n`.repeat(2500), ".vscode/tasks.json": tasks },
    "new/app": { "only.ts": "", "lib/b.txt": "" },
  };
  const opened = await openChat({ folders });
  const { editor, chat, log, button } = opened;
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
