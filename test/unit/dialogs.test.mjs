import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { fakeScreen } from "./fake-screen.mjs";
import { call, memoryChat } from "./memory-droid.mjs";

const EDIT = { type: "edit", files: [{ type: "write", path: "a.txt", newText: "two\n" }] };
/** Its dialog has to wait until it is known whether undo covers it. */
const LONG_EDIT = { type: "edit", files: [{ type: "write", path: "a.txt", newText: "two\n".repeat(20) }] };
const command = (command) => ({ type: "command", command });

/** One chat with one request. */
async function asked(action, options) {
  const world = fakeScreen(options);
  const [chat] = world.chats.all;
  const request = await world.request(chat, action);
  const [pending] = world.presenter.line;
  return { world, chat, request, pending, review: world.reviewOf(pending.approval) };
}

/** A plan that awaits its answer, from a Droid in memory. */
async function planned(options, prepare) {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const memory = memoryChat(options);
  const world = fakeScreen({ create: () => memory.chat });
  void memory.chat.connection.start();
  await memory.settle();
  prepare(memory);
  await memory.settle();
  const request = memory.droid.request(true);
  request.options = request.options.filter(({ optionId }) => !options.without?.includes(optionId));
  await memory.flush();
  await world.clock.pass(0);
  return { world, memory, request, permissions: memory.chat.permissions };
}
const intoPlan = ({ chat }) => chat.permissions.plan();

test("in no platform's order is Allow or Build the default, the second button, or one Tab or arrow from the default", async () => {
  const { world: request } = await asked();
  const { world: plan } = await asked({ type: "plan", plan: "A plan" });
  expect(request.buttons()).toEqual(["Review", "Reject with Reason…", "Allow", "Later", "Reject"]);
  expect(plan.buttons()).toEqual(["Review", "Revise…", "Build", "Later", "Keep Planning"]);

  for (const { dialog } of [request, plan]) {
    const close = dialog.buttons.find(({ isCloseAffordance }) => isCloseAffordance);
    const [first, ...rest] = dialog.buttons.filter((button) => button !== close);
    const orders = {
      windows: [first, ...rest, close],
      linuxAndMac: [first, close, ...rest].toReversed(),
      nativeMac: [first, close, ...rest],
    };
    for (const order of Object.values(orders)) {
      const at = order.indexOf(first);
      const inReach = [first, rest[0], order.at(at - 1), order[(at + 1) % order.length]];
      expect(inReach.map(({ title }) => title).join()).not.toMatch(/Allow|Build/);
    }
  }
});

test("a dialog waits for five seconds without a key, however long that takes, or for a message to be sent", async () => {
  const world = fakeScreen();
  const [chat] = world.chats.all;
  world.modals.keyPressed();
  await world.request(chat);
  for (let key = 0; key < 100; key++) {
    await world.clock.pass(4999);
    world.modals.keyPressed();
  }
  expect([world.dialog, world.presenter.held.length]).toEqual([undefined, 1]);
  await world.clock.pass(5000);
  expect([world.buttons()[0], world.presenter.held]).toEqual(["Review", []]);
  await world.click("Reject");

  world.modals.keyPressed();
  await world.request(chat);
  await world.act(() => world.modals.typing.stop());
  expect(world.dialog).toBeDefined();
});

test("a dialog waits for as long as an input box of ours is open", async () => {
  const world = fakeScreen();
  let closeBox;
  void world.modals.typing.during(new Promise((resolve) => (closeBox = resolve)));
  await world.request(world.chats.all[0]);
  await world.clock.pass(60_000);
  expect(world.dialog).toBeUndefined();
  await world.act(closeBox);
  expect(world.dialog).toBeDefined();
});

test.each([
  ["the keyboard comes to a chat", (world) => world.surround({ keyboardIsOurs: true })],
  ["the person is away", (world) => world.surround({ away: true })],
  ["the terminal closes", (world) => world.surround({ hasTerminal: false })],
  ["it is called for", (world) => world.act(() => world.presenter.call())],
])("beside a terminal, a dialog waits until %s", async (_, release) => {
  const world = fakeScreen();
  await world.surround({ hasTerminal: true });
  await world.request(world.chats.all[0]);
  await world.clock.pass(3_600_000);
  expect([world.dialog, world.presenter.held.length]).toEqual([undefined, 1]);
  await release(world);
  expect(world.dialog).toBeDefined();
});

