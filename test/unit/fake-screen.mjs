// The dialogs' logic with a screen, a clock and a person in memory.
import { ModalQueue } from "../../src/dialogs/modal-queue";
import { Presenter } from "../../src/dialogs/presenter";
import { previewCalls } from "../../src/requests/preview";
import { Chat } from "../../src/session/chat";
import { Chats } from "../../src/session/chats";
import { call } from "./memory-droid.mjs";

const OPTIONS = [
  { optionId: "proceed_once", kind: "allow_once" },
  { optionId: "cancel", kind: "reject_once" },
];

/** Lets every promise that can settle do so. */
async function settle() {
  for (let round = 0; round < 80; round++) await Promise.resolve();
}

function manualClock() {
  const timers = new Set();
  let now = 0;
  return {
    now: () => now,
    after(ms, run) {
      const timer = { at: now + ms, run };
      timers.add(timer);
      return { dispose: () => timers.delete(timer) };
    },
    async pass(ms) {
      const end = now + ms;
      for (let next; (next = [...timers].toSorted((a, b) => a.at - b.at).find(({ at }) => at <= end));) {
        timers.delete(next);
        now = next.at;
        next.run();
        await settle();
      }
      now = end;
      await settle();
    },
  };
}

function fakeReview(changed, world) {
  const review = {
    isOpen: false,
    inView: false,
    isEdited: false,
    set(changes) {
      Object.assign(review, changes);
      changed();
    },
    async openBehind({ previews }) {
      await world.take(world.diffMs);
      if (previews[0].files.length > 0) review.set({ isOpen: true, inView: true });
    },
    open: async () => review.set({ isOpen: true, inView: true }),
    close: async () => review.set({ isOpen: false, inView: false }),
    dispose: () => void review.close(),
    applyEdits: () => world.apply(),
    askReason: () => new Promise((resolve) => (review.giveUpReason = resolve)),
  };
  return review;
}

/** `world.disk` maps each file to its text, and `coversMs`, `diffMs` and `focusMs` say how long those steps take. */
export function fakeScreen({ chats: count = 1, create, onDialog } = {}) {
  const clock = manualClock();
  const host = { launch: () => new Promise(() => {}), beforeTurn: async () => [] };
  const chats = new Chats(
    create ?? ((saved) => new Chat(host, { choice: { level: "normal", planning: false }, folder: "/work", ...saved })),
  );
  for (let index = 0; index < count; index++) chats.open({ name: `Chat ${index}` });

  const reviews = new Map();
  const world = {
    chats,
    clock,
    surroundings: { hasTerminal: false, keyboardIsOurs: false, away: false },
    disk: { "a.txt": "one\n" },
    coversMs: 0,
    diffMs: 0,
    focusMs: 0,
    take: (ms) => ms > 0 && new Promise((resolve) => clock.after(ms, resolve)),
    /** The modal that is on the screen. */
    dialog: undefined,
    said: [],
    focusReturns: 0,
    apply() {},
    reviewOf: (approval) => reviews.get(approval),
    buttons: () => world.dialog?.buttons.map(({ title }) => title),
    text: () => `${world.dialog?.message}\n${world.dialog?.detail}`.replaceAll("\u00a0", " "),
    /** Resolves with the request, whose `answers` are what Droid was sent. */
    async request(chat, action) {
      const id = `call-${crypto.randomUUID()}`;
      const request = { chat, id, answers: [] };
      const asked = { call: call(id, action), options: OPTIONS, foreign: false };
      void chat.approvals.request(asked, new AbortController().signal).then((answer) => request.answers.push(answer));
      await settle();
      return request;
    },
    async click(title, afterMs = 600) {
      await clock.pass(afterMs);
      const { buttons, close } = world.dialog;
      const button = buttons.find((each) => each.title === title);
      if (!button) throw new Error(`The dialog has no ${title}.`);
      world.dialog = undefined;
      close(button);
      await settle();
    },
    async act(action) {
      void action();
      await settle();
    },
    surround: (changes) => world.act(() => (Object.assign(world.surroundings, changes), world.presenter.update())),
  };

  const show = (modal) => {
    onDialog?.(modal);
    return new Promise((close) => (world.dialog = { ...modal, close, openedAt: clock.now() }));
  };
  const giveFocusBack = async () => {
    await world.take(world.focusMs);
    if (world.dialog) throw new Error("The focus was taken from a dialog.");
    world.focusReturns++;
  };
  world.modals = new ModalQueue({ show, keepFocus: () => giveFocusBack }, clock);
  world.presenter = new Presenter(chats, world.modals, {
    surroundings: () => world.surroundings,
    preview(chat, approval) {
      const states = Object.entries(world.disk).map(([path, text]) => [path, { label: path, realPath: path, text }]);
      return previewCalls(chat.approvals.calls(approval), "/work", new Map(states.map(withoutFlags)));
    },
    undoCovers: () => world.take(world.coversMs).then(() => true),
    createReview: (_chat, approval, changed) => reviews.set(approval, fakeReview(changed, world)).get(approval),
    say: (message) => world.said.push(message),
  });
  return world;
}

const withoutFlags = ([path, state]) => [path, { ...state, linked: false, unsaved: false }];
