import { accessSync, constants, readFileSync, type Stats } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { grouped } from "../base/wording";
import type { Coverage } from "./coverage";
import { type Limits, MB } from "./limits";
import { paced } from "./pace";
import { holds } from "./paths";
import type { LeftOut, Snapshot } from "./records";
import { blobId, type Repository } from "./repository";
import type { Scan } from "./scan";
import { existedAt, identityOf, stampOf, statOf } from "./stats";

/** Ignored paths past this many are still protected, but a change to one is not reported. */
const WATCHED_IGNORED_PATHS = 1000;
/** A file this large cannot be read in one go, so it is stored only once it has been left alone for a moment. */
const SLOW_TO_READ_BYTES = MB;
const STILL_MS = 500;
const LOOK_AGAIN_MS = 50;

export class TooLarge extends Error {}

/** Sorts what a scan found into the files that one snapshot stores and those that it leaves out. */
export class Selection {
  readonly keep = new Map<string, Stats>();
  /** What has to leave the index. */
  readonly drop: string[];
  readonly leftOut: LeftOut[] = [];

  readonly #known: Set<string>;

  constructor(
    private readonly repository: Repository,
    private readonly found: Scan,
  ) {
    this.drop = [...found.deleted];
    this.#known = new Set(found.modified);
  }

  /** The snapshot that ends a turn is given the one that began it, and leaves out whatever that one left out. */
  async choose(coverage: Coverage, limits: Limits, before?: Snapshot): Promise<void> {
    const { found, keep } = this;
    const { folder } = this.repository;
    const tracked = new Set(await coverage.trackedThough(found.ignored));
    for (const [index, path] of found.ignored.filter((each) => !tracked.has(each)).entries()) {
      this.#leave(
        path,
        "ignored",
        index < WATCHED_IGNORED_PATHS && !coverage.isOffLimits(path) ? statOf(folder, path) : undefined,
      );
    }

    const added = [...found.added, ...tracked].filter((path) => !coverage.isOffLimits(path));
    if (added.length > limits.newFiles) {
      throw new TooLarge(`the folder has more than ${grouped(limits.newFiles)} files that are not ignored`);
    }
    const leftOutBefore = new Map(before?.leftOut.map((each) => [each.path, each]));
    const identities = new Set(before?.leftOut.map(({ identity }) => identity));
    let bytes = 0;
    for await (const path of paced([...found.modified, ...added])) {
      const stats = statOf(folder, path);
      const isKnown = this.#known.has(path);
      if (!isKnown && holds(leftOutBefore, path)) this.#leave(path, leftOutBefore.get(path)?.why ?? "ignored", stats);
      else if (!stats || !isReadable(join(folder, path), stats)) this.#leave(path, "unreadable", stats);
      else if (stats.size > (before && isKnown ? limits.grownFileBytes : limits.fileBytes))
        this.#leave(path, "large", stats);
      else if (stats.birthtimeMs > 0 && identities.has(identityOf(stats))) this.#leave(path, "moved", stats);
      else {
        keep.set(path, stats);
        bytes += stats.size;
      }
      if (bytes > limits.newBytes) {
        throw new TooLarge(`the folder has more than ${limits.newBytes / MB} MB of files that are not ignored`);
      }
    }
    for (const path of before ? await this.#movedIn(before.time) : []) this.#leave(path, "moved", keep.get(path));
    await this.#waitForStillness();
  }

  /** Leaves out the files that have been written since they were chosen. Returns whether there were any. */
  leaveBusy(paths = [...this.keep.keys()]): boolean {
    const { size } = this.keep;
    for (const path of paths) {
      const stats = statOf(this.repository.folder, path);
      if (stampOf(stats) !== stampOf(this.keep.get(path))) this.#leave(path, "busy", stats);
    }
    return this.keep.size < size;
  }

  async #waitForStillness(): Promise<void> {
    const deadline = Date.now() + STILL_MS;
    while (Date.now() < deadline) {
      const isFresh = ({ size, mtimeMs }: Stats) =>
        size >= SLOW_TO_READ_BYTES && Math.abs(Date.now() - mtimeMs) < STILL_MS;
      const fresh = [...this.keep].flatMap(([path, stats]) => (isFresh(stats) ? path : []));
      if (fresh.length === 0) return;
      await sleep(LOOK_AGAIN_MS);
      this.leaveBusy(fresh);
    }
  }

  #leave(path: string, why: LeftOut["why"], stats: Stats | undefined): void {
    this.leftOut.push({ path, why, identity: identityOf(stats), stamp: stampOf(stats) });
    this.keep.delete(path);
    if (this.#known.has(path)) this.drop.push(path);
  }

  /** New names of files that are older than the turn and had no covered name: deleting one would lose the only copy. */
  async #movedIn(since: number): Promise<string[]> {
    const { found, keep, repository } = this;
    const old = found.added.filter((path) => {
      const stats = keep.get(path);
      return stats?.nlink === 1 && existedAt(stats, since);
    });
    if (old.length === 0) return [];
    const listing = await repository.gitLine(["ls-files", "--debug"]);
    const inodes = new Set([...listing.matchAll(/^ {2}dev: .*\tino: (\d+)$/gm)].map(([, inode]) => Number(inode)));
    // The index holds 32 bits of an inode number, and none on Windows, where only an unchanged file can be recognised.
    const strangers = old.filter((path) => !inodes.has((keep.get(path)?.ino ?? 0) % 2 ** 32));
    if (strangers.length === 0 || found.deleted.length === 0) return strangers;
    const staged = await repository.gitLine(["ls-files", "--stage"]);
    const contents = new Set(staged.split("\n").map((line) => line.slice(7, 47)));
    const moved: string[] = [];
    for await (const path of paced(strangers)) {
      const bytes = keep.get(path)?.isFile() ? readFileSync(join(repository.folder, path)) : undefined;
      if (!bytes || !contents.has(blobId(bytes))) moved.push(path);
    }
    return moved;
  }
}

function isReadable(file: string, stats: Stats): boolean {
  if (!stats.isFile()) return stats.isSymbolicLink();
  if (stats.uid === process.getuid?.() && stats.mode & 0o400) return true;
  try {
    accessSync(file, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}
