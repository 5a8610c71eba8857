import { createHash } from "node:crypto";
import { realpath } from "node:fs/promises";
import { join } from "node:path";
import { isAlive } from "../base/owner";
import { realPathOf } from "../base/paths";
import { markCommitted } from "./commits";
import { bytesIn, entryIn, inspect } from "./disk";
import { type Hunk, hunksIn, withoutHunk } from "./hunks";
import { LIMITS, type Limits } from "./limits";
import { hasOwnHunks, type Plan, plan, type PlanOptions } from "./plan";
import { forgetOldTurns, pruneOtherStores, pruneStore, settleLoans } from "./prune";
import { newTurn, TurnRecorder } from "./recorder";
import { type Author, type Change, Records, sameEntry, stateOf, type Turn } from "./records";
import { Repository, STORE_PREFIX } from "./repository";
import { type RestoreOutcome, Restorer } from "./restore";
import { Snapshots } from "./snapshots";
import { type Step, writesToDisk } from "./step";
import { noteForDroid } from "./wording";

const TURNS_BETWEEN_PRUNES = 10;

export interface HistoryOptions {
  /** The directory that holds every folder's store. */
  storage: string;
  folder: string;
  git: string;
  /** Absolute paths that are never part of a turn, should they lie in the folder. The storage is one. */
  offLimits?: readonly string[];
  limits?: Partial<Limits>;
}

/** The turns that ran in one folder, as one window sees them. Work on the store goes through one queue. */
export class History {
  readonly folder: string;
  readonly #repository: Repository;
  readonly #limits: Limits;
  readonly #records: Records;
  readonly #snapshots: Snapshots;
  readonly #restorer: Restorer;
  #queue: Promise<unknown> = Promise.resolve();
  #warming: Promise<void> | undefined;
  #restoring: Promise<unknown> = Promise.resolve();
  /** One for each chat that is working in the folder. */
  readonly #recorders = new Set<TurnRecorder>();
  #turnsSincePrune = TURNS_BETWEEN_PRUNES;

  static async open({ storage, folder, git, offLimits = [], limits }: HistoryOptions): Promise<History> {
    const real = await realpath(folder);
    const name = STORE_PREFIX + createHash("sha256").update(real).digest("hex").slice(0, 16);
    const repository = new Repository(git, join(realPathOf(storage), name), real);
    return new History(repository, { ...LIMITS, ...limits }, [storage, ...offLimits].map(realPathOf));
  }

  private constructor(repository: Repository, limits: Limits, offLimits: string[]) {
    this.folder = repository.folder;
    this.#repository = repository;
    this.#limits = limits;
    this.#records = new Records(repository.store);
    this.#snapshots = new Snapshots(repository, limits, offLimits);
    this.#restorer = new Restorer(repository, this.#records, limits);
  }

