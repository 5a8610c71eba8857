// From a request to its dialog and its diff: against the floor, in the middle of a flood, and for a large file.
import { setTimeout as sleep } from "node:timers/promises";
import { writeFiles } from "../support/scratch.mjs";
import { median, RUNS, sample, SETTLING_TIME, watchFor } from "./measure.mjs";
import { inWindow, openFloor } from "./targets.mjs";

const DIALOG = ".monaco-dialog-box";
const CHANGE = ".monaco-diff-editor :is(.line-insert, .char-insert)";
/**
 * A request comes when the model has answered, long after the prompt was drawn. The time varies by up to a frame, or
 * every request would come at the same point between two frames.
 */
const thinkingTime = (nth) => 400 + ((nth * 7) % 17);
const runs = Math.min(RUNS, 3);

/** Sends a script, and resolves to the times from its request being written until each selector's element is drawn. */
async function untilDrawn({ droid, page }, input, steps, selectors = [DIALOG]) {
  await sleep(SETTLING_TIME);
  const asked = droid.log("asked").length + 1;
  const watches = await Promise.all(selectors.map((selector) => watchFor(page, { selector })));
  await input.fill(droid.script([{ sleep: thinkingTime(asked) }, ...steps]));
  await input.press("Enter");
  const drawn = await Promise.all(watches.map((watch) => watch()));
  const { t } = await droid.waitFor("asked", asked);
  return drawn.map(({ drawnAt }) => drawnAt - t);
}

async function endTurn(editor, turns) {
  await editor.command("Droid: Stop");
  await editor.droid.waitFor("turnEnded", turns + 1);
}

async function inFlood(editor, chat) {
  const flood = { repeat: 10_000, steps: [{ say: "Some **more** text.\n\n" }] };
  const times = await sample(async () => {
    const turns = editor.droid.log("turnEnded").length;
    const [time] = await untilDrawn(editor, chat.input, [
      flood,
      { parallel: [[{ execute: "npm run build" }], [flood]] },
    ]);
    await editor.dialog.click("Reject");
    await endTurn(editor, turns);
    return time;
  }, runs);
  return { measure: "request to dialog, in the middle of 20,000 chunks", value: median(times), unit: "ms" };
}

const COMMAND = {
  title: "npm run build",
  kind: "execute",
  rawInput: { command: "npm run build", riskLevel: "medium" },
};

/** The dialog quotes a short change. For a longer one, it first has to find out whether undo covers the file. */
const EDITS = [
  { name: "one line of 200", lines: 200, changed: 1, hasTarget: true },
  { name: "20 lines of 200", lines: 200, changed: 20, hasTarget: true },
  { name: "one line of a 0.5 MB file", lines: 10_000, changed: 1 },
  { name: "one line of a 5 MB file", lines: 100_000, changed: 1 },
];

/** Resolves to the median time for each selector. */
async function timeRequest(editor, input, ask, { selectors = [DIALOG], samples = RUNS * 3 + 2, rest = 0 } = {}) {
  const taken = await sample(async () => {
    await sleep(rest);
    const turns = editor.droid.log("turnEnded").length;
    const times = await untilDrawn(editor, input, [{ ask }], selectors);
    await editor.dialog.click("Reject");
    await editor.droid.waitFor("turnEnded", turns + 1);
    await editor.page.locator(CHANGE).first().waitFor({ state: "detached" });
    return times;
  }, samples);
  return selectors.map((_, index) => median(taken.map((times) => times[index])));
}

function timeEdit(editor, input, { lines, changed, hasTarget }) {
  const text = Array.from(
    { length: lines },
    (_, index) => `const line${index} = "${"x".repeat(lines > 200 ? 29 : 9)}";\n`,
  );
  writeFiles(editor.workspace, { "edited.js": text.join("") });
  const old = text.slice(lines / 2, lines / 2 + changed).join("");
  const rawInput = { file_path: editor.file("edited.js"), old_str: old, new_str: old.replaceAll("const", "let") };
  // The editor is busy for seconds with a large diff that it has just closed.
  const options = { selectors: [DIALOG, CHANGE], rest: lines / 15, samples: hasTarget ? undefined : runs };
  return timeRequest(editor, input, { title: "Edit", kind: "edit", rawInput }, options);
}

export default () =>
  inWindow(async (editor) => {
    const [floor] = await timeRequest(editor, (await openFloor(editor)).input, COMMAND);
    const ofDialog = { floor, note: "target 1.3 times the floor" };
    const chat = await editor.openChat();
    const [value] = await timeRequest(editor, chat.input, COMMAND);
    const rows = [{ measure: "a command, request to dialog", value, unit: "ms", ...ofDialog }];
    for (const edit of EDITS) {
      const [dialog, diff] = await timeEdit(editor, chat.input, edit);
      const row = (what, value, target) => ({
        measure: `edit of ${edit.name}, ${what}`,
        value,
        unit: "ms",
        ...(edit.hasTarget && target),
      });
      rows.push(
        row("request to dialog", dialog, ofDialog),
        row("request to the change drawn", diff, { note: "target 300 ms" }),
      );
    }
    return [...rows, await inFlood(editor, chat)];
  });
