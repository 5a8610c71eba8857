import { chmodSync, copyFileSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { shellQuote } from "../support/confinement.mjs";
import { openEditor } from "../support/editor.mjs";
import { writeFiles } from "../support/scratch.mjs";
import { confirmed, permissionsItem } from "./flows.mjs";

const hasSign = (editor, icon) => permissionsItem(editor).locator(`.codicon-${icon}`).waitFor();
const signIns = (droid) =>
  droid
    .log("received")
    .map(({ method }) => method)
    .filter((method) => /new|auth|logout/.test(method));

test.skipIf(process.platform === "win32")(
  "from no Droid to a working one, through each sign-in and each fault",
  async () => {
    const key = "secret-for-the-stand-in";
    const editor = await openEditor({
      folder: "mon projet é 日本",
      droid: { signIn: "stale", badKeys: [key], before: { authenticate: [{ wait: "browser" }] } },
      settings: { "droid.path": "" },
      prepare({ droid, workspace, home, storage }) {
        copyFileSync(droid.path, join(workspace, basename(droid.path)));
        // Like one from npm, this Droid needs a runtime that lies beside it, off PATH.
        const runtime = `#!/bin/sh\nshift\n[ $# = 0 ] || exec ${shellQuote(droid.path)} "$@"\necho Asking; read answer\n`;
        writeFiles(home, { "tools/droid": "#!/usr/bin/env its-runtime\n", "tools/its-runtime": runtime });
        for (const name of ["droid", "its-runtime"]) chmodSync(join(home, "tools", name), 0o755);
        writeFiles(storage, { "approval-log": "a file in the folder's place" });
      },
    });
    const { droid, picker, page } = editor;
    const chat = await editor.openChat();
    const press = (name) => chat.button(name).last().click();

    // A missing Droid is explained, is never taken from the workspace, and can be located.
    await expect.poll(chat.text).toContain("Droid was not found");
    await chat.button("How to Install").waitFor();
    expect(droid.log("launched")).toEqual([]);
    await press("Locate Droid…");
    await picker.pick("tools");
    await picker.pick("droid");
    expect(await droid.waitFor("launched")).toMatchObject({
      argv: ["exec", "--output-format", "acp"],
      cwd: editor.workspace,
      env: { FACTORY_DROID_AUTO_UPDATE_ENABLED: "false", DROID_DISABLE_AUTO_UPDATE: "true" },
    });

    // One sign-in shows its code, logs stale credentials out first, and sends what waits in every chat.
    await chat.send("First");
    await droid.waitFor("launched", 2);
    await hasSign(editor, "error");
    await editor.command("Droid: New Chat");
    await droid.waitFor("launched", 3);
    await chat.button("Sign In").waitFor();
    await chat.send("Second");
    await droid.waitFor("launched", 4);
    await hasSign(editor, "error");
    await press("Sign In");
    await picker.pick("Sign in with the browser");
    await editor.notification(/Your code is [0-9A-F]{4}-[0-9A-F]{4}/).waitFor();
    await droid.waitFor("waiting");
    expect(signIns(droid).slice(-4)).toEqual(["session/new", "logout", "session/new", "authenticate"]);
    droid.release("browser");
    await expect.poll(droid.prompts).toHaveLength(2);
    expect(new Set(droid.prompts())).toEqual(new Set(["First", "Second"]));

    // When Droid rises by itself the turn is stopped, the level is put back, and the person is told.
    await expect.poll(chat.text).toContain("You said: Second");
    await chat.send(droid.script([{ mode: "auto-high" }, { wait: "never" }]));
    await expect.poll(chat.text).toContain("The turn was stopped");
    await confirmed(editor, "Supervised");
    // The editor shows only three toasts at a time. A log that cannot be written has said so once.
    await page.locator("#status\\.notifications").click();
    const told = (text) => page.locator(".notifications-center").getByText(text);
    await told("Droid moved to Full access by itself").waitFor();
    expect(await told("cannot write its approval log").count()).toBe(1);
    await page.keyboard.press("Escape");
    const methods = droid.log("received").map(({ method }) => method);
    expect(methods.slice(-3)).toEqual(["session/prompt", "session/cancel", "session/set_mode"]);

    // A crash shows its status and stderr. Without a confirmed level, no prompt goes after the restart.
    await chat.send(droid.script([{ say: "Working" }, { stderr: "panic: out of cheese\n" }, { exit: 3 }]));
    await expect.poll(chat.text).toMatch(/Droid exited with code 3\.\s+panic: out of cheese/);
    const held = [{ wait: "mode" }];
    droid.configure({ setModeReport: "never", optionReport: "never", before: { "session/set_mode": held } });
    await press("Restart");
    await chat.send("Keep me");
    await hasSign(editor, "loading");
    droid.release("mode");
    await expect.poll(chat.text).toContain("Your message was not sent. Droid did not confirm Supervised.");
    await hasSign(editor, "error");
    expect(droid.prompts()).not.toContain("Keep me");
    droid.configure({ setModeReport: "after", before: { launch: [{ stderr: `using ${key}\n` }] } });
    await press("Try Again");
    await expect.poll(chat.text).toContain("You said: Keep me");
    expect((await chat.text()).match(/You said: Second/g)).toHaveLength(1);
    expect(new Set(droid.received("session/prompt").map(({ sessionId }) => sessionId)).size).toBe(2);

    // An API key goes to this chat's Droid and into no log, and a bad one leads back to Sign In.
    const before = droid.running();
    await editor.command("Droid: Sign In");
    await picker.pick("Use an API key");
    await picker.widget.getByText("Paste a Factory API key").waitFor();
    await picker.enter(` ${key} `);
    await editor.notification("The key is saved.").waitFor();
    expect(droid.log("launched").at(-1).env.FACTORY_API_KEY).toBe(key);
    expect(droid.running().filter((pid) => before.includes(pid))).toHaveLength(1);
    await chat.send("Third");
    await expect.poll(chat.text).toMatch(/401 Unauthorized.*Sign in to continue/);
    await hasSign(editor, "error");

    // A sign-in from a terminal takes the key away, and the message goes.
    droid.configure({ before: {} });
    await press("Sign In");
    await picker.pick("Sign in from a terminal");
    await page.locator(".xterm-rows", { hasText: "Asking" }).waitFor();
    await page.locator(".xterm-helper-textarea").press("Enter");
    await expect.poll(chat.text).toContain("You said: Third");
    await confirmed(editor, "Supervised");

    await editor.command("Droid: Show Log");
    await page.locator(".panel .view-lines").getByText("Connected").first().waitFor();
    const stored = readdirSync(editor.profile, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && /\.(log|jsonl?)$/.test(entry.name))
      .map(({ parentPath, name }) => readFileSync(join(parentPath, name), "utf8"));
    expect([key, "using [API key]"].map((text) => stored.some((file) => file.includes(text)))).toEqual([false, true]);
    await editor.command("Droid: Show Approval Log");
    await editor.webview((frame) => frame.getByText("The log cannot be read"));
  },
);

test("Droid starts only in a trusted folder, which the person picks from several", async () => {
  const settings = { "security.workspace.trust.enabled": true };
  const editor = await openEditor({ settings, folders: { api: {}, web: {} } });
  const { droid, page } = editor;
  const chat = await editor.openChat();
  await chat.send("Hello");
  await editor.command("Droid: Restart");
  await expect.poll(chat.text).toContain("Droid does not start in an untrusted workspace.");
  expect(droid.log("launched")).toEqual([]);

  await chat.button("Manage Workspace Trust").last().click();
  await page
    .locator(".workspace-trust-editor")
    .getByRole("button", { name: /^Trust/ })
    .first()
    .click();
  await expect.poll(editor.picker.labels).toEqual(["api", "web"]);
  await editor.picker.pick("web");
  await confirmed(editor, "Supervised");
  expect(droid.received("session/new")).toMatchObject([{ cwd: editor.roots[1] }]);

  await Promise.all([page.waitForEvent("load"), editor.command("Workspaces: Close Workspace")]);
  const empty = await editor.openChat();
  await expect.poll(empty.text).toContain("Droid works in a folder. Open one to start.");
  await empty.button("Open Folder…").waitFor();
  expect(droid.log("launched")).toHaveLength(1);
});
