// What a person does in the workbench. Functions that return text read it once: use them with `expect.poll`.
import { setTimeout as sleep } from "node:timers/promises";
import { screenshotPath } from "../checkout.mjs";
import { until } from "../processes.mjs";

// The product ignores a button that lets something happen for half a second after its dialog opens.
const READING_TIME = 650;
const HARMLESS = /^(Review|Later|Reject|Revise|Keep|Cancel|Don't)/;

const action = (name) => `workbench.action.${name}`;
const inTurn = (key, ...commands) => ({ key, command: "runCommands", args: { commands } });
export const KEYS = [
  // The palette would first list every command, only for a test to replace that list.
  { key: "f1", command: action("quickOpen"), args: "?" },
  inTurn("f6", ...["files.saveFiles", "closeAllEditors", "terminal.killAll", "closePanel"].map(action)),
  inTurn("f7", action("closeSidebar"), "droid.closeChat", "notifications.clearAll"),
];

const exactly = (text) => new RegExp(`^\\s*${text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&")}\\s*$`);
const matching = (text) => ({ hasText: typeof text === "string" ? exactly(text) : text });
const texts = async (locator) => (await locator.allInnerTexts()).map((text) => text.replaceAll("\u00a0", " ").trim());

/** Repeats an attempt that a busy window may drop, such as a key pressed while the focus moves. */
async function retry(attempt) {
  for (const end = Date.now() + 30_000; ;) {
    try {
      return await attempt({ timeout: 1500 });
    } catch (error) {
      if (Date.now() > end || error.name !== "TimeoutError") throw error;
    }
  }
}

function quickPick(page) {
  const widget = page.locator(".quick-input-widget:visible");
  const input = widget.locator(".quick-input-box input");
  const rows = widget.locator(".quick-input-list .monaco-list-row");
  const row = (label) => rows.filter({ has: page.locator(".label-name", matching(label)) }).first();
  return {
    widget,
    input,
    row,
    // A row's detail line is a second label.
    labels: () => rows.evaluateAll((all) => all.map((row) => row.querySelector(".label-name").textContent.trim())),
    rows: () => texts(rows),
    pick: (label) => row(label).click(),
    /** Answers an input box. */
    async enter(text) {
      await input.fill(text);
      await input.press("Enter");
    },
  };
}

function modalDialog(page) {
  const box = page.locator(".monaco-dialog-box");
  const buttons = box.locator(".dialog-buttons .monaco-button");
  const button = (label) => buttons.filter(matching(label));
  return {
    box,
    button,
    isOpen: () => box.isVisible(),
    /** These three wait for a dialog. */
    text: () => box.locator(".dialog-message-container").innerText(),
    detail: () => box.locator(".dialog-message-detail").textContent(),
    buttons: () => box.waitFor().then(() => texts(buttons)),
    /** Clicks as someone who has read the dialog, and waits for it to close. `button(label).click()` is instant. */
    async click(label) {
      const target = await button(label).elementHandle();
      if (!HARMLESS.test(label)) await sleep(READING_TIME);
      await target.click();
      await target.waitForElementState("hidden");
    },
  };
}

const messageBox = (frame) => frame.getByRole("textbox", { name: "Message Droid" });

function chatPage(frame) {
  const input = messageBox(frame);
  return {
    frame,
    input,
    log: frame.getByRole("log"),
    button: (name) => frame.getByRole("button", { name, exact: true }),
    /** The turn's own Stop button. Each background process has one too. */
    stop: frame.getByTitle("Stop", { exact: true }),
    text: () => frame.locator("body").innerText(),
    async send(text) {
      await input.fill(text);
      await input.press("Enter");
    },
  };
}

function holdsCentre(area, { x, y, width, height }) {
  const [across, down] = [x + width / 2 - area.x, y + height / 2 - area.y];
  return across > 0 && across < area.width && down > 0 && down < area.height;
}

export function workbench(page) {
  const picker = quickPick(page);
  const dialog = modalDialog(page);
  const statusItems = page.locator(".statusbar-item:visible");
  const chatRows = page.locator(".part.sidebar").getByRole("treeitem");
  const toasts = page.locator(".notification-toast");

  async function choose(query, label) {
    await retry(async (briefly) => {
      if (!(await picker.widget.isVisible())) await page.keyboard.press("F1");
      // The list is made again only when the text changes.
      if ((await picker.input.inputValue(briefly)) === query) await picker.input.fill(">", briefly);
      await picker.input.fill(query, briefly);
      await picker.row(label).waitFor(briefly);
    });
    await picker.pick(label);
  }

  /** The frames that pass `test`. A frame can be replaced while it is searched. */
  async function webviews(test) {
    const frames = page.frames().filter((frame) => frame.parentFrame()?.parentFrame());
    const passed = await Promise.all(frames.map((frame) => test(frame).catch(() => false)));
    return frames.filter((_, index) => passed[index]);
  }

  /** Resolves to the frame of the webview in which `find(frame)` matches something. */
  const webview = (find) =>
    until(async () => (await webviews((frame) => find(frame).count()))[0], "No webview showed what the test looks for");

  /** Resolves to the chat that `select` picks from those in view, each given as `{ frame, box, hasFocus }`. */
  async function findChat(select) {
    async function describe(frame) {
      const element = await frame.parentFrame().frameElement();
      const hasFocus = await frame.evaluate(() => document.hasFocus());
      return (await element.isVisible()) ? { frame, box: await element.boundingBox(), hasFocus } : [];
    }
    async function find() {
      const frames = await webviews((frame) => messageBox(frame).count());
      return select((await Promise.all(frames.map((frame) => describe(frame).catch(() => [])))).flat());
    }
    return chatPage((await until(find, "The chat did not show")).frame);
  }

  /** Runs a command by its title in the palette. One that the editor may ignore is run until `result` shows. */
  const command = (title, result) =>
    retry(async (briefly) => {
      await choose(`>${title}`, title);
      await result?.waitFor(briefly);
    });

  return {
    picker,
    dialog,
    command,
    webview,
    async openFile(name) {
      const label = name.split("/").at(-1);
      await choose(name, label);
      await page.locator(`.monaco-editor.focused[data-uri$="${encodeURIComponent(label)}"]`).waitFor();
    },
    /** A locator for the status-bar item whose text contains a string or matches a pattern. */
    statusItem: (hasText) => statusItems.filter({ hasText }).first(),
    statusTexts: () => texts(statusItems),
    /** The text of the Permissions item, such as "Droid: Supervised". */
    status: async () => (await texts(statusItems)).find((text) => text.startsWith("Droid:")),
    notification: (hasText) => toasts.filter({ hasText }).first(),
    notifications: () => texts(toasts.locator(".notification-list-item-message")),
    tabs: () => texts(page.locator(".tab .label-name")),
    /** Runs Open Chat, and resolves to the chat that it shows. */
    async openChat() {
      await command("Droid: Open Chat");
      return findChat((chats) => (chats.length === 1 ? chats[0] : chats.find(({ hasFocus }) => hasFocus)));
    },
    /** The chat in view in the "sidebar", or in the editor group of this number, counted from 1. */
    chatIn(place) {
      const part =
        place === "sidebar" ? page.locator(".part.sidebar") : page.locator(".editor-group-container").nth(place - 1);
      return findChat(async (chats) => {
        const area = await part.boundingBox();
        return chats.find(({ box }) => area && box && holdsCentre(area, box));
      });
    },
    /** A locator for the rows of the sidebar's list of chats. */
    chatRows,
    /** Closes every editor, terminal, chat and notification. */
    async putAway() {
      const press = (key) => page.locator(".part.statusbar").press(key);
      async function closes(sign) {
        await until(async () => {
          if (await dialog.isOpen()) await dialog.click("Close Chat");
          return sign();
        }, "The chat did not close");
      }
      await press("F6");
      await page.locator(".tab").first().waitFor({ state: "detached" });
      for (let open = await chatRows.count(); open > 1; open--) {
        await command("Droid: Close Chat");
        await closes(async () => (await chatRows.count()) < open);
      }
      // The last one goes with the sidebar, so the chat in its place starts no Droid.
      await press("F7");
      await closes(() => statusItems.locator(".codicon-circle-large-outline").count());
    },
    /** Opens a terminal, and resolves once its shell has prompted. It has the keyboard. */
    async openTerminal() {
      await command("Terminal: Create New Terminal");
      const screen = page.locator(".terminal-wrapper.active .xterm");
      const text = async () => (await texts(screen.locator(".xterm-rows"))).join("\n");
      await until(text, "The terminal did not prompt");
      return {
        text,
        focus: () => screen.click(),
        async run(line) {
          await screen.click();
          await page.keyboard.type(`${line}\n`);
        },
      };
    },
    /** Saves test/.output/NAME.png and resolves to its path. */
    async screenshot(name) {
      const path = screenshotPath(name);
      await page.screenshot({ path });
      return path;
    },
  };
}
