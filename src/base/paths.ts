import { readlinkSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";

const MAX_LINKS = 40;

/** Whether `path` is `folder` or lies below it, by name alone: resolve links first where they matter. */
export function contains(folder: string, path: string): boolean {
  const steps = relative(folder, path);
  return steps !== ".." && !steps.startsWith(`..${sep}`) && !isAbsolute(steps);
}

/** Whether two folders have files in common, as a repository and one of its packages do. */
export function overlap(a: string | undefined, b: string | undefined): boolean {
  return a !== undefined && b !== undefined && (contains(a, b) || contains(b, a));
}

/** Relative if the path is in `folder`, and otherwise as it is. */
export function pathFrom(folder: string | undefined, path: string): string {
  return folder !== undefined && path.startsWith(folder) && contains(folder, path)
    ? relative(folder, path) || "."
    : path;
}

/** With its links resolved, or as it is if it leads to nothing. */
export const realPathIfThere = (path: string): string => ifThere(realpathSync.native, path) ?? path;

/** Where a write to `path` would land, even if the file, its folder or a link's target does not exist yet. */
export function realPathOf(path: string): string {
  return followLinks(path, 0);
}

function followLinks(path: string, followed: number): string {
  const real = ifThere(realpathSync.native, path);
  if (real !== undefined || dirname(path) === path) return real ?? path;
  const parent = followLinks(dirname(path), followed);
  const own = join(parent, basename(path));
  const target = followed < MAX_LINKS ? ifThere(readlinkSync, own) : undefined;
  return target === undefined ? own : followLinks(resolve(parent, target), followed + 1);
}

function ifThere(read: (path: string, encoding: "utf8") => string, path: string): string | undefined {
  try {
    return read(path, "utf8");
  } catch {
    return undefined;
  }
}

/** Where a path that Droid wrote leads. Without a folder, a relative one leads nowhere. */
export function resolveIn(folder: string | undefined, path: string): string | undefined {
  if (/^~[\\/]/.test(path)) return join(homedir(), path.slice(2));
  return isAbsolute(path) ? resolve(path) : folder && resolve(folder, path);
}
