import { resolve } from "node:path";
import { type Subscription, together } from "../base/events";
import { afterDrawing } from "../base/lull";
import { realPathIfThere } from "../base/paths";
import { editedPaths } from "../requests/action";
import type { Chat } from "../session/chat";
import type { Chats } from "../session/chats";
import type { ChatEvent } from "../session/events";
import type { Finding } from "./findings";
import { type Machine, thisMachine } from "./folders";
import { changesBetween, type RuleChange, widening } from "./rule-changes";
import { fileStamps, survey } from "./survey";

/** Droid takes 300 ms to pick up a changed file. The turn has to be stopped before then, whoever wrote it. */
const POLL_MS = 80;
/** Lets a program that has emptied a file write it again. */
const SETTLE_MS = 30;

/** What the person last knew of a chat's rules. */
interface Known {
  readonly folder: string;
  readonly stamps: ReadonlyMap<string, string>;
  readonly findings: readonly Finding[];
}

/** A change of these files that the person made, or was shown and allowed, is under way. */
interface Expected {
  readonly files: readonly string[];
  isOver(): boolean;
}

/** `widened` are those of the changes that widen the rules and that the person had no part in. */
export type ChangeListener = (chat: Chat, changes: readonly RuleChange[], widened: readonly RuleChange[]) => void;

/** Follows Droid's rule files for as long as a chat's Droid, or anything that it started, is at work. */
export class RuleWatch implements Subscription {
  readonly #known = new Map<Chat, Known>();
  readonly #expected = new Set<Expected>();
  readonly #changed: ChangeListener;
  readonly #machine: Machine;
  readonly #subscriptions: Subscription;
  #timer: NodeJS.Timeout | undefined;
  #due: NodeJS.Timeout | undefined;
  #lookedAt = -Infinity;

  constructor(chats: Chats, changed: ChangeListener, machine: Machine = thisMachine()) {
    this.#changed = changed;
    this.#machine = machine;
    this.#subscriptions = chats.attach((chat) =>
      together(
        chat.onEvent((event) => this.#follow(chat, event)),
        { dispose: () => this.#release(chat) },
      ),
    );
  }

  /** A turn is about to begin, with the rules as they are now. */
  begin(chat: Chat, folder: string): void {
    this.#known.set(chat, this.#read(folder));
    this.#poll();
  }

  look(): void {
    clearTimeout(this.#due);
    this.#due = undefined;
    this.#lookedAt = performance.now();
    // Asked first, so that a change which has ended is still expected when it is seen.
    const over = [...this.#expected].filter((expected) => expected.isOver());
    for (const [chat, known] of this.#known) this.#compare(chat, known);
    for (const expected of over) this.#expected.delete(expected);
  }

  expect(files: readonly string[], isOver: () => boolean): void {
    if (this.#known.size === 0) return;
    this.look();
    this.#expected.add({ files, isOver });
  }

  /** What `change` writes is the person's own doing, and is not reported. */
  across<Result>(change: () => Result): Result {
    this.look();
    try {
      return change();
    } finally {
      for (const [chat, { folder }] of this.#known) this.#known.set(chat, this.#read(folder));
    }
  }

  dispose(): void {
    this.#subscriptions.dispose();
    clearTimeout(this.#timer);
    clearTimeout(this.#due);
  }

  #follow(chat: Chat, event: ChatEvent): void {
    if (event.type === "asked" || event.type === "turnEnded") this.look();
    if (event.type === "idle") void this.#rest(chat);
    if (event.type === "ranUnasked" && !["read", "search"].includes(event.call.kind)) {
      // In a burst of calls, one look serves many.
      this.#due ??= setTimeout(() => this.look(), Math.max(0, this.#lookedAt + POLL_MS / 2 - performance.now()));
    }
    if (event.type === "answered" && event.answer === "allowed") {
      const files = editedPaths(event.call.action).map((path) => resolve(chat.folder ?? "", path));
      if (files.length > 0) this.expect(files, () => hasEnded(chat, event.call.id));
    }
  }

  /** What a process that was left running does to the rules is found at the next look, before any prompt. */
  async #rest(chat: Chat): Promise<void> {
    await afterDrawing();
    const left = await chat.connection.findBackground().catch(() => []);
    if (left.length === 0 && !chat.busy) this.#release(chat);
  }

  #release(chat: Chat): void {
    this.look();
    this.#known.delete(chat);
  }

  #poll(): void {
    clearTimeout(this.#timer);
    const working = [...this.#known].filter(([chat]) => chat.busy);
    if (working.length === 0) return;
    const moved = working.some(([, known]) => this.#changedFiles(known).length > 0);
    const next = () => {
      if (moved || this.#expected.size > 0) this.look();
      this.#poll();
    };
    this.#timer = setTimeout(next, moved ? SETTLE_MS : POLL_MS);
  }

  #compare(chat: Chat, known: Known): void {
    const files = this.#changedFiles(known);
    if (files.length === 0) return;
    const now = this.#read(known.folder);
    this.#known.set(chat, now);
    const changes = changesBetween(known.findings, now.findings);
    if (changes.length === 0) return;
    const expected = new Set([...this.#expected].flatMap(({ files }) => files.map(realPathIfThere)));
    const unasked = files.some((file) => !expected.has(realPathIfThere(file)));
    this.#changed(chat, changes, unasked ? widening(changes, now.findings) : []);
  }

  #changedFiles({ folder, stamps }: Known): string[] {
    const now = fileStamps(folder, this.#machine);
    return [...new Set([...stamps.keys(), ...now.keys()])].filter((file) => stamps.get(file) !== now.get(file));
  }

  /** The stamps come first, so that a write during the reading is found by the next look. */
  #read(folder: string): Known {
    return { folder, stamps: fileStamps(folder, this.#machine), findings: survey([folder], this.#machine).findings };
  }
}

function hasEnded({ transcript, busy }: Chat, callId: string): boolean {
  const item = transcript.items.findLast((item) => item.kind === "tool" && item.call.id === callId);
  return !busy || item?.kind !== "tool" || !["pending", "running"].includes(item.call.status);
}