  /** Finishes what a killed window left open, and takes the slow first snapshot. A failure recurs in `begin`. */
  warmUp(): Promise<void> {
    return (this.#warming ??= this.#enqueue(async () => {
      await this.#recover();
      if (this.#recorders.size === 0) await this.#snapshots.take();
      await this.#snapshots.settle();
    }).catch(() => {}));
  }

  /** Resolves when the prompt may go: with a snapshot taken, or with `turn.failure` saying why there is none. */
  async begin(author: Author, signal?: AbortSignal): Promise<TurnRecorder> {
    await this.#restoring;
    const recorder = this.#recorder(newTurn(author));
    this.#recorders.add(recorder);
    const { promptWaitMs } = this.#limits;
    let timer: NodeJS.Timeout | undefined;
    const givenUp = new Promise((_, reject) => {
      const giveUp = (why: string) => () => reject(new Error(why));
      timer = setTimeout(giveUp(`the snapshot took more than ${promptWaitMs / 1000} seconds`), promptWaitMs);
      const skip = giveUp("it began before its snapshot was finished");
      if (signal?.aborted) skip();
      signal?.addEventListener("abort", skip);
    });
    try {
      await Promise.race([this.#enqueue(() => recorder.begin()), givenUp]);
    } catch (error) {
      recorder.turn.failure = (error as Error).message;
      for (const earlier of this.#recorders) earlier.late ||= earlier.isOver;
    } finally {
      clearTimeout(timer);
    }
    for (const other of this.#recorders) {
      // One that has no snapshot yet finds this one when it has, and one that has failed may be running without.
      const isUnderWay = other.turn.failure ? !other.isOver : other.turn.running !== undefined;
      if (other !== recorder && isUnderWay) other.overlapped = recorder.overlapped = true;
    }
    return recorder;
  }

  /**
   * The turn's changes so far. Without `final` it stays open for its background tasks. `settled` resolves once nothing
   * that the turn started is still writing.
   */
  async end(recorder: TurnRecorder, final: boolean, settled = () => Promise.resolve()): Promise<Turn> {
    recorder.isOver ||= final;
    // A turn without a snapshot has no need to wait behind the one that was too slow.
    const hasSnapshot = recorder.turn.running !== undefined;
    const turn = await (hasSnapshot
      ? this.#enqueue(() => settled().then(() => recorder.end(final)))
      : recorder.end(final));
    if (final) {
      this.#recorders.delete(recorder);
      this.#turnsSincePrune++;
      this.#tidy();
    }
    return turn;
  }

  /**
   * Records what `work` does to the folder as a turn, while prompts wait. Rejects, without having run it, if it could
   * not be undone. `recorded` hears of the turn even if `work` throws.
   */
  runAsTurn(author: Author, work: () => Promise<void>, recorded: (turn: Turn) => void): Promise<void> {
    return this.#whileRestoring(async () => {
      await this.#turnsAtRest();
      const recorder = this.#recorder(newTurn({ ...author, by: "command" }));
      await recorder.begin();
      this.#recorders.add(recorder);
      try {
        await work();
      } finally {
        recorded(await recorder.end(true).finally(() => this.#recorders.delete(recorder)));
      }
    });
  }

  personChanged(file: string): void {
    for (const recorder of this.#recorders) recorder.personChanged(file);
  }

  /** The finished turns of every chat, oldest first. */
  async turns(): Promise<Turn[]> {
    const turns = (await this.#records.all()).filter(({ ended }) => ended !== undefined);
    // A restore is recorded before it is carried out, and may have failed since.
    return Promise.all(turns.map(async (turn) => (turn.restoring ? this.#restorer.reconciled(turn) : turn)));
  }

  /** What was undone or redone of the turns that a session remembers, since it last heard. */
  async takeNote(session: string, remembers: (turn: Turn) => boolean): Promise<string | undefined> {
    await this.#restoring;
    // A session that was forked or rewound may or may not have kept what an earlier one was told.
    const isNews = (change: Change) => stateOf(change) !== (change.told ? change.told[session] : "applied");
    const turns = (await this.turns()).filter(
      (turn) => remembers(turn) && turn.by !== "command" && !turn.restoring && turn.changes.some(isNews),
    );
    const note = noteForDroid(turns.map((turn) => ({ ...turn, changes: turn.changes.filter(isNews) })));
    for (const turn of turns.map((each) => structuredClone(each))) {
      for (const change of turn.changes.filter(isNews)) change.told = { ...change.told, [session]: stateOf(change) };
      // On a full disk, Droid had better hear it twice than never.
      await this.#records.save(turn).catch(() => {});
    }
    return note;
  }

  plan(ids: string[], options: PlanOptions): Promise<Step[]> {
    return this.#enqueue(async () => {
      const { steps } = await this.#plan(await this.#turnsWith(ids), options);
      if (options.direction === "undo") await markCommitted(this.#snapshots.workTrees, steps.filter(writesToDisk));
      return steps;
    });
  }

  /** Plans afresh, since files may have changed while the person read the plan, and carries out what is safe. */
  restore(ids: string[], options: PlanOptions): Promise<RestoreOutcome> {
    const { direction, path, progress } = options;
    return this.#whileRestoring(async () => {
      const turns = await this.#turnsWith(ids);
      const planned = await this.#plan(turns, { ...options, progress: (done) => progress?.(done / 4) });
      if (path === undefined) for (const turn of turns) turn.undoTried = direction === "undo";
      return this.#restorer.run(turns, planned, { ...options, progress: (done) => progress?.((1 + 3 * done) / 4) });
    });
  }

  /** The contents that an entry's id names. */
  async read(...ids: string[]): Promise<Buffer[]> {
    if (!this.#snapshots.isOpen) await this.#enqueue(() => this.#snapshots.open());
    return this.#repository.readBlobs(ids);
  }

  /** Whether the file on disk is as the turn left it. */
  isCurrent({ path, after }: Change): boolean {
    const entry = entryIn(inspect(this.folder, path, this.#limits.grownFileBytes));
    return entry !== undefined && sameEntry(entry, after);
  }

  /** The hunks of a change that can be reverted one by one. */
  async hunks(change: Change): Promise<Hunk[]> {
    const versions = await this.#versionsOf(change);
    return versions ? hunksIn(...versions) : [];
  }

  /** Records it as a revert if the file is the turn's version less some hunks, as the diff editor's arrows leave it. */
  noticeRevert(id: string, path: string): Promise<boolean> {
    return this.#enqueue(async () => {
      const [turn] = await this.#turnsWith([id]);
      const change = turn?.changes.find((each) => each.path === path);
      const versions = change && (await this.#versionsOf(change));
      if (!turn || !change?.after || change.doubt || !versions) return false;
      const [before, after, current] = versions;
      // Any other record is of a version with the person's edits, which Redo has to keep.
      if (change.undone && !sameEntry(change.undone.from, change.after)) return false;
      if (!hunksIn(before, after, current).reduceRight(withoutHunk, current).equals(before)) return false;
      const to = { ...change.after, id: await this.#repository.writeBlob(current) };
      change.undone = current.equals(after) ? undefined : { from: change.after, to };
      await this.#records.save(turn);
      return true;
    });
  }

  /** Waits for a turn that has just ended to be recorded, and finishes what a killed window left open. */
  async catchUp(): Promise<void> {
    await this.#enqueue(() => this.#recover());
  }

  /** Resolves once background work is over. */
  async idle(): Promise<void> {
    await this.#queue;
  }

  /** Resolves once no last snapshot or restore is under way. Unlike `idle`, it does not wait for housekeeping alone. */
  async finished(): Promise<void> {
    await (this.#recorders.size > 0 ? this.#queue : this.#restoring);
  }

  /** Lets the last snapshots that are under way finish first. */
  async close(): Promise<void> {
    await this.idle();
    this.dispose();
  }

  dispose(): void {
    this.#repository.dispose();
  }

  /** Before the turn, after it, and now. */
  async #versionsOf(change: Change): Promise<[Buffer, Buffer, Buffer] | undefined> {
    const found = inspect(this.folder, change.path, this.#limits.fileBytes);
    const current = bytesIn(found);
    if (!current || entryIn(found)?.kind === "symlink" || !hasOwnHunks(change)) return undefined;
    const [before, after] = await this.read(change.before?.id ?? "", change.after?.id ?? "");
    return before && after && [before, after, current];
  }

  #plan(turns: Turn[], options: PlanOptions): Promise<Plan> {
    // Version 0.1.0 recorded the editor's own data as changes.
    for (const turn of turns) turn.changes = turn.changes.filter(({ path }) => !this.#snapshots.isOffLimits(path));
    return plan(this.#repository, turns, options, this.#limits.grownFileBytes);
  }

  async #turnsWith(ids: string[]): Promise<Turn[]> {
    const turns = (await this.#turnsAtRest()).filter(({ id }) => ids.includes(id));
    if (turns.length < ids.length) throw new Error("that turn is no longer stored");
    return structuredClone(turns);
  }

  /** Every stored turn. Throws while anything of ours is writing to the folder. */
  async #turnsAtRest(): Promise<Turn[]> {
    if ([...this.#recorders].some(({ isOver }) => !isOver)) throw new Error("a turn is running in this folder");
    await this.#recover();
    const all = await this.#records.all();
    if (all.some(({ running }) => running)) throw new Error("Droid is working in this folder in another window");
    if (all.some(({ restoring }) => restoring)) throw new Error("another window is restoring files in this folder");
    return all;
  }

  async #recover(): Promise<void> {
    await this.#snapshots.open();
    const isOrphan = (owner: string) => owner === this.#repository.owner || !isAlive(owner);
    const recording = [...this.#recorders].map(({ turn }) => turn.id);
    for (const turn of await this.#records.all()) {
      if (turn.restoring && isOrphan(turn.restoring.owner)) await this.#restorer.recover(turn);
      if (!turn.running || !isOrphan(turn.running.owner) || recording.includes(turn.id)) continue;
      const recorder = this.#recorder(structuredClone(turn));
      recorder.late = true;
      await recorder.end(true);
    }
  }

  #recorder(turn: Turn): TurnRecorder {
    return new TurnRecorder(turn, this.#repository, this.#snapshots, this.#records);
  }

  /** Housekeeping that nobody waits for. What fails is tried again after the next turn. */
  #tidy(): void {
    this.#enqueue(async () => {
      const present = await this.#snapshots.settle().catch(() => undefined);
      await this.#repository.markUsed();
      await forgetOldTurns(this.#records, this.#limits);
      const isQuiet = this.#recorders.size === 0;
      if (present && isQuiet) await settleLoans(this.#repository, this.#records, this.#limits, present);
      const grown = this.#snapshots.bytesAdded > this.#limits.storeBytes / 10;
      if (!grown && (!isQuiet || this.#turnsSincePrune < TURNS_BETWEEN_PRUNES)) return;
      if (grown || !this.#repository.isNew) await pruneStore(this.#repository, this.#records, this.#limits);
      this.#repository.isNew = false;
      await pruneOtherStores(this.#repository.store, this.#limits);
      this.#turnsSincePrune = this.#snapshots.bytesAdded = 0;
    }).catch(() => {});
  }

  /** A prompt waits for a restore however long it takes: Droid must not work on half-restored files. */
  #whileRestoring<T>(task: () => Promise<T>): Promise<T> {
    const result = this.#enqueue(task);
    this.#restoring = this.#queue;
    return result;
  }

  #enqueue<T>(task: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(task);
    this.#queue = result.catch(() => {});
    return result;
  }
}
