// The front that puts the real engine behind ACP, which the editor's journeys rest on.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import spawn from "cross-spawn";
import { expect, onTestFinished, test } from "vitest";
import { connect } from "../support/acp-client.mjs";
import { ENGINE_ARGS, linkEngine } from "../support/engine-link.mjs";
import { createDroid } from "../support/front.mjs";
import { removeFolder, scratchFolder } from "../support/scratch.mjs";

function front(config) {
  const droid = createDroid({ engine: true, ...config });
  const cwd = scratchFolder({ "a.txt": "one\n" });
  onTestFinished(() => (droid.dispose(), removeFolder(cwd)));
  async function open(options, sessionId) {
    const agent = await connect(droid.path, { cwd, ...options });
    const opened = await agent.request(sessionId ? "session/load" : "session/new", { cwd, mcpServers: [], sessionId });
    sessionId ??= opened.sessionId;
    return {
      ...agent,
      sessionId,
      opened,
      setMode: (modeId) => agent.request("session/set_mode", { sessionId, modeId }),
      run: (...steps) =>
        agent.request("session/prompt", { sessionId, prompt: [{ type: "text", text: droid.script(steps) }] }),
      texts: (kind) => agent.updates.filter((it) => it.sessionUpdate === kind).map(({ content }) => content.text),
    };
  }
  return { droid, cwd, open };
}

test("the engine asks, edits, plans, takes an answer and stops", async () => {
  const { droid, cwd, open } = front({ denylist: ["touch denied"] });
  const answers = ["proceed_once", "proceed_once", "proceed_auto_run_high", "cancel"];
  const session = await open({ answer: () => answers.shift(), form: { question_1: "option_2" } });
  const batch = [{ execute: "touch b" }, { execute: "touch c" }, { edit: "a.txt", old: "one", new: "two" }];
  await session.run({ think: "Hm." }, { say: "Looking." }, { read: "a.txt" }, { batch }, { say: "Fixed." });
  expect(droid.log("asked").map(({ toolCallIds }) => toolCallIds.length)).toEqual([2, 1]);
  expect(readFileSync(join(cwd, "a.txt"), "utf8")).toBe("two\n");
  expect(session.texts("agent_message_chunk")).toEqual(["Looking.", "Fixed."]);
  expect(session.texts("agent_thought_chunk")).toEqual(["Hm."]);

  await session.setMode("spec");
  await session.run({ askUser: [{ question: "Which?", options: ["Red", "Blue"] }] }, { plan: "# Paint it" });
  expect(JSON.stringify(droid.modelRequests().at(-1).messages)).toContain("[answer] Blue");
  expect(session.updates).toContainEqual({ sessionUpdate: "current_mode_update", currentModeId: "auto-high" });

  expect(await session.run({ execute: "touch denied" }, { say: "Never said." })).toEqual({ stopReason: "end_turn" });
  expect([answers, existsSync(join(cwd, "denied"))]).toEqual([[], false]);

  for (const step of [{ wait: "never" }, { execute: "touch started && sleep 60" }]) {
    const turn = session.run(step);
    await (step.wait ? droid.waitFor("waiting") : expect.poll(() => existsSync(join(cwd, "started"))).toBe(true));
    await session.notify("session/cancel", { sessionId: session.sessionId });
    expect(await turn).toEqual({ stopReason: "cancelled" });
  }
  await expect(session.run({ modelError: 401, body: { error: { message: "Bad key" } } })).rejects.toMatchObject({
    code: -32603,
    data: expect.stringContaining("Bad key"),
  });
  expect(await session.close()).toBe(0);
  expect(droid.running()).toEqual([]);
});

test("a session is listed, forked through the engine's own interface, and loaded by another process", async () => {
  const { droid, cwd, open } = front();
  const first = await open();
  await first.run({ read: "a.txt" }, { say: "It says one." });
  const { sessions } = await first.request("session/list", { cwd });
  expect(sessions).toMatchObject([{ sessionId: first.sessionId, title: expect.stringContaining("Do job 1") }]);

  const child = spawn(droid.path, ENGINE_ARGS, { cwd });
  const engine = linkEngine(child, { onNotification() {} });
  await engine.request("load_session", { sessionId: first.sessionId });
  const { newSessionId } = await engine.request("fork_session", {});
  child.stdin.end();
  await engine.exited;

  const second = await open({}, newSessionId);
  expect(second.texts("user_message_chunk")).toEqual(["Do job 1."]);
  expect(second.updates).toContainEqual(expect.objectContaining({ status: "completed", rawOutput: "one\n" }));
  await Promise.all([first.run({ say: "First." }), second.run({ say: "Second." })]);
  expect(second.texts("agent_message_chunk")).toEqual(["It says one.", "Second."]);
  await expect(open({}, "no-such-session")).rejects.toMatchObject({ code: -32602 });
});
