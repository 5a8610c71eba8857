// The chat at its usual size and at ten times that, timed through the interface.
import { linkSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openWindow } from "../support/editor/window.mjs";
import { run } from "../support/processes.mjs";
import { typicalTurn } from "../support/typical-turn.mjs";
import { median, RUNS, sample, SETTLING_TIME, watchFor } from "./measure.mjs";

const runs = Math.min(RUNS, 3);
const row = (measure, value, unit, note) => ({ measure, value, unit, note });
const number = (value) => value.toLocaleString("en-US");
const range = (length, make) => Array.from({ length }, (_, index) => make(index));

export async function inChat(options, measure) {
  const editor = await openWindow(options);
  try {
    return await measure(editor, await editor.openChat());
  } finally {
    await editor.close();
  }
}

/** The webview shares its heap with the window here, so only a difference means anything. */
async function heapMegabytes({ page }) {
  const session = await page.context().newCDPSession(page);
  await session.send("HeapProfiler.collectGarbage");
  const { usedSize } = await session.send("Runtime.getHeapUsage");
  await session.detach();
  return usedSize / 2 ** 20;
}

const elements = ({ frame }) => frame.locator("body *").count();

/** From each key's event until the frame that shows it has been painted. */
async function keystrokes({ frame, input }) {
  const times = await frame.evaluateHandle(() => {
    const times = [];
    let pressed;
    addEventListener("keydown", ({ timeStamp }) => (pressed = timeStamp), true);
    addEventListener("input", () =>
      requestAnimationFrame(() => setTimeout(() => times.push(performance.now() - pressed))),
    );
    return times;
  });
  await input.pressSequentially("The quick brown fox jumps over the lazy dog.", { delay: 70 });
  const taken = await times.jsonValue();
  await input.fill("");
  return median(taken);
}

function history(messages) {
  const chunk = (sessionUpdate, text) => ({ sessionUpdate, content: { type: "text", text } });
  const reply = (n) =>
    `Answer ${n} is in \`src/a${n}.ts\`:\n\n- one\n- **two**\n\n\`\`\`ts\nconst a${n} = ${n};\n\`\`\`\n`;
  const turns = range(messages / 2, (n) => [
    chunk("user_message_chunk", `Question ${n}`),
    chunk("agent_message_chunk", reply(n)),
  ]);
  return [...turns.flat(), chunk("agent_message_chunk", `\nEND${messages}Z`)];
}

async function histories(editor, chat) {
  const rows = [];
  const empty = await heapMegabytes(editor);
  for (const messages of [500, 5000]) {
    const title = `History of ${messages}`;
    editor.droid.addSession({ cwd: editor.workspace, title, updates: history(messages) });
    const times = await sample(async () => {
      await editor.command("Droid: New Chat");
      await editor.command("Droid: Chat History");
      await editor.picker.row(title).waitFor();
      const drawn = await watchFor(chat.frame, { text: `END${messages}Z` });
      await editor.picker.pick(title);
      const { drawnAt } = await drawn();
      return drawnAt - editor.droid.log("received", ({ method }) => method === "session/load").at(-1).t;
    }, runs);
    await sleep(SETTLING_TIME);
    const name = `history of ${number(messages)} messages`;
    rows.push(
      row(`${name}, request to last text drawn`, median(times), "ms"),
      row(`${name}, keystroke drawn`, await keystrokes(chat), "ms", "target 16 ms"),
      row(`${name}, elements`, await elements(chat), ""),
      row(`${name}, heap growth`, (await heapMegabytes(editor)) - empty, "MB"),
    );
  }
  return rows;
}

