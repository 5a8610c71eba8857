// The headline measures. Each is taken on the installed package, and on the floor extension in the same window.
import { cpSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { root, vsix } from "../support/checkout.mjs";
import { openWindow } from "../support/editor/window.mjs";
import { pack } from "../support/vsix.mjs";
import { removeFolder, scratchFolder, writeFiles } from "../support/scratch.mjs";
import { median, RUNS, sample, SETTLING_TIME, watchFor } from "./measure.mjs";

const output = join(root, "test", ".output");
const floorFolder = join(root, "test", "bench", "floor");
let packages;

/** Packs a copy of an extension that only a command activates. */
async function packOnDemand(folder, names, out) {
  const copy = scratchFolder();
  for (const name of names) cpSync(join(folder, name), join(copy, name), { recursive: true });
  const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  writeFiles(copy, { "package.json": { ...manifest, activationEvents: [] } });
  await pack(copy, out).finally(() => removeFolder(copy));
}

async function packAll() {
  writeFiles(output, {});
  const [plain, ours, theirs] = ["floor", "on-demand", "floor-on-demand"].map((name) => join(output, `${name}.vsix`));
  await pack(floorFolder, plain);
  await packOnDemand(root, ["dist", "media"], ours);
  await packOnDemand(floorFolder, readdirSync(floorFolder), theirs);
  return { usual: [vsix, plain], onDemand: [ours, theirs] };
}

export async function inWindow(measure, { kind = "usual", viewport } = {}) {
  const editor = await openWindow({ packages: (await (packages ??= packAll()))[kind], viewport });
  try {
    return await measure(editor);
  } catch (error) {
    await editor.screenshot("failed-benchmark");
    throw error;
  } finally {
    await editor.close();
  }
}

const openProduct = (editor) => editor.openChat();

export async function openFloor(editor) {
  await editor.command("Open the Floor");
  const find = (frame) => frame.getByRole("textbox", { name: "Floor prompt" });
  const frame = await editor.webview(find);
  return { frame, input: find(frame) };
}

/** Resolves to the samples of one workload, for the product and then the floor. Each side keeps its chat and its agent. */
const runWorkload = (prompt, runs) =>
  inWindow(async (editor) => {
    const { droid } = editor;
    const results = [];
    for (const open of [openProduct, openFloor]) {
      const { frame, input } = await open(editor);
      let turns = 0;
      async function take() {
        const turn = droid.log("last").length + 1;
        const endMark = `ENDMARK${++turns}Z`;
        await sleep(SETTLING_TIME);
        await input.fill(prompt);
        const drawn = await watchFor(frame, { text: endMark });
        await input.press("Enter");
        const { drawnAt, frames } = await drawn();
        const [first, last] = [await droid.waitFor("first", turn), await droid.waitFor("last", turn)];
        await droid.waitFor("turnEnded", turn);
        const gaps = frames.slice(1).flatMap((time, index) => (time > first.t ? time - frames[index] : []));
        const frameRate = (1000 * gaps.length) / (drawnAt - first.t);
        return { total: drawnAt - first.t, lag: drawnAt - last.t, frameRate, longestFrame: Math.max(...gaps) };
      }
      results.push(await sample(take, runs));
    }
    return results;
  });

function row(measure, samples, key, unit, note) {
  const [value, floor] = samples.map((each) => median(each.map((taken) => taken[key])));
  return { measure, value, floor, unit, note };
}

const untilDrawn = (prompt, target) => async () => [
  row(
    `${prompt}, first chunk to last text drawn`,
    await runWorkload(prompt),
    "total",
    "ms",
    `target ${target} times the floor`,
  ),
];

/** Runs in every frame. A webview's page is loaded out of sight, and becomes the active frame when it is shown. */
function noteWhenTypable() {
  if (window.parent === window.top) return;
  const poll = setInterval(() => {
    if (window.frameElement?.id !== "active-frame" || !document.querySelector("textarea")) return;
    clearInterval(poll);
    requestAnimationFrame(() => setTimeout(() => (globalThis.typableAt = Date.now())));
  }, 4);
}

/** From the click on the command until its text box has been painted, as the first webview of a new window. */
const timeToOpen = (open) =>
  inWindow(async (editor) => {
    const { page } = editor;
    await editor.statusItem("Droid:").waitFor();
    await page.addInitScript(noteWhenTypable);
    await page.evaluate(() => addEventListener("mouseup", () => (globalThis.clickedAt = Date.now()), true));
    await sleep(3 * SETTLING_TIME);
    const { frame } = await open(editor);
    const typableAt = await (await frame.waitForFunction(() => globalThis.typableAt)).jsonValue();
    return { time: typableAt - (await page.evaluate(() => globalThis.clickedAt)) };
  });

async function activationTimes(editor) {
  await editor.statusItem("Droid:").waitFor();
  await editor.command("Developer: Show Running Extensions");
  const times = [];
  for (const hasText of ["Droid Bridge", "Floor"]) {
    const entry = editor.page.locator(".runtime-extensions-editor .monaco-list-row", { hasText });
    const text = await entry.locator(".activation-time", { hasText: /\d ?ms/ }).innerText();
    times.push({ time: Number(text.match(/(\d+) ?ms/)[1]), launches: editor.droid.log("launched").length });
  }
  return times;
}

/** At start-up, VS Code's figure includes waiting for the other extensions that it loads at the same moment. */
async function activationTimesAlone(editor) {
  await sleep(5 * SETTLING_TIME);
  await editor.command("Droid: Stop");
  await editor.statusItem("Droid:").waitFor();
  await openFloor(editor);
  return activationTimes(editor);
}

export const TARGETS = {
  "stream 2000": untilDrawn("stream 2000", 1.5),
  "stream 20000": untilDrawn("stream 20000", 1.5),
  async "paced 2000"() {
    const samples = await runWorkload("paced 2000", Math.min(RUNS, 3));
    return [
      row("paced 2000, lag after the last chunk", samples, "lag", "ms", "target 50 ms"),
      row("paced 2000, frame rate", samples, "frameRate", "fps"),
      row("paced 2000, longest frame", samples, "longestFrame", "ms"),
    ];
  },
  "tools 2000": untilDrawn("tools 2000", 2),
  async open() {
    const pairs = await sample(async () => [await timeToOpen(openProduct), await timeToOpen(openFloor)]);
    const samples = [0, 1].map((index) => pairs.map((pair) => pair[index]));
    return [row("Open Chat until one can type, in a new window", samples, "time", "ms", "target 1.3 times the floor")];
  },
  async activation() {
    const take = async (measure, kind) => {
      // The list of running extensions draws only the rows in view.
      const windows = await sample(() => inWindow(measure, { kind, viewport: { width: 1280, height: 1400 } }));
      return [0, 1].map((index) => windows.map((times) => times[index]));
    };
    const atStartUp = await take(activationTimes, "usual");
    const launches = Math.max(...atStartUp[0].map((taken) => taken.launches));
    return [
      row("activation, by itself", await take(activationTimesAlone, "onDemand"), "time", "ms", "target 10 ms"),
      row("activation, during start-up", atStartUp, "time", "ms", "includes other extensions' loading"),
      { measure: "activation, processes started", value: launches, unit: "", note: "target 0" },
    ];
  },
  size: () => [{ measure: "package size", value: statSync(vsix).size / 1024, unit: "KB", note: "target 350 KB" }],
};
