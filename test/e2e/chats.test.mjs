import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { initRepository } from "../support/rules.mjs";
import { useDesktop } from "../support/tools.mjs";
import { choose, confirmed, dialogText, expectUsable, logRows, permissionsItem, started } from "./flows.mjs";

const chunk = (sessionUpdate, text) => ({ sessionUpdate, content: { type: "text", text } });

function pasteImage(field) {
  const clipboardData = new DataTransfer();
  clipboardData.items.add(new File(["GIF89a"], "sketch.gif", { type: "image/gif" }));
  field.dispatchEvent(new ClipboardEvent("paste", { bubbles: true, cancelable: true, clipboardData }));
}

test("two chats on the real engine, one in a worktree and at a higher level, ask at once and each gets its own answer", async () => {
  const { editor, droid, dialog } = await started({
    droid: "engine",
    files: { "notes.txt": "one\n" },
    prepare: ({ workspace }) => initRepository(workspace),
    viewport: { width: 1366, height: 768 },
  });
  const edit = (text) => [{ wait: "both" }, { read: "notes.txt" }, { edit: "notes.txt", old: "one", new: text }];

  await editor.command("Droid: Open Chat in Editor");
  const careful = await editor.chatIn(1);
  await careful.send(droid.script(edit("careful"), "Tidy the notes"));
  const { pid: carefulPid } = await droid.waitFor("waiting");

  await editor.command("Droid: New Chat in Worktree");
  await editor.picker.enter("bold");
  const bold = await editor.chatIn("sidebar");
  await bold.frame.getByRole("group", { name: "Worktree" }).getByText("bold").waitFor();
  await bold.input.click();
  await choose(editor, "Auto");
  await confirmed(editor, "Auto");
  await bold.send(droid.script([...edit("bold"), { execute: "touch built", risk: "high" }], "Build it"));
  const { pid: boldPid } = await droid.waitFor("waiting", 2);
  const worktree = droid.log("launched", ({ pid }) => pid === boldPid)[0].cwd;
  expect(worktree.startsWith(join(editor.workspace, "/"))).toBe(false);

  // The status bar is the focused chat's, and names the other's higher level.
  await careful.input.click();
  await expect.poll(editor.status).toMatch(/^Droid: Supervised\s+· Auto in another chat$/);

  droid.release("both");
  await droid.waitFor("asked", 2);
  await dialog.box.waitFor();
  // Later leaves the first request open, and does not hold up the second.
  const isBoldFirst = (await dialogText(editor)).includes("Build it");
  async function answer(isBold) {
    const text = await dialogText(editor);
    expect(text).toMatch(isBold ? /Build it.*bold[^]*touch built/ : /Tidy the notes[^]*notes\.txt/);
    expect(text).not.toContain(isBold ? "notes.txt" : "touch built");
    await dialog.click(isBold ? "Allow" : "Reject");
  }
  await dialog.click("Later");
  await answer(!isBoldFirst);
  await droid.waitFor("turnEnded");
  expect(droid.answers()).toHaveLength(1);
  await editor.statusItem("Approval waiting").click();
  await answer(isBoldFirst);
  await droid.waitFor("turnEnded", 2);

  const answers = Object.fromEntries(droid.log("answered").map(({ pid, optionId }) => [pid, optionId]));
  expect(answers).toEqual({ [carefulPid]: "cancel", [boldPid]: "proceed_once" });
  expect(droid.log("mode", ({ pid, mode }) => pid === carefulPid && mode !== "normal")).toEqual([]);
  expect([editor.read("notes.txt"), editor.read("built")]).toEqual(["one\n", undefined]);
  expect([readFileSync(join(worktree, "notes.txt"), "utf8"), existsSync(join(worktree, "built"))]).toEqual([
    "bold\n",
    true,
  ]);
  await expect.poll(bold.text).toMatch(/Ran unasked at Auto[^]*Allowed by you[^]*2 files changed/);
  await expect.poll(careful.text).toContain("Rejected by you");
  expect(await careful.text()).not.toMatch(/Allowed by you|changed/);

  // The worktree's level did not become the workspace's.
  await editor.command("Droid: New Chat");
  await confirmed(editor, "Supervised");

  const rows = await logRows(editor);
  const calls = async (title) =>
    (await rows()).filter((row) => row.includes(`Chat: ${title}`) && /\| (Edit|Command) \|/.test(row));
  await expect
    .poll(() => calls("Tidy the notes"))
    .toEqual(["Rejected | Supervised | Edit | notes.txt | Chat: Tidy the notes"]);
  expect(await calls("Build it")).toEqual([
    expect.stringMatching(/^Ran unasked \| Auto \| Edit \| notes\.txt .*Branch bold/),
    expect.stringMatching(/^Allowed \| Auto \| Command \| touch built .*Branch bold/),
  ]);
});

