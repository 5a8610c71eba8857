// Each card and log row says what happened to its call, and no more than Droid has said.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { toLogEntry } from "../../src/approval-log/entries";
import { logEntry } from "../../src/approval-log/format";
import { LogView } from "../../src/approval-log/page";
import { LogRecorder } from "../../src/approval-log/recorder";
import { NO_FILTER } from "../../src/view/report";
import { removeFolder, scratchFolder, writeFiles } from "../support/scratch.mjs";
import { connectedChat } from "./connected-chat.mjs";

/** `cards` and `rows` each give what is new since they were last called. */
function recordedChat(config, options) {
  const world = connectedChat(config, options);
  const { chat, droid, until } = world;
  const entries = [];
  const recorder = new LogRecorder(chat.permissions.choice, (_, event) =>
    entries.push(logEntry.parse(toLogEntry({ event, time: Date.now(), folder: chat.folder }))),
  );
  chat.onEvent((event) => recorder.event(chat, event));
  let seen = 0;
  const calls = () => chat.transcript.items.filter(({ kind }) => kind === "tool");
  return {
    ...world,
    calls,
    async turn(...steps) {
      world.run(...steps);
      await until(() => chat.turn);
      await until(() => !chat.turn);
    },
    async answer(how) {
      await until(() => chat.approvals.first);
      chat.approvals[how](chat.approvals.first);
    },
    cards() {
      const fresh = calls().slice(seen);
      seen += fresh.length;
      return fresh.map(({ call, verdict }) => `${call.status} ${verdict?.type ?? "(no verdict)"}`);
    },
    rows: () =>
      new LogView({ entries: entries.splice(0), damaged: 0, newer: 0 })
        .page(NO_FILTER, [])
        .rows.filter(({ group }) => group !== "level")
        .toReversed()
        .map(({ outcome, text, notes }) =>
          [outcome, text, ...notes.filter((note) => !/risk claim/.test(note))].join(" | "),
        ),
    launches: () => droid.log("launched").length,
  };
}

const HOOK = `case "$(cat)" in
  *plainly*) echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny"}}';;
  *wordily*) echo "Not today" >&2; exit 2;;
esac`;
const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