test("Later closes the diff, gives the focus back and leaves the request open until it is called for", async () => {
  const { world, request, review } = await asked(EDIT);
  expect(review.isOpen).toBe(true);
  await world.click("Later");
  await world.clock.pass(3_600_000);
  expect([world.dialog, request.answers, review.isOpen, world.focusReturns]).toEqual([undefined, [], false, 1]);
  await world.act(() => world.presenter.call());
  await world.click("Allow");
  expect([request.answers, review.isOpen, world.focusReturns]).toEqual([["proceed_once"], false, 2]);
  expect(world.presenter.call()).toBe(false);
});

test("a diff of several files, which takes the focus, opens before its dialog, and goes again if the person types", async () => {
  const diffWasOpen = [];
  const world = fakeScreen({ onDialog: () => diffWasOpen.push(world.reviewOf(chat.approvals.first).isOpen) });
  const [chat] = world.chats.all;
  await world.request(chat, EDIT);
  await world.click("Reject");

  world.diffMs = 200;
  await world.request(chat, { ...EDIT, files: [...EDIT.files, { type: "delete", path: "b.txt" }] });
  world.modals.keyPressed();
  await world.clock.pass(200);
  expect([world.dialog, world.reviewOf(chat.approvals.first).isOpen, world.focusReturns]).toEqual([
    undefined,
    false,
    2,
  ]);
  await world.clock.pass(5000);
  expect(diffWasOpen).toEqual([false, true]);
});

test("a chat's requests come in order, and neither Later nor Review holds up another chat", async () => {
  const world = fakeScreen({ chats: 3 });
  const [a, b, c] = world.chats.all;
  c.folder = "/elsewhere/other";
  for (const [chat, text] of [
    [a, "a1"],
    [a, "a2"],
    [b, "b1"],
    [c, "c1"],
  ])
    await world.request(chat, command(text));

  const seen = [];
  const click = async (title) => {
    seen.push(world.text().split("\n", 2).join(" |").replace(/ +/g, " ").replace("Droid wants to run a command ", ""));
    await world.click(title);
  };
  for (const title of ["Later", "Review", "Allow"]) await click(title);
  for (const title of ["Later", "Later", "Reject"]) {
    await world.act(() => world.presenter.call());
    await click(title);
  }
  await click("Allow");
  expect(seen).toEqual([
    "— “Chat 0” in work | a1",
    "— “Chat 1” in work | b1",
    "— “Chat 2” in other | c1",
    "(1 of 2 requests) — “Chat 0” in work | a1",
    "— “Chat 1” in work | b1",
    "(1 of 2 requests) — “Chat 0” in work | a1",
    "— “Chat 0” in work | a2",
  ]);
});

test("answers are on offer only while Review is in view, and closing it acts as Later", async () => {
  const { world, chat, request, pending, review } = await asked(EDIT);
  const offered = () => chat.approvals.offered(pending.approval);
  expect(offered()).toEqual([]);
  await world.click("Review");
  expect(offered()).toEqual(["allow", "reject", "reason"]);
  review.set({ inView: false });
  expect(offered()).toEqual([]);
  review.set({ inView: true });
  expect(offered()).toContain("allow");
  await review.close();
  await pending.answer("allow");
  await world.clock.pass(60_000);
  expect([offered(), request.answers, world.dialog]).toEqual([[], [], undefined]);
});

test("a request that has changed since it was shown is asked again", async () => {
  const edit = await asked(EDIT);
  edit.world.disk["a.txt"] = "mine\n";
  await edit.world.click("Allow");
  expect([edit.request.answers, edit.world.text()]).toEqual([[], expect.stringMatching(/changed after[^]*- mine/)]);

  const { world, chat, request } = await asked(command("first"));
  vi.spyOn(chat.approvals, "calls").mockImplementation(({ call: own }) => [own, call("late", command("late"))]);
  await world.click("Allow");
  expect([request.answers, world.text()]).toEqual([[], expect.stringMatching(/changed after[^]*late/)]);
  await world.click("Allow");
  expect(request.answers).toEqual(["proceed_once"]);
});

