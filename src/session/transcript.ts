import type { Item, NoticeAction, NoticeItem } from "./items";
import { Results } from "./results";

/** The chat's items in their true order. Items are added and replaced, never moved, so an index identifies one. */
export class Transcript {
  readonly results = new Results();
  /** Counts the changes. */
  revision = 0;
  readonly #items: Item[] = [];
  readonly #changed: () => void;
  /** The index of the item that the next chunk of the same kind continues. */
  #open = -1;
  #openMessage: string | undefined;

  constructor(changed: () => void) {
    this.#changed = () => {
      this.revision++;
      changed();
    };
  }

  get items(): readonly Item[] {
    return this.#items;
  }

  /** Returns the new item's index. */
  add(item: Item): number {
    this.#open = -1;
    this.#items.push(item);
    this.#changed();
    return this.#items.length - 1;
  }

  /** A tool call keeps its result and its offer, unless `item` has its own. */
  replace(index: number, item: Item): void {
    const before = this.#items[index];
    this.#items[index] = before?.kind === "tool" && item.kind === "tool" ? this.results.update(before, item) : item;
    this.#changed();
  }

  /** Puts Always Allow… on the card of the latest call with this id, or takes it off. */
  offerAlwaysAllow(callId: string, canAlwaysAllow: boolean): void {
    const index = this.#items.findLastIndex((item) => item.kind === "tool" && item.call.id === callId);
    const item = this.#items[index];
    if (item?.kind === "tool") this.replace(index, { ...item, canAlwaysAllow });
  }

  /** Adds a notice, unless it would only repeat the last item. */
  notice(severity: NoticeItem["severity"], text: string, extra?: Pick<NoticeItem, "detail" | "actions">): void {
    const notice: NoticeItem = { kind: "notice", severity, text, ...extra };
    const last = this.#items.at(-1);
    if (last?.kind === "notice" && last.text === text) this.replace(this.#items.length - 1, notice);
    else this.add(notice);
  }

  /** Takes the buttons, or only one kind, off earlier notices, once what they offered has happened. */
  retireActions(only?: NoticeAction): void {
    this.#items.forEach((item, index) => {
      if (item.kind !== "notice" || !item.actions?.some((action) => action === (only ?? action))) return;
      const actions = item.actions.filter((action) => only && action !== only);
      this.replace(index, { ...item, actions: actions.length > 0 ? actions : undefined });
    });
  }

  appendText(kind: "text" | "thought", text: string, messageId = this.#openMessage): void {
    if (text === "") return;
    const last = messageId === this.#openMessage ? this.#items[this.#open] : undefined;
    this.#openMessage = messageId;
    if (last?.kind === kind) this.replace(this.#open, { ...last, text: last.text + text });
    else this.#open = this.add({ kind, text });
  }
}
