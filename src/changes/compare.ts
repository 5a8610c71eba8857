import { splitAtNul } from "../base/git";
import { realPathOf } from "../base/paths";
import { holds, pathWithin } from "./paths";
import type { Change, FileEntry, LastSnapshot, Snapshot, Turn } from "./records";
import type { Repository } from "./repository";
import { statOf } from "./stats";

const KINDS: Record<string, NonNullable<FileEntry>["kind"]> = {
  100644: "file",
  100755: "executable",
  120000: "symlink",
};
const NUMSTAT = ["-z", "--numstat", "--no-ext-diff", "--no-textconv"];
const DIFF = ["diff-index", "--cached", ...NUMSTAT, "--raw", "--find-renames", "--relative", "--no-abbrev"];

/**
 * What changed between two snapshots, and what is known to have changed beyond them. `edited` holds the absolute paths
 * that Droid's edit tools wrote, the only view of changes outside the folder or deep in an ignored one.
 */
export async function compare(
  repository: Repository,
  before: Snapshot,
  after: LastSnapshot,
  edited: Iterable<string>,
): Promise<Pick<Turn, "changes" | "uncovered">> {
  if (before.prefix !== after.prefix) throw new Error("the repository around the folder changed");
  const was = new Map(before.leftOut.map((each) => [each.path, each]));
  const now = new Map(after.leftOut.map((each) => [each.path, each]));
  const all = before.tree === after.tree ? [] : await diff(repository, before, after);
  // A path that a snapshot left out only looks added or deleted.
  const changes = all.filter((change) =>
    change.before ? change.after || !now.has(change.path) : !holds(was, change.path),
  );
  const paths = new Set(changes.map(({ path }) => path));
  for (const change of changes) if (change.renamedFrom && !paths.has(change.renamedFrom)) delete change.renamedFrom;

  const written = after.leftOut.filter(({ path, stamp }) => {
    const old = was.get(path);
    return old ? old.stamp && stamp && old.stamp !== stamp : !holds(was, path);
  });
  const gone = before.leftOut.filter(({ path, stamp }) => stamp && !now.has(path) && !statOf(repository.folder, path));
  const uncovered = new Map([...written, ...gone].map(({ path, why }) => [path, why]));
  for (const file of edited) {
    const real = realPathOf(file);
    const path = pathWithin(repository.folder, real);
    if (path === undefined) uncovered.set(real, "outside");
    else if (!holds(uncovered, path) && (holds(now, path) || path.split("/").includes(".git"))) {
      uncovered.set(path, now.get(path)?.why ?? "ignored");
    }
  }
  return { changes, uncovered: [...uncovered].map(([path, why]) => ({ path, why })) };
}

async function diff(repository: Repository, before: Snapshot, after: LastSnapshot): Promise<Change[]> {
  const output = splitAtNul(await repository.git([...DIFF, before.tree, "--"])).values();
  const next = () => output.next().value ?? "";
  const [oldPermissions, newPermissions] = [new Map(before.permissions), new Map(after.permissions)];
  const changes = new Map<string, Change>();
  for (const field of output) {
    if (field.startsWith(":")) {
      const [oldMode, newMode, oldId, newId, status] = field.slice(1).split(" ");
      const from = next();
      const path = status?.startsWith("R") ? next() : from;
      const old = entryOf(oldMode, oldId, oldPermissions.get(from));
      const change = { path, before: old, after: entryOf(newMode, newId, newPermissions.get(path)) };
      if (path !== from) changes.set(from, { path: from, before: old, after: null });
      changes.set(path, path === from ? change : { ...change, before: null, renamedFrom: from });
    } else {
      const [added, removed, ...name] = field.split("\t");
      // A rename has no name here: its old and new names follow.
      const change = changes.get(name.join("\t") || (next() && next()));
      setLines(change, added, removed);
    }
  }
  return [...changes.values()];
}

/** Fills in the line counts of changes that come from no pair of snapshots. */
export async function countLines(repository: Repository, changes: Change[]): Promise<void> {
  const treeOf = (side: "before" | "after") => {
    const lines = changes.map(({ [side]: entry }, index) => (entry ? `100644 blob ${entry.id}\t${index}\n` : ""));
    return repository.gitLine(["mktree"], lines.join(""));
  };
  const trees = await Promise.all([treeOf("before"), treeOf("after")]);
  for (const field of splitAtNul(await repository.git(["diff-tree", ...NUMSTAT, ...trees, "--"]))) {
    const [added, removed, index] = field.split("\t");
    setLines(changes[Number(index)], added, removed);
  }
}

function setLines(change: Change | undefined, added = "-", removed = "-"): void {
  if (change && added !== "-") change.lines = { added: Number(added), removed: Number(removed) };
}

function entryOf(mode = "", id = "", permissions?: number): FileEntry {
  const kind = KINDS[mode];
  return kind ? { kind, id, permissions } : null;
}
