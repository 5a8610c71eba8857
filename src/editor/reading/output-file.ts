import { randomUUID } from "node:crypto";
import { closeSync, mkdirSync, openSync, readSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Shelf } from "../../session/results";

const COLLECT_BYTES = 48 * 2 ** 20;

/** Left to itself, V8 lets the copies of what was put away grow to hundreds of megabytes before it frees them. */
async function collectGarbage(): Promise<void> {
  const session = new (await import("node:inspector/promises")).Session();
  session.connect();
  await session.post("HeapProfiler.collectGarbage").finally(() => session.disconnect());
}

/** Holds a chat's tool output in a file. The file has no name once it is open, so not even a crash leaves it behind. */
export class OutputFile implements Shelf {
  readonly #folder: string;
  #descriptor: number | undefined;
  #size = 0;
  #writable = true;

  constructor(folder: string) {
    this.#folder = folder;
  }

  put(text: string): (() => string) | undefined {
    if (!this.#writable) return undefined;
    const start = this.#size;
    const length = Buffer.byteLength(text);
    try {
      writeFileSync((this.#descriptor ??= this.#create()), text);
    } catch {
      // The disk may be full. The output then stays in memory, where nothing is lost.
      this.#writable = false;
      return undefined;
    }
    this.#size += length;
    if (Math.floor(this.#size / COLLECT_BYTES) > Math.floor(start / COLLECT_BYTES)) collectGarbage().catch(() => {});
    return this.#reader(start, length);
  }

  dispose(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
    this.#writable = false;
  }

  #create(): number {
    mkdirSync(this.#folder, { recursive: true });
    const path = join(this.#folder, `output-${randomUUID()}`);
    const descriptor = openSync(path, "wx+", 0o600);
    unlinkSync(path);
    return descriptor;
  }

  #reader(start: number, length: number): () => string {
    return () => {
      if (this.#descriptor === undefined) return "This output is no longer available, as its chat was closed.";
      const bytes = Buffer.allocUnsafe(length);
      return bytes.toString("utf8", 0, readSync(this.#descriptor, bytes, 0, length, start));
    };
  }
}
