import fc from "fast-check";
import { expect, test } from "vitest";
import { Feed } from "../../src/view/feed";
import { command as commandItem, read } from "../support/items.mjs";
import { newChat as chatWith } from "../support/chat.mjs";

const SCREEN = { width: 700, height: 1000 };

const newChat = () => chatWith({}, { level: "normal", planning: false });
const command = (output, call) => commandItem("ls", output, call);

/** What a webview holds after an update. */
function apply(held, update) {
  if (!update) return held;
  const { from, to } = update.window;
  const all = new Map([...(update.reset ? [] : held.rows), ...update.rows]);
  const rows = [...all].filter(([index, row]) => row && index >= from && index < to);
  return {
    window: update.window,
    rows: new Map(rows),
    state: { ...held?.state, ...update.state },
    draft: update.draft ?? held.draft,
  };
}

test("after any changes and scrolling, the updates add up to the whole, and cover the person's place", () => {
  const step = fc.tuple(
    fc.constantFrom("say", "say", "tools", "reads", "fold", "revise", "scroll", "follow", "draft", "draw"),
    fc.nat(400),
  );
  fc.assert(
    fc.property(fc.array(step, { maxLength: 30, size: "max" }), (steps) => {
      const chat = newChat();
      const { transcript } = chat;
      const feed = new Feed(chat);
      let held = apply(undefined, feed.next([]));
      let place;
      for (const [kind, n] of [...steps, ["draw", 0]]) {
        if (kind === "say") transcript.appendText("text", "Some words.\n\n".repeat(n));
        if (kind === "tools") for (let i = 0; i < n; i++) transcript.add(command(""));
        if (kind === "reads") for (let i = 0; i < n % 9; i++) transcript.add(read(`${i}.ts`));
        if (kind === "fold") feed.viewport.fold(feed.viewport.rows.key(n % 12), n % 5 > 1);
        if (kind === "revise" && transcript.items[n]?.kind === "tool") transcript.replace(n, command(`${n}`));
        if (kind === "scroll" && n < held.window.total) feed.viewport.scrolled((place = { row: n, offset: 0 }));
        if (kind === "follow") feed.viewport.scrolled((place = undefined));
        if (kind === "draft") chat.draft = { text: `${n}`, attachments: [] };
        if (kind === "draw") held = apply(held, feed.next([], n % 2 === 0 ? undefined : SCREEN));
      }
      expect(feed.next([])).toBeUndefined();
      const { total } = held.window;
      const at = place?.row ?? total - 1;
      expect(held.window.from <= at && at < held.window.to).toBe(total > 0);
      expect(held.rows.size).toBeLessThan(350);
      feed.restart();
      expect(held).toEqual(apply(undefined, feed.next([])));
    }),
    { seed: 2, numRuns: 60 },
  );
});

test("an update holds only what changed, and never all of a large output", () => {
  const chat = newChat();
  const feed = new Feed(chat);
  chat.transcript.add(command("a line\n".repeat(3_000_000), { status: "failed" }));
  chat.transcript.appendText("text", "A paragraph.\n\n".repeat(500));
  expect(JSON.stringify(feed.next([])).length).toBeLessThan(20_000);

  chat.transcript.appendText("text", "More");
  void chat.box.own.type("Typed in the webview");
  const { rows, state, draft } = feed.next([]);
  expect([rows.length, state, draft]).toEqual([1, {}, undefined]);
  expect(rows[0][1].source).toMatch(/More$/);
});

test("after a jump only what may be in view is sent, and the rows around it follow", () => {
  const chat = newChat();
  const feed = new Feed(chat);
  for (let i = 0; i < 2000; i++) chat.transcript.add(command(""));
  feed.next([]);
  feed.viewport.reveal(500);
  expect(feed.next([], SCREEN).window).toMatchObject({ from: 487, to: 526 });
  expect(feed.viewport.partial).toBe(true);
  expect(feed.next([]).window).toMatchObject({ from: 400, to: 600 });
});

test("in a flood only the last screenful is sent, and the rows above it follow", () => {
  const chat = newChat();
  const feed = new Feed(chat);
  feed.next([], SCREEN);
  for (let i = 0; i < 2000; i++) chat.transcript.add(command(""));
  const urgent = feed.next([], SCREEN);
  expect([urgent.rows.length, urgent.window.to, feed.viewport.partial]).toEqual([25, 2000, true]);
  expect([feed.next([]).rows.length, feed.viewport.partial]).toEqual([75, false]);
});

test("the draft is not written back over newer keystrokes, and a new page gets it", () => {
  const feed = new Feed(newChat());
  feed.next([]);
  void feed.chat.box.own.type("Half a");
  expect(feed.next([])).toBeUndefined();
  feed.restart();
  expect(feed.next([]).draft).toBe("Half a");
});