test("an edited proposal can only be applied: that rejects the call and tells Droid, if the file is as shown", async () => {
  const { world, chat, request, pending, review } = await asked(EDIT);
  const writes = [];
  await world.click("Review");
  review.set({ isEdited: true });
  expect(pending.offered).toEqual(["apply", "reject", "reason"]);

  world.apply = () => writes.push(world.disk["a.txt"]);
  world.disk["a.txt"] = "changed\n";
  await world.act(() => pending.answer("apply"));
  expect([writes, world.buttons().includes("Allow")]).toEqual([[], false]);
  await world.click("Review");

  const { apply } = world;
  world.apply = () => {
    throw new Error("The disk is full.");
  };
  await pending.answer("apply");
  expect([request.answers, world.said]).toEqual([[], ["Your version could not be written. The disk is full."]]);

  world.apply = apply;
  await world.act(() => pending.answer("apply"));
  expect([writes, request.answers]).toEqual([["changed\n"], ["cancel"]]);
  expect(chat.transcript.items[0].verdict).toEqual({ type: "ownVersion" });
  expect(chat.queue.messages).toMatchObject([
    { held: false, text: expect.stringContaining("my own version of a.txt") },
  ]);
});

test("a click on a dialog whose request is over only says so", async () => {
  const { world, chat, request } = await asked();
  await world.act(() => chat.stop());
  await world.click("Allow");
  expect([request.answers, world.said]).toEqual([[undefined], [expect.stringContaining("no longer open")]]);
});

test("a request that cannot be shown is rejected, with the cause", async () => {
  const world = fakeScreen();
  const [chat] = world.chats.all;
  world.disk = null;
  const request = await world.request(chat, EDIT);
  expect([request.answers, chat.transcript.items.at(-1).text]).toEqual([
    ["cancel"],
    expect.stringContaining("could not be shown"),
  ]);
});

test.each([
  [{ level: "normal" }, "Supervised.", "proceed_once", "normal"],
  [{ level: "auto-high" }, "Full access.", "proceed_auto_run_high", "auto-high"],
  ...["missing", "error", "clamp"].map((style) => [
    { level: "auto-high", cap: { level: "auto-low", style } },
    "Auto-accept edits.",
    "proceed_auto_run_low",
    "auto-low",
  ]),
  [
    { level: "auto-medium", without: ["proceed_auto_run_low", "proceed_auto_run_medium"] },
    "Supervised, and moves up to Auto only if",
    "proceed_once",
    "auto-medium",
  ],
])("with %j, the plan's dialog names the level that Build reaches", async (options, name, optionId, mode) => {
  const { world, memory, request } = await planned(options, intoPlan);
  expect(world.text().split("Build continues at ")[1]).toContain(name);
  await world.click("Build");
  await memory.settle();
  expect([request.answers, memory.droid.mode, memory.droid.cancels]).toEqual([[optionId], mode, 0]);
});

test("Build at… makes its level the chosen one in the same answer", async () => {
  const { world, memory, request, permissions } = await planned({ level: "normal" }, intoPlan);
  await world.click("Review");
  await world.presenter.line[0].answer("allow", "auto-medium");
  await memory.settle();
  expect([request.answers, memory.droid.mode]).toEqual([["proceed_auto_run_medium"], "auto-medium"]);
  expect(permissions.choice).toEqual({ level: "auto-medium", planning: false });
});

test("Keep Planning makes Plan the choice, even if Droid entered it by itself", async () => {
  const { world, memory } = await planned({ level: "auto-high" }, ({ droid }) => droid.move("spec"));
  await world.click("Keep Planning");
  expect(memory.chat.save().choice).toEqual({ level: "auto-high", planning: true });
});

const step = (name, weight, ...values) => ({ weight, arbitrary: fc.tuple(fc.constant(name), ...values) });
const chatNumber = fc.nat(2);
const steps = fc.array(
  fc.oneof(
    step("request", 6, chatNumber, fc.boolean()),
    step(
      "click",
      10,
      fc.constantFrom("Review", "Review", "Reject with Reason…", "Allow", "Allow", "Later", "Reject"),
      fc.constantFrom(0, 400, 600, 600),
    ),
    step("key", 3),
    step("send", 1),
    step("wait", 4, fc.constantFrom(30, 1000, 4999, 6000)),
    step("surround", 2, fc.record({ hasTerminal: fc.boolean(), keyboardIsOurs: fc.boolean(), away: fc.boolean() })),
    step("call", 3, fc.option(chatNumber)),
    step("answer", 4, fc.nat(2), fc.constantFrom("allow", "allow", "apply", "reject")),
    step(
      "review",
      2,
      fc.nat(2),
      fc.constantFrom({ inView: false }, { isOpen: false, inView: false }, { isEdited: true }),
    ),
    step("changeFile", 1),
    step("confirm", 1),
    step("stop", 1, chatNumber),
  ),
  { minLength: 20, maxLength: 60, size: "max" },
);