test("on the real engine: blocked, denied, rewritten, stopped and refused calls, results, and a model's bad key", async () => {
  const home = scratchFolder({ "hook.sh": HOOK });
  vi.stubEnv("HOME", home);
  onTestFinished(() => (vi.unstubAllEnvs(), removeFolder(home)));
  const hooks = { PreToolUse: [{ matcher: "Execute", hooks: [{ type: "command", command: `sh ${home}/hook.sh` }] }] };
  const { chat, folder, run, turn, until, cards, rows, calls, print } = recordedChat(
    { engine: true, blocklist: ["made-up-program"], settings: { hooks } },
    { home, level: "auto-high" },
  );
  writeFiles(folder, { "dot.png": Buffer.from(PIXEL, "base64") });

  await turn({ batch: ["made-up-program", "echo plainly", "echo wordily", "false"].map((execute) => ({ execute })) });
  expect(cards()).toEqual(["failed blocked", "failed blocked", "failed (no verdict)", "failed unasked"]);
  expect(calls().at(-1).verdict).toEqual({ type: "unasked", mode: "auto-high", mayBeRewritten: true });
  expect(rows().sort()).toEqual([
    "Blocked | echo plainly",
    "Blocked | made-up-program",
    "Failed | echo wordily | It was not asked about, and may or may not have run",
    "Ran unasked | false | Exit code 1 | A hook may have rewritten it",
  ]);

  run({ batch: [{ execute: "touch begun; sleep 600" }, { execute: "touch never" }] });
  await expect.poll(() => existsSync(join(folder, "begun"))).toBe(true);
  chat.stop();
  await until(() => !chat.turn);
  expect(cards()).toEqual(["stopped unasked", "stopped notRun"]);
  const [stopped, unstarted] = calls()
    .slice(-2)
    .map(({ call }) => call);
  expect([stopped.output, unstarted.output, unstarted.startedAt]).toEqual(["", "", undefined]);
  expect(stopped.endedAt).toBeGreaterThanOrEqual(stopped.startedAt);
  expect(rows()).toEqual([
    "Ran unasked | touch begun; sleep 600 | Stopped before it ended | A hook may have rewritten it",
    "Not run | touch never",
  ]);

  chat.permissions.plan();
  run(
    { create: "a.txt", content: "a" },
    { read: "dot.png" },
    { askUser: [{ question: "Which?", options: ["A", "B"] }] },
  );
  await until(() => chat.forms.first);
  chat.forms.answer(chat.forms.first.id, { question_1: { values: ["option_2"], text: "" } });
  await until(() => !chat.turn);
  expect(cards()).toEqual(["failed refusedInPlan", "done unasked", "done unasked"]);
  expect(rows()[0]).toBe("Refused in Plan | a.txt");
  expect(calls().at(-2).call.images).toMatchObject([{ mimeType: expect.stringMatching(/^image\//) }]);
  expect(calls().at(-1).call.answers).toEqual([{ question: "Which?", answer: "B" }]);

  await turn({ modelError: 401, body: { error: { message: "Incorrect API key" } } });
  expect(print()).toMatch(/\.\nerror: The provider of Large Model refused its API key: 401 Incorrect API key\. Check/);
  expect(chat.connection.expired).toBe(false);
});

test("the calls of an allowed Script are covered by its answer, and those of a rejected one do not run", async () => {
  const { chat, run, until, answer, cards, rows } = recordedChat();
  const script = { script: "await tools.Execute()", calls: [{ execute: "true" }, { create: "a.txt", content: "" }] };
  run(script);
  await answer("allow");
  await until(() => !chat.turn);
  expect(cards()).toEqual(["done allowed", "done covered", "done covered"]);
  expect(rows()).toEqual([
    "Allowed | Script",
    "Allowed | true | By your answer to its Script",
    "Allowed | a.txt | By your answer to its Script",
  ]);
  run({ ...script, early: true });
  await answer("reject");
  await until(() => !chat.turn);
  expect(cards()).toEqual(["stopped rejected", "stopped rejected", "stopped notRun"]);
});

test("a new session does not inherit the verdicts of one that Droid has lost", async () => {
  const { chat } = connectedChat({}, { sessionId: "gone", saved: { verdicts: [["call_1", { type: "allowed" }]] } });
  await chat.connection.start();
  expect(chat.save().verdicts).toEqual([]);
});

describe("a subagent", () => {
  const task = { task: "Explore", background: true, result: "Found it", steps: [{ wait: "work" }] };

  test("in the background keeps the chat busy until its result comes, and one that is rejected does not", async () => {
    const { chat, droid, run, turn, until, answer, calls, cards, launches } = recordedChat();
    const idle = vi.fn();
    chat.onEvent(({ type }) => type === "idle" && idle());
    await turn(task);
    expect([chat.busy, calls()[0].call.status, idle.mock.calls]).toEqual([true, "running", []]);
    droid.release("work");
    await until(() => !chat.busy);
    expect([cards(), calls()[0].call.output, idle.mock.calls.length]).toEqual([["done unasked"], "Found it", 1]);

    run({ ...task, risk: "high" });
    await answer("reject");
    await until(() => !chat.turn);
    // This Droid says nothing more of a call that was rejected.
    run({ ask: { toolCallId: "t", title: "Task", status: "in_progress", rawInput: { subagent_type: "worker" } } });
    await answer("reject");
    await until(() => !chat.turn);
    expect([chat.busy, cards(), launches()]).toEqual([false, ["stopped rejected", "stopped rejected"], 1]);
  });

  test("of Droid 1.1 is at work until a later call tells of its end", async () => {
    const { chat, turn, calls } = recordedChat({ version: "1.1.0" });
    await turn(task);
    const input = { task_id: /task_id: (\S+)/.exec(calls()[0].call.output)[1] };
    await turn({ call: "TaskOutput", input, risk: "none", output: "Status: running" });
    expect(chat.busy).toBe(true);
    await turn({ call: "TaskOutput", input, risk: "none", output: "Status: completed" });
    expect([chat.busy, calls()[0].call.status]).toEqual([false, "done"]);
  });
});
