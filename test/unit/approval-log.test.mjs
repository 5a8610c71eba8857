import { appendFileSync, chmodSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { toLogEntry } from "../../src/approval-log/entries";
import { LogFiles } from "../../src/approval-log/files";
import { logEntry } from "../../src/approval-log/format";
import { LogView } from "../../src/approval-log/page";
import { NO_FILTER } from "../../src/view/report";
import { LogRecorder } from "../../src/approval-log/recorder";
import { oldData } from "../support/old-data.mjs";
import { removeFolder, scratchFolder, writeFiles } from "../support/scratch.mjs";
import { call, memoryChat } from "./memory-droid.mjs";

const time = "2027-01-02T10:00:00.000Z";
const entryOf = (event, folder = "/project") => toLogEntry({ event, time: Date.parse(time), folder, sessionId: "s" });
const ran = (action, extra) =>
  entryOf({ type: "ranUnasked", mode: "auto-low", call: { ...call("c", action, "done"), ...extra } });
const command = (text) => ran({ type: "command", command: text });
const rowsOf = (entries, filter, folders = []) =>
  new LogView({ entries, damaged: 0, newer: 0 }).page({ ...NO_FILTER, ...filter }, folders).rows;

describe("what is recorded", () => {
  beforeEach(() => void vi.useFakeTimers());
  afterEach(() => void vi.useRealTimers());

  function recorded(options) {
    const world = memoryChat(options);
    const { chat } = world;
    const entries = [];
    const recorder = new LogRecorder(chat.permissions.choice, (_, event) =>
      entries.push(logEntry.parse(entryOf(event))),
    );
    chat.onEvent((event) => recorder.event(chat, event));
    chat.onChange(() => recorder.changed(chat));
    const print = () =>
      rowsOf(entries.splice(0))
        .toReversed()
        .map(({ outcome, level, text, notes }) => [outcome, level, text, ...notes].join(" | "));
    const start = () => (void chat.connection.start(), world.settle());
    return Object.assign(world, { print, start });
  }

  test("each change of level, with its cause", async () => {
    const world = recorded({ startMode: "auto-medium" });
    const { permissions } = world.chat;
    permissions.choose("auto-low");
    await world.start();
    for (const step of [() => permissions.plan(), () => permissions.build(), () => world.droid.move("auto-high")]) {
      step();
      await world.settle();
    }
    expect(world.print()).toEqual([
      "Level | Auto-accept edits | Supervised → Auto-accept edits | By you | Droid was not running",
      "Level | Auto-accept edits | Auto → Auto-accept edits | Your choice, applied when Droid started",
      "Level | Plan | Auto-accept edits → Plan | By you",
      "Level | Auto-accept edits | Plan → Auto-accept edits | By Build",
      "Level | Full access | Auto-accept edits → Full access | By Droid itself | You chose Auto-accept edits",
      "Warning |  | Droid moved to Full access by itself, and is being put back to Auto-accept edits.",
      "Level | Auto-accept edits | Full access → Auto-accept edits | Put back to your choice by Droid Bridge",
    ]);
  });

  test("the level at a start where Droid did not have to move", async () => {
    const world = recorded({ startMode: "normal" });
    await world.start();
    expect(world.print()).toEqual(["Level | Supervised | Supervised | Your choice, applied when Droid started"]);
  });

  test.each(["missing", "error", "clamp"])("a cap that shows as %s, whether or not Droid moves", async (style) => {
    const world = recorded({ startMode: "normal", cap: { level: "auto-low", style } });
    await world.start();
    world.print();
    for (const level of ["auto-high", "auto-medium"]) {
      world.chat.permissions.choose(level);
      await world.settle();
    }
    const cause = "By a cap, most likely your organization's";
    expect(world.print()).toEqual([
      `Level | Auto-accept edits | Supervised → Auto-accept edits | ${cause} | You chose Full access`,
      `Level | Auto-accept edits | Held at Auto-accept edits | ${cause} | You chose Auto`,
    ]);
  });

  test("each request with its answer, and each call that ran unasked", async () => {
    const world = recorded({ level: "auto-low", startMode: "auto-low" });
    const { approvals } = world.chat;
    world.send("go");
    await world.settle();
    world.print();
    world.droid.emit({ type: "tool", call: { ...call("free", undefined, "failed"), exitCode: 2 } });
    world.droid.emit({ type: "tool", call: call("beside") });
    for (const id of ["a", "b", "c"]) world.droid.request(false, id);
    await world.flush();
    approvals.allow(approvals.first);
    world.droid.emit({ type: "tool", call: call("beside", undefined, "done") });
    await world.flush();
    approvals.reject(approvals.first);
    world.droid.crash();
    expect(world.print()).toEqual([
      "Ran unasked | Auto-accept edits | run free | Exit code 2",
      "Allowed | Auto-accept edits | run a | Also pending: Command run beside",
      "Rejected | Auto-accept edits | run b",
      "Cancelled | Auto-accept edits | run c",
    ]);
  });
});

describe("an entry", () => {
  test.each([
    { type: "edit", files: [{ type: "write", path: "a", newText: "BODY" }] },
    { type: "edit", files: [{ type: "replace", path: "a", oldText: "BODY", newText: "BODY" }] },
    { type: "edit", files: [{ type: "patch", path: "a", movedTo: "b", hunks: [{ newLines: ["BODY"] }] }] },
    { type: "command", command: "cat > a <<E\nBODY\nE", summary: "BODY", riskReason: "BODY" },
    { type: "plan", plan: "BODY" },
    { type: "subagent", name: "Look", details: { prompt: "BODY" } },
    { type: "tool", name: "write_file", server: "disk", details: { path: "a", content: "BODY" } },
    { type: "tool", name: "echo BODY > a", unreadable: ["BODY"] },
  ])("holds no contents or output: $type %#", (action) => {
    expect(JSON.stringify(ran(action, { output: "BODY", title: "BODY" }))).not.toContain("BODY");
  });

  test("is small however large the call", () => {
    const files = Array.from({ length: 5000 }, (_, index) => ({ type: "delete", path: `file-${index}` }));
    expect(ran({ type: "edit", files }).call.targets.at(-1)).toBe("… and 4950 more");
    const { text } = command("ls; ".repeat(1_000_000)).call;
    expect(text).toMatch(/^ls; .{3990,4000} ‹cut short›$/);
  });
});

describe("the files", () => {
  function newLog(limits) {
    const scratch = scratchFolder();
    onTestFinished(() => removeFolder(scratch));
    const folder = join(scratch, "storage", "log");
    return { folder, log: new LogFiles(folder, limits) };
  }
  const texts = async (log) => (await log.reader()()).entries.map((entry) => entry.call.text);

  test.skipIf(process.platform === "win32")("only the user can read them", () => {
    const { folder, log } = newLog();
    log.append(command("one"));
    const modes = () => [folder, ...log.paths()].map((path) => statSync(path).mode & 0o777);
    expect(modes()).toEqual([0o700, 0o600]);
    chmodSync(log.paths()[0], 0o644);
    log.append(command("two"));
    expect(modes()).toEqual([0o700, 0o600]);
  });

  test("a line torn at any byte costs only itself, and is never rewritten", async () => {
    const line = Buffer.from(JSON.stringify(command("tôrn ✓")));
    const { log } = newLog();
    log.append(command("0"));
    const [path] = log.paths();
    for (let length = 1; length < line.length; length++) {
      appendFileSync(path, line.subarray(0, length));
      const before = readFileSync(path);
      log.append(command(String(length)));
      expect(readFileSync(path).subarray(0, before.length).equals(before)).toBe(true);
    }
    expect(await texts(log)).toEqual([...line.keys()].map(String));
    expect((await log.reader()()).damaged).toBe(line.length - 1);
  });

  test("lines that are not entries are counted, and a later version's apart", async () => {
    const { log } = newLog();
    log.append(command("one"));
    appendFileSync(log.paths()[0], '{"version":3}\r\n\nnull\n{"version":1,"event":"asked"}\n');
    expect(new LogView(await log.reader()()).page(NO_FILTER, [])).toMatchObject({
      total: 1,
      warnings: ["Not shown: 2 damaged lines.", "Not shown: 1 line written by a newer Droid Bridge."],
    });
  });

  test("a burst that fills several files keeps to the same bound", async () => {
    const { log } = newLog({ fileBytes: 1000, files: 3 });
    const written = Array.from({ length: 100 }, (_, index) => String(index));
    log.append(...written.map(command));
    const kept = await texts(log);
    expect(kept).toEqual(written.slice(-Math.max(kept.length, 9)));
    expect(log.paths().map((path) => statSync(path).size <= 1000)).toEqual([true, true, true]);
  });

  test("any interleaving of windows keeps the newest entries, in order and within the bound", async () => {
    const writes = fc.array(fc.tuple(fc.nat(2), fc.nat(150)), { minLength: 1, maxLength: 60, size: "max" });
    await fc.assert(
      fc.asyncProperty(writes, async (steps) => {
        const limits = { fileBytes: 1000, files: 3 };
        const { folder, log } = newLog(limits);
        const windows = [log, new LogFiles(folder, limits), new LogFiles(folder, limits)];
        const read = log.reader();
        const written = steps.map(([, length], index) => `${index}${"x".repeat(length)}`);
        for (const [index, [window]] of steps.entries()) {
          windows[window].append(command(written[index]));
          expect((await read()).entries.at(-1).call.text).toBe(written[index]);
        }
        const kept = await texts(log);
        expect(kept).toEqual(written.slice(-Math.max(kept.length, 5)));
        expect(log.paths().length).toBeLessThanOrEqual(3);
        for (const path of log.paths()) expect(statSync(path).size).toBeLessThanOrEqual(1000);
      }),
      { seed: 4, numRuns: 20 },
    );
  });
});

describe("the page", () => {
  const read = ran({ type: "tool", name: "Read" }, { kind: "read", locations: [{ path: "/project/a.txt" }] });
  const asked = entryOf({ type: "asked", requestId: "r", mode: "normal", call: call("x") });
  const entries = [command("npm test"), read, asked, { ...command("NPM ci"), folder: "/other" }];
  const shown = (filter) => rowsOf(entries, filter, ["/project"]).map(({ outcome, text }) => `${outcome}: ${text}`);

  test("filters by words, kind and workspace", () => {
    expect(shown({})).toEqual(["No answer: run x", "Ran unasked: Read", "Ran unasked: npm test"]);
    expect(shown({ text: "unasked npm", everywhere: true })).toEqual(["Ran unasked: NPM ci", "Ran unasked: npm test"]);
    expect(shown({ text: "a.txt" })).toEqual(["Ran unasked: Read"]);
    expect(shown({ group: "unasked", reads: false })).toEqual(["Ran unasked: npm test"]);
    expect(shown({ limit: 1 })).toEqual(["No answer: run x"]);
  });

  test("says which chat and folder a row is from where that differs, and keeps a worktree's rows in its workspace", () => {
    const worktree = { root: "/trees/fix", main: "/project", branch: "droid/fix" };
    const event = { type: "allowListChanged", change: "added", entry: "npm test", file: "/trees/fix/.factory/a.json" };
    const mixed = [
      { ...command("ls"), session: "0123456789" },
      command("pwd"),
      logEntry.parse(toLogEntry({ event, time: Date.parse(time), id: "b", folder: "/trees/fix", worktree })),
    ];
    const chats = [
      { id: "a", sessionId: "s", title: "Parser" },
      { id: "b", title: "Fix it" },
    ];
    const page = (entries, filter) =>
      new LogView({ entries, damaged: 0, newer: 0 }).page({ ...NO_FILTER, ...filter }, ["/project"], chats).rows;
    expect(page(mixed).map(({ place }) => place)).toEqual([
      "Chat: Fix it · Branch droid/fix · /trees/fix",
      "Chat: Parser",
      "Session 01234567",
    ]);
    expect(page(mixed, { text: "droid/fix" })).toMatchObject([{ outcome: "Rule added", text: "npm test" }]);
    expect(page([command("pwd")])).toMatchObject([{ place: "" }]);
  });

  test("shows all that 0.1.0 wrote, and claims no run for what it logged as failed", async () => {
    const storage = scratchFolder();
    onTestFinished(() => removeFolder(storage));
    writeFiles(storage, oldData({ storage, home: "/home", workspace: "/project" }).storage);
    const log = new LogFiles(join(storage, "approval-log"));
    log.append({ ...command("made-up"), version: 1, status: "failed" }, command("ls"));
    const { rows, warnings } = new LogView(await log.reader()()).page(NO_FILTER, ["/project"]);
    expect(warnings).toEqual([]);
    expect(
      rows
        .filter(({ group }) => group !== "level")
        .map(({ outcome, text }) => `${outcome}: ${text}`)
        .toReversed(),
    ).toEqual([
      "Ran unasked: Read /project/a.txt",
      "Allowed: a.txt",
      "Allowed: new.txt",
      "Allowed: rm gone.txt",
      "Rejected: touch never",
      "Ran unasked: notes.md",
      "Failed: made-up",
      "Ran unasked: ls",
    ]);
  });

  test("spells out hidden characters", () => {
    expect(rowsOf([command("ls \u202eabc")])[0].text).toBe("ls ⟨U+202E⟩abc");
  });
});