test("however keys, requests, clicks and Stop interleave in three chats, no dialog takes a key and only a deliberate Allow allows", async () => {
  const reached = { byItself: 0, called: 0, allowed: 0, fromReview: 0, tooSoon: 0 };
  const property = fc.asyncProperty(fc.constantFrom(0, 0, 50), steps, async (coversMs, script) => {
    const violations = [];
    const requests = [];
    const deliberate = new Set();
    /** The chats whose dialog the person has asked for, or has just clicked in. */
    const expected = new Set();
    let lastKey = -Infinity;
    const chatOf = ({ message }) => world.chats.all[/Chat (\d)/.exec(message)?.[1]];

    const world = fakeScreen({
      chats: 3,
      onDialog(modal) {
        if (world.dialog) violations.push("two dialogs at once");
        const chat = chatOf(modal);
        if (!chat) return;
        const { hasTerminal, keyboardIsOurs, away } = world.surroundings;
        const safe = world.clock.now() - lastKey >= 5000 && (!hasTerminal || keyboardIsOurs || away);
        if (!safe && !expected.has(chat)) violations.push("a dialog opened by itself on a keystroke");
        reached[expected.delete(chat) ? "called" : "byItself"]++;
        modal.callId = chat.approvals.first.call.id;
      },
    });
    world.coversMs = coversMs;
    const { chats, presenter, modals, clock } = world;
    const nth = (index) => presenter.line[index % presenter.line.length];

    const actions = {
      request: async (chat, isEdit) =>
        requests.push(await world.request(chats.all[chat], isEdit ? LONG_EDIT : undefined)),
      async click(title, afterMs) {
        const { dialog } = world;
        if (!dialog) return;
        if (!chatOf(dialog)) return world.click("Undo", afterMs);
        if (!world.buttons().includes(title)) return;
        await clock.pass(afterMs);
        lastKey = -Infinity;
        if (title === "Allow") {
          expected.add(chatOf(dialog));
          if (clock.now() - dialog.openedAt > 500) deliberate.add(dialog.callId);
          else reached.tooSoon++;
        }
        await world.click(title, 0);
      },
      key() {
        if (world.dialog) return;
        lastKey = clock.now();
        modals.keyPressed();
      },
      send: () => world.act(() => ((lastKey = -Infinity), modals.typing.stop())),
      wait: clock.pass,
      surround: world.surround,
      async call(index) {
        const chat = index === null ? undefined : chats.all[index];
        for (const each of chat ? [chat] : chats.all) expected.add(each);
        await world.act(() => presenter.call(chat));
      },
      async answer(index, answer) {
        const pending = nth(index);
        if (!pending || world.dialog) return;
        const review = world.reviewOf(pending.approval);
        if (answer === "allow" && review.inView && !review.isEdited) deliberate.add(pending.approval.call.id);
        if (pending.offered.includes(answer)) {
          reached.fromReview++;
          expected.add(pending.chat);
        }
        await world.act(() => pending.answer(answer));
        await clock.pass(coversMs);
      },
      review: (index, change) => world.dialog ?? world.act(() => world.reviewOf(nth(index)?.approval)?.set(change)),
      changeFile: () => (world.disk["a.txt"] += "x\n"),
      confirm: () => world.act(() => modals.confirm("Undo?", "", "Undo")),
      stop: (chat) => world.act(() => chats.all[chat].stop()),
    };
    // An answer counts as having stopped typing.
    chats.onEvent((_, { type, answer }) => type === "answered" && answer !== "cancelled" && (lastKey = -Infinity));
    for (const [name, ...values] of script) await actions[name](...values);

    // Whatever was set aside, calling for dialogs and rejecting them reaches every request.
    for (let round = 0; round < 200 && (world.dialog || presenter.line.length > 0); round++) {
      await actions.call(null);
      await clock.pass(1000);
      await actions.click("Reject", 600);
    }
    expect(violations).toEqual([]);
    for (const { id, answers } of requests) {
      expect(answers).toHaveLength(1);
      if (answers[0] !== "proceed_once") continue;
      expect(deliberate).toContain(id);
      reached.allowed++;
    }
  });
  await fc.assert(property, { seed: 20270106, numRuns: 120 });
  for (const [what, count] of Object.entries(reached)) expect(count, what).toBeGreaterThan(10);
});
