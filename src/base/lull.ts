import { setTimeout as sleep } from "node:timers/promises";

const DRAW_MS = 100;
const QUIET_MS = 250;
const LONGEST_MS = 2000;

/** Starting git or listing processes holds up this process and takes a core, so the end of a reply is drawn first. */
export const afterDrawing = (): Promise<void> => sleep(DRAW_MS);

/** Puts a chore off until a burst of events is over, so that it does not hold up the burst itself. */
export class Lull {
  readonly #chore: () => void;
  #timer: NodeJS.Timeout | undefined;
  #lastAt = 0;

  constructor(chore: () => void) {
    this.#chore = chore;
  }

  /** The chore is done once this has not been called for a moment, and after two seconds at the latest. */
  note(): void {
    this.#lastAt = Date.now();
    if (!this.#timer) this.#wait(QUIET_MS, this.#lastAt + LONGEST_MS);
  }

  cancel(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #wait(ms: number, deadline: number): void {
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      const left = Math.min(this.#lastAt + QUIET_MS, deadline) - Date.now();
      if (left > 0 && left <= QUIET_MS) this.#wait(left, deadline);
      else this.#chore();
    }, ms).unref();
  }
}