/** Times a scripted turn in an empty chat, from its prompt to its last text drawn. */
async function turn(editor, chat, name, steps) {
  const prompt = editor.droid.script([...steps, { say: "\n\nENDMARK" }]);
  const samples = await sample(async () => {
    await editor.command("Droid: New Chat");
    await sleep(SETTLING_TIME);
    const before = await heapMegabytes(editor);
    const drawn = await watchFor(chat.frame, { text: "ENDMARK" });
    await chat.send(prompt);
    const { drawnAt, frames } = await drawn();
    const { t } = editor.droid.log("prompt").at(-1);
    const longestFrame = Math.max(0, ...frames.slice(1).map((time, index) => (time > t ? time - frames[index] : 0)));
    return { time: drawnAt - t, longestFrame, heap: (await heapMegabytes(editor)) - before };
  }, runs);
  const of = (key) => median(samples.map((taken) => taken[key]));
  const note = `longest frame ${of("longestFrame")} ms; ${await elements(chat)} elements; heap growth ${of("heap").toFixed(1)} MB`;
  return row(name, of("time"), "ms", note);
}

async function floods(editor, chat) {
  const rows = [];
  // The stand-in runs the command, so the output is never part of its script.
  const print = `"${process.execPath}" -e "process.stdout.write('a line of output from a build'.padEnd(49).concat('\\n').repeat(100000))"`;
  for (const megabytes of [5, 50]) {
    const steps = [{ repeat: megabytes / 5, steps: [{ execute: print, risk: "low" }] }];
    rows.push(await turn(editor, chat, `${megabytes} MB of tool output, with the commands that print it`, steps));
  }
  for (const lines of [500, 5000]) {
    const code = range(lines, (n) => ({ say: `const value${n} = compute("${n}", [${n}]); // step ${n}\n` }));
    const paced = code.flatMap((step, n) => (n % 5 === 4 ? [step, { sleep: 4 }] : step));
    const name = `a code block of ${number(lines)} lines, streamed at about 1,000 lines a second`;
    rows.push(await turn(editor, chat, name, [{ say: "```ts\n" }, ...paced, { say: "```" }]));
  }
  return rows;
}

function fillWorkspace(workspace, files) {
  for (let folder = 0; folder < files / 100; folder++) {
    const path = join(workspace, "packages", `package${folder % 40}`, "src", `feature${folder}`);
    mkdirSync(path, { recursive: true });
    const name = (n) => join(path, `component${folder * 100 + n}.ts`);
    writeFileSync(name(0), "");
    for (let n = 1; n < 100; n++) linkSync(name(0), name(n));
  }
}

const mentions = (files) =>
  inChat({ prepare: ({ workspace }) => fillWorkspace(workspace, files) }, async (_, { frame, input }) => {
    async function search(query, found) {
      await input.fill("");
      await sleep(SETTLING_TIME);
      return timeFrom(frame, "input", () => input.fill(query), frame, { text: found });
    }
    const first = await search("@component7777", "component7777.ts");
    const later = [];
    for (const n of [1234, 2345, 3456, 4567, 5678]) later.push(await search(`@cmpnt${n}`, `component${n}.ts`));
    return [
      row(`@ in ${number(files)} files, the first search`, first, "ms", "lists the workspace"),
      row(`@ in ${number(files)} files, later searches`, median(later), "ms"),
    ];
  });

/** From the next `event` in `source` until `frame` has drawn what `watchFor` knows by `sign`. */
async function timeFrom(source, event, act, frame, sign) {
  await source.evaluate(
    (event) => addEventListener(event, () => (globalThis.actedAt = Date.now()), { capture: true, once: true }),
    event,
  );
  const drawn = await watchFor(frame, sign);
  await act();
  return (await drawn()).drawnAt - (await source.evaluate(() => globalThis.actedAt));
}

async function fourChats(editor, chat) {
  const names = ["one", "two", "three", "four"];
  for (const name of names) {
    await editor.command("Droid: New Chat");
    await chat.frame.locator(".empty").waitFor();
    await chat.send(`Chat ${name}\npaced 60000`);
    await editor.droid.waitFor("first", names.indexOf(name) + 1);
  }
  const switches = [];
  for (const name of [...names, ...names.slice(0, 3)]) {
    await editor.command("Droid: Switch Chat");
    const entry = editor.picker.row(new RegExp(`^Chat ${name}`));
    await entry.waitFor();
    await sleep(SETTLING_TIME);
    await chat.frame.locator(".log").evaluate((log) => (log.dataset.before = ""));
    const sign = { selector: ".log:not([data-before]) [data-row]" };
    switches.push(await timeFrom(editor.page, "mouseup", () => entry.click(), chat.frame, sign));
  }
  const name = "four chats streaming at 200 chunks a second";
  return [
    row(`${name}, keystroke drawn`, await keystrokes(chat), "ms", "target 16 ms"),
    row(`${name}, Switch Chat until the other is drawn`, median(switches), "ms", "target 50 ms"),
  ];
}