test("two chats run at their own levels, and each is whole after a reload, a close and Chat History", async () => {
  const { editor, chat, droid, dialog, run } = await started({
    sameWindow: true,
    droid: { pageSize: 2, loadMode: "auto-high" },
  });
  const rows = () => editor.chatRows.allInnerTexts();
  const rowsAre = (...patterns) => expect.poll(rows).toEqual(patterns.map((each) => expect.stringMatching(each)));

  // The first chat works on, with a message queued and half of another written.
  await choose(editor, "Full access");
  await run({ create: "first.txt", content: "" });
  await droid.waitFor("turnEnded");
  await run({ wait: "never" });
  await droid.waitFor("waiting");
  await chat.send("Then delete the migrations");
  await chat.input.evaluate(pasteImage);
  await expect.poll(chat.text).toContain("sketch.gif");
  await chat.input.fill("Half a thought");

  await editor.command("Droid: New Chat");
  await expect.poll(() => chat.input.inputValue()).toBe("");
  expect(await chat.text()).not.toContain("migrations");
  await choose(editor, "Supervised");
  await confirmed(editor, "Supervised · Full access in another chat");
  expect(await permissionsItem(editor).getAttribute("class")).toContain("warning-kind");
  await run({ wait: "ask" }, { create: "second.txt", content: "" });
  await expect.poll(chat.text).toContain("“Do job 1.” is working in this folder too");
  await editor.command("Droid: Rename Chat");
  await editor.picker.enter("Docs $(bug)");
  await rowsAre(/Do job 1\.\s*Working · Full access · project/, /Docs .*\(bug\)\s*Working · Supervised/);

  await editor.command("Droid: Open Chat in Editor");
  await expect.poll(() => chat.input.inputValue()).toBe("Half a thought");
  await (await editor.chatIn(1)).log.getByText("Do job 3.").click();
  droid.release("ask");
  await dialog.box.waitFor();
  await rowsAre(/Working/, /Needs you/);
  await dialog.click("Later");

  // A reload with a request open allows nothing.
  await editor.reload();
  const box = (frame) => frame.getByRole("textbox", { name: "Message Droid" });
  await editor.webview((frame) => frame.getByText("second.txt"));
  const first = await editor.webview((frame) => frame.getByText("Then delete the migrations"));
  await expect.poll(() => box(first).inputValue()).toBe("Half a thought");
  await expect.poll(() => first.locator("body").innerText()).toMatch(/first\.txt[^]*unasked[^]*sketch\.gif/i);
  await rowsAre(/Do job 1\..*Failed · Full access/s, /Docs.*Supervised/s);
  expect([droid.answers(), editor.read("second.txt")]).toEqual([["cancelled"], undefined]);
  await expect.poll(droid.running).toHaveLength(2);

  await editor.command("Droid: Switch Chat");
  await editor.picker.pick("Do job 1.");
  await confirmed(editor, "Full access");
  await box(first).fill(droid.script([{ wait: "never" }]));
  await box(first).press("Enter");
  await rowsAre(/Working/, /Failed/);
  expect(droid.log("prompt").at(-1).blocks[1]).toEqual({ type: "image", mimeType: "image/gif", data: btoa("GIF89a") });
  await box(first).fill("For later");

  await editor.command("Droid: Close Chat");
  expect(await dialog.text()).toContain("The running turn");
  await dialog.click("Close Chat");
  await expect.poll(() => first.locator("body").innerText()).not.toContain("first.txt");

  // History lists this folder's sessions across pages, and loads one at the workspace's level.
  const add = (cwd, title) =>
    droid.addSession({ cwd, title, updates: [chunk("user_message_chunk", title)], updatedAt: "2026-12-01T00:00:00Z" });
  add(editor.workspace, "Oldest");
  add(editor.home, "Elsewhere");
  await editor.command("Droid: Chat History");
  await expect.poll(editor.picker.labels).toEqual(["Do job 1.", "Docs $\u2060(bug)", "Oldest"]);
  await editor.picker.pick("Do job 1.");
  await expect.poll(() => box(first).inputValue()).toBe("For later");
  await confirmed(editor, "Supervised");
  await box(first).press("Enter");
  await expect.poll(() => droid.log("prompt").at(-1)).toMatchObject({ text: "For later", mode: "normal" });
  expect(droid.prompts()).not.toContain("Then delete the migrations");
  expect(new Set(droid.received("session/prompt").map(({ sessionId }) => sessionId)).size).toBe(2);
});

test.skipIf(useDesktop)(
  "a second window has a chat of its own, and takes the first one's only when asked",
  async () => {
    const { editor, chat, droid } = await started({ sameWindow: true });
    await expectUsable(chat);
    await chat.input.fill("My draft");

    const second = await editor.anotherWindow();
    const there = await second.openChat();
    await confirmed(second, "Supervised");
    expect([await there.input.inputValue(), droid.received("session/load")]).toEqual(["", []]);
    await second.notification("Another window has 1 Droid chat").getByRole("button", { name: "Move Here" }).click();
    await second.dialog.click("Move Here");
    await expect.poll(() => there.input.inputValue()).toBe("My draft");
    await there.log.getByText("You said: Are you there?").waitFor();
    await expect.poll(() => chat.input.inputValue()).toBe("");

    // Storage that fails is reported, and the chat and its approvals still work.
    await expect
      .poll(() => {
        // The extension may make the folder again in between.
        rmSync(editor.storage, { recursive: true });
        writeFileSync(editor.storage, "");
        return statSync(editor.storage).isFile();
      })
      .toBe(true);
    await there.send(droid.script([{ create: "a.txt", content: "made" }]));
    await second.dialog.click("Allow");
    await expect.poll(() => editor.read("a.txt")).toBe("made\n");
    await second.command("Notifications: Show Notifications");
    await second.page.getByText("Droid Bridge cannot save this chat").first().waitFor();
  },
);
