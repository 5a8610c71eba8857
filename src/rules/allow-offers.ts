import { type Subscription, together } from "../base/events";
import type { ToolCall } from "../session/agent";
import type { Chat } from "../session/chat";
import type { Chats } from "../session/chats";
import type { Item, ToolItem } from "../session/items";
import { entryFor } from "./allow-entry";
import type { CommandRule } from "./command-rules";
import { readConfiguration } from "./configuration";
import { type Machine, thisMachine } from "./folders";

const isAllowedCommand = (item: Item): item is ToolItem =>
  item.kind === "tool" &&
  item.call.action.type === "command" &&
  (item.verdict?.type === "allowed" || item.verdict?.type === "covered");

/** Keeps Always Allow… on the cards of just those commands for which an entry can be offered. */
export class AllowOffers implements Subscription {
  /** The commands whose request showed that they are on a deny list, which may be one that no file has. */
  readonly #denied = new WeakMap<Chat, Set<string>>();
  readonly #machine: Machine;
  readonly #subscription: Subscription;

  constructor(chats: Chats, machine: Machine = thisMachine()) {
    this.#machine = machine;
    this.#subscription = chats.attach((chat) =>
      together(
        chat.watch(["requests"], () => this.#noteDenied(chat)),
        chat.onEvent(({ type }) => ["opened", "answered", "turnEnded"].includes(type) && this.update(chat)),
      ),
    );
  }

  entry(chat: Chat, { action }: ToolCall, rules = this.#rules(chat)): string | undefined {
    return action.type === "command" && this.#denied.get(chat)?.has(action.command)
      ? undefined
      : entryFor(action, rules);
  }

  update(chat: Chat): void {
    const cards = chat.transcript.items.filter(isAllowedCommand);
    const rules = cards.length > 0 ? this.#rules(chat) : [];
    for (const { call, canAlwaysAllow = false } of cards) {
      const offered = this.entry(chat, call, rules) !== undefined;
      if (offered !== canAlwaysAllow) chat.transcript.offerAlwaysAllow(call.id, offered);
    }
  }

  dispose(): void {
    this.#subscription.dispose();
  }

  #rules({ folder }: Chat): readonly CommandRule[] {
    return readConfiguration(folder, this.#machine).rules;
  }

  /** For a deny-listed command Droid offers no way to stop asking, and does not say which of several it is. */
  #noteDenied(chat: Chat): void {
    const { first } = chat.approvals;
    if (!first || first.options.some(({ kind }) => kind === "allow_always")) return;
    const denied = this.#denied.get(chat) ?? new Set();
    for (const { action } of chat.approvals.calls(first)) if (action.type === "command") denied.add(action.command);
    this.#denied.set(chat, denied);
  }
}
