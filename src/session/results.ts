import type { ToolCall } from "./agent";
import type { ToolItem, ToolResult } from "./items";

/** Somewhere other than memory to keep a text. */
export interface Shelf {
  /** Returns a function that reads the text back, or undefined if it could not be kept. */
  put(text: string): (() => string) | undefined;
}

/** How many characters of results a chat keeps in memory. Most chats never get there. */
const IN_MEMORY = 8_000_000;
/** A shorter result takes little more room than the record of where it is. */
export const LONG_RESULT = 500;

export const resultSize = ({ output, images }: ToolResult): number =>
  images?.reduce((size, { data }) => size + data.length, output.length) ?? output.length;

const hasEnded = ({ status }: ToolCall) => status !== "pending" && status !== "running";

/** Holds the results of a chat's calls, which nothing else keeps once a call has ended. */
export class Results {
  shelf: Shelf | undefined;
  #held = 0;

  /** The item that takes the place of `before`. An update without a result leaves the one that the call ended with. */
  update(before: ToolItem, next: ToolItem): ToolItem {
    const { call, verdict, canAlwaysAllow = before.canAlwaysAllow } = next;
    const item: ToolItem = { kind: "tool", call, verdict, canAlwaysAllow, stored: undefined };
    const size = resultSize(call);
    if (size === 0 && hasEnded(before.call) && (before.stored || resultSize(before.call) > LONG_RESULT)) {
      const { output, images } = before.call;
      return { ...item, call: { ...call, output, images }, stored: before.stored };
    }
    if (size <= LONG_RESULT || !hasEnded(call)) return item;
    this.#held += size;
    const stored = this.#held > IN_MEMORY && this.shelf ? shelve(call, this.shelf) : undefined;
    const images = call.images?.map(({ mimeType }) => ({ mimeType, data: "" }));
    return stored ? { ...item, call: { ...call, output: "", images }, stored } : item;
  }
}

function shelve({ output, images }: ToolResult, shelf: Shelf): ToolResult | undefined {
  const readOutput = shelf.put(output);
  const readImages = shelf.put(JSON.stringify(images ?? []));
  return readOutput && readImages && readingBack(readOutput, readImages);
}

/** Apart from `shelve`, so that the getters cannot hold on to the texts in its scope. */
const readingBack = (readOutput: () => string, readImages: () => string): ToolResult => ({
  get output() {
    return readOutput();
  },
  get images() {
    return JSON.parse(readImages()) as ToolResult["images"];
  },
});
