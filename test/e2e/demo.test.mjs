// What a newcomer meets first: the walkthrough, the keys, and the demo of `npm start`.
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { root } from "../support/checkout.mjs";
import { DEMO } from "../support/demo.mjs";
import { openEditor } from "../support/editor.mjs";
import { isRunning } from "../support/processes.mjs";
import { clipboard, confirmed } from "./flows.mjs";

const { contributes } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

async function takeWalkthrough(editor) {
  const { page } = editor;
  // The demo's own page opens late, and would cover the walkthrough.
  await editor.webview((frame) => frame.getByText("Each one brings the next step"));
  await editor.command("Welcome: Open Walkthrough...");
  await editor.picker.pick("Get Started with Droid Bridge");
  await page.getByRole("button", { name: "Open Chat", exact: true }).click();
  await confirmed(editor, "Supervised");
  await page.getByText("Choose what runs unasked").click();
  await editor.webview((frame) => frame.getByText("Runs without asking"));

  const titles = contributes.commands.map(({ title }) => title);
  for (const { media } of contributes.walkthroughs[0].steps) {
    const named = readFileSync(join(root, media.markdown), "utf8").match(/(?<=\*\*Droid: )[^*]+/g) ?? [];
    expect(titles).toEqual(expect.arrayContaining(named));
  }
}

async function checkKeys(editor) {
  const { page } = editor;
  await editor.command("Preferences: Open Default Keyboard Shortcuts (JSON)");
  await page.locator(".monaco-editor.focused").waitFor();
  for (const key of ["ControlOrMeta+A", "ControlOrMeta+C"]) await page.keyboard.press(key);
  await expect.poll(() => clipboard(editor)).toContain("droid.openChat");
  const bindings = parse(await clipboard(editor));
  // The other keys apply only while a Review or a chat has the focus.
  const isGlobal = ({ command, key }) => command.startsWith("droid.") && /^(ctrl|cmd)\+k /.test(key);
  const ours = bindings.filter(isGlobal);
  expect(ours).toHaveLength(contributes.keybindings.filter(isGlobal).length);
  expect(bindings.filter((other) => !ours.includes(other) && ours.some(({ key }) => key === other.key))).toEqual([]);

  for (const key of ["ControlOrMeta+K", "l"]) await page.keyboard.press(key);
  await expect.poll(editor.picker.labels).toContain("Full access");
  await page.keyboard.press("Escape");
}

async function takeTour(editor) {
  const { dialog, droid } = editor;
  const chat = await editor.openChat();
  let turns = 0;
  async function step(answer) {
    await chat.send("Next");
    await answer?.();
    await droid.waitFor("turnEnded", ++turns);
    await chat.stop.waitFor({ state: "hidden" });
  }
  const click = (shown, button) => async () => {
    expect(await dialog.text()).toContain(shown);
    await dialog.click(button);
  };

  await step(click("npm test", "Allow"));
  expect(await chat.text()).toContain("scripted stand-in, not Droid");
  await chat.button("Always Allow…").click();
  await editor.picker.pick("This project");
  await dialog.click("Add Rule");
  await droid.waitFor("launched", 2);
  await confirmed(editor, "Supervised");
  await step();
  expect(droid.log("ran", ({ input }) => input.command === "npm test")).toHaveLength(2);
  await step(click("greet.mjs", "Allow"));
  expect(editor.read("greet.mjs")).toContain("Good morning");
  await step(click("npm --version", "Allow"));
  await step(click("obsolete.txt", "Reject"));
  await step(async () => {
    expect(await dialog.buttons()).not.toContain("Allow");
    await dialog.click("Reject");
  });
  await step(click("Greet in French", "Allow"));
  await step(async () => {
    await chat.frame.getByRole("radio", { name: "Hola" }).check();
    await chat.button("Submit").click();
  });
  await step(async () => {
    await click("Greet by name", "Revise…")();
    await chat.frame.getByText("Tell Droid what to change").waitFor();
    await chat.send("Mention it in the README");
    turns += 1;
    await click("Mention the name", "Build")();
    await click("name.mjs", "Allow")();
  });
  await confirmed(editor, "Supervised");
  expect(editor.read("name.mjs")).toContain("world");
  await step(async () => {
    await droid.waitFor("waiting");
    await chat.input.press("Escape");
  });
  await step();
  await step();
  await expect.poll(async () => (await chat.text()).match(/the end of the demo/g)).toHaveLength(2);
}

test("the walkthrough opens the chat, the keys are our own, and the demo runs to its end", async () => {
  const editor = await openEditor(DEMO);
  await takeWalkthrough(editor);
  await takeTour(editor);
  await checkKeys(editor);

  // A window has only what its test gave it, and leaves no process behind.
  expect(editor.droid.log("launched")[0].env.PATH.split(delimiter)).toContain(editor.bin);
  expect(existsSync(join(editor.home, ".factory"))).toBe(false);
  const started = await editor.processes();
  expect(started.length).toBeGreaterThan(0);
  await editor.close();
  expect(started.filter(({ pid }) => isRunning(pid))).toEqual([]);
});