async function find(editor, { frame, input }) {
  const turn = (n) => [
    { sessionUpdate: "user_message_chunk", content: { type: "text", text: `Question ${n}` } },
    ...typicalTurn(editor.workspace).map((update) => ({
      ...update,
      ...(update.toolCallId && { toolCallId: `${update.toolCallId}-${n}` }),
    })),
  ];
  const turns = Math.ceil(50_000 / turn(0).length);
  const updates = [...range(turns, turn).flat(), ...history(0)];
  editor.droid.addSession({ cwd: editor.workspace, title: "Long", updates });
  await editor.command("Droid: Chat History");
  await editor.picker.pick("Long");
  await frame.getByText("END0Z").waitFor({ timeout: 120_000 });
  await sleep(3 * SETTLING_TIME);
  await input.press("ControlOrMeta+f");
  const field = frame.getByRole("textbox", { name: "Find in chat" });
  const times = [];
  for (const query of [
    "Question 1000",
    "the remainder",
    "question 777",
    "e",
    "no such words",
    "part7",
    "Question 1700",
  ]) {
    await field.fill("");
    await sleep(SETTLING_TIME);
    times.push(await timeFrom(frame, "input", () => field.fill(query), frame, { selector: ".find-count:not(:empty)" }));
  }
  const note = `target 100 ms; the first search ${times[0]} ms, the slowest ${Math.max(...times)} ms`;
  return [row("Find in 50,000 items, until the match is drawn", median(times), "ms", note)];
}

export async function hostMegabytes(editor) {
  const { pid } = (await editor.processes()).find(({ command }) => command.includes("--type=extensionHost"));
  return Number(await run("ps", ["-o", "rss=", "-p", String(pid)])) / 1024;
}

/** Resident memory as the turn ends. The last search shows that the first output can still be reached. */
const memory = (calls) =>
  inChat({ settings: { "droid.defaultPermissions": "Auto" } }, async (editor, chat) => {
    await chat.send("tools 10");
    await chat.log.getByText("ENDMARK1Z").waitFor();
    await sleep(SETTLING_TIME);
    const before = await hostMegabytes(editor);
    await chat.send(`output ${calls}`);
    await chat.log.getByText("ENDMARK2Z").waitFor({ timeout: 180_000 });
    const growth = (await hostMegabytes(editor)) - before;
    await chat.input.press("ControlOrMeta+f");
    await chat.frame.getByRole("textbox", { name: "Find in chat" }).fill("start of output");
    await chat.frame
      .getByRole("search")
      .getByText(`of ${number(calls)}`)
      .waitFor({ timeout: 120_000 });
    const name = `host memory after 500 MB of output from ${number(calls)} commands`;
    return row(name, growth, "MB more", "target 100 MB; Find then reached every output");
  });

async function turnHeight(editor, chat) {
  await chat.send(editor.droid.script(typicalTurn(editor.workspace).map((update) => ({ update }))));
  await chat.button("Copy Reply").waitFor();
  const [height, width] = await chat.frame.locator(".rows").evaluate((rows) => [rows.offsetHeight, innerWidth]);
  return [row("height of an everyday turn", height, "px", `in a sidebar of ${width} px`)];
}

export const CHAT_BENCHMARKS = {
  "chat history": () => inChat({}, histories),
  "chat floods": () => inChat({ settings: { "droid.defaultPermissions": "Auto" } }, floods),
  "chat mentions": async () => [...(await mentions(10_000)), ...(await mentions(100_000))],
  "chat four at once": () => inChat({}, fourChats),
  "chat find": () => inChat({}, find),
  "chat memory": async () => [await memory(100), await memory(10_000)],
  "chat height": () => inChat({}, turnHeight),
};
