import { randomUUID } from "node:crypto";
import { existsSync, realpathSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { realPathOf } from "../base/paths";
import { editedPaths, type FileEdit } from "../requests/action";
import { broughtSince, type HeadMark, markHead } from "./commits";
import { compare } from "./compare";
import { Originals } from "./originals";
import { madeByEdits } from "./own-edits";
import { holds, pathWithin } from "./paths";
import type { Author, Change, Records, Snapshot, Turn } from "./records";
import type { Repository } from "./repository";
import type { Snapshots } from "./snapshots";

/** File systems stamp files from a clock that ticks about this often. */
const CLOCK_TICK_MS = 12;
export const RECORDED_PROMPT_CHARACTERS = 200;

export function newTurn(author: Author): Turn {
  return {
    ...author,
    version: 2,
    id: randomUUID(),
    prompt: author.prompt.slice(0, RECORDED_PROMPT_CHARACTERS),
    started: Date.now(),
    changes: [],
    uncovered: [],
  };
}

/** Records one turn, from its first snapshot to its last. */
export class TurnRecorder {
  /** Absolute paths that the person saved, created, renamed or deleted in the editor meanwhile. */
  readonly #saved = new Set<string>();
  /** Absolute paths to which the person's version of one of Droid's edits was written. */
  readonly ownVersions = new Set<string>();
  /** What this chat's edit calls did, in order, with absolute paths. */
  edits: readonly FileEdit[] = [];
  /** The last snapshot comes too late to hold only this turn's work. */
  late = false;
  /** Another chat of this window worked in the folder meanwhile. */
  overlapped = false;
  /** Only the last snapshot is still to come. */
  isOver = false;
  /** The prompt was never sent, so there is nothing to record. */
  unsent = false;

  readonly #originals: Originals;
  #heads: HeadMark[] = [];

  constructor(
    readonly turn: Turn,
    private readonly repository: Repository,
    private readonly snapshots: Snapshots,
    private readonly records: Records,
  ) {
    this.#originals = new Originals(repository);
  }

  async begin(): Promise<void> {
    const { turn } = this;
    const before = await this.snapshots.take();
    [this.#heads] = await Promise.all([
      Promise.all(this.snapshots.workTrees.map(markHead)),
      this.#originals.noteLeftOut(before.leftOut),
    ]);
    // The prompt has gone ahead, so the snapshot may hold Droid's work already.
    if (turn.failure) return;
    turn.started = before.time;
    turn.start = { tree: before.tree, prefix: before.prefix };
    turn.running = { owner: this.repository.owner, before };
    await this.records.save(turn);
    // Nothing that the turn creates may seem to be as old as the snapshot.
    const rest = before.time + CLOCK_TICK_MS - Date.now();
    if (rest > 0) await sleep(Math.min(rest, CLOCK_TICK_MS));
  }

  personChanged(file: string): void {
    this.#saved.add(file);
    // It is read at once, before the turn can move what it holds.
    const path = pathWithin(this.repository.folder, existsSync(file) ? realpathSync.native(file) : file);
    if (path) this.#originals.note(path);
  }

  /** Whether plain Undo could take back an edit that Droid now made to each of these absolute paths. */
  async covers(files: readonly string[]): Promise<boolean> {
    const before = this.turn.running?.before;
    if (!before || this.turn.failure || this.isOver) return false;
    const paths = this.#pathsOf(files);
    const withPersonsWork = withFolders(this.#pathsOf([...this.#saved, ...this.ownVersions]));
    if (paths.length < files.length || paths.some((path) => holds(withPersonsWork, path))) return false;
    return this.snapshots.covers(before, paths);
  }

  /** May be called again, with `final`, once background tasks are over. */
  async end(final: boolean): Promise<Turn> {
    const { turn } = this;
    try {
      if (turn.running && !turn.failure && !this.unsent) await this.#compare(turn.running.before);
    } catch (error) {
      // The window is closing. The record stays open, for the next window to finish.
      if (this.repository.disposed) throw error;
      turn.failure = (error as Error).message;
    }
    turn.ended = this.late ? turn.started : Date.now();
    if (turn.failure) turn.changes = [];
    if (final) delete turn.running;
    try {
      const empty = this.unsent || (final && !turn.failure && turn.changes.length + turn.uncovered.length === 0);
      await (empty ? this.records.remove(turn.id) : this.records.save(turn));
    } catch (error) {
      turn.failure ??= (error as Error).message;
      turn.changes = [];
    }
    return structuredClone(turn);
  }

  async #compare(before: Snapshot): Promise<void> {
    const { turn, repository } = this;
    const after = await this.snapshots.takeLast(before);
    const { late } = this;
    const edited = editedPaths({ type: "edit", files: this.edits, unreadable: [] });
    Object.assign(turn, await compare(repository, before, after, [...edited, ...this.ownVersions]));
    const doubt = (why: Change["doubt"], test: (change: Change) => boolean) => {
      for (const change of turn.changes) if (!change.doubt && test(change)) change.doubt = why;
    };
    const ownVersions = new Set(this.#pathsOf([...this.ownVersions]));
    doubt("ownVersion", ({ path }) => ownVersions.has(path));
    const saved = withFolders(this.#pathsOf([...this.#saved]));
    doubt("saved", ({ path }) => holds(saved, path));
    doubt("interrupted", () => late);
    const brought = new Set((await Promise.all(this.#heads.map(broughtSince))).flat());
    doubt("checkout", ({ path }) => brought.has(path));
    if (!late && (this.overlapped || (await this.#overlapsStoredTurn()))) {
      const own = await madeByEdits(repository, turn.changes, this.edits);
      doubt("overlap", (change) => !own.has(change));
    }
    await this.#originals.markCopies(turn.changes, new Set(this.#pathsOf(edited)));
  }

  /** Only its record tells of a turn in another window. */
  async #overlapsStoredTurn(): Promise<boolean> {
    const { id, started } = this.turn;
    const isForeign = ({ running, ended = 0 }: Turn) =>
      running ? running.owner !== this.repository.owner : ended > started;
    return (await this.records.all()).some((other) => other.id !== id && isForeign(other));
  }

  /** Leaves out those outside the folder. */
  #pathsOf(files: readonly string[]): string[] {
    const real = files.map(realPathOf);
    return real.flatMap((file) => pathWithin(this.repository.folder, file) ?? []);
  }
}

/** For `holds`, where any of `paths` may be a folder. */
function withFolders(paths: string[]): Set<string> {
  return new Set(paths.flatMap((path) => [path, `${path}/`]));
}
