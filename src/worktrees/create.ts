import { createHash } from "node:crypto";
import { constants, existsSync } from "node:fs";
import { access, cp, mkdir } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, join, posix, resolve } from "node:path";
import { GitError } from "../base/git";
import { contains, realPathOf } from "../base/paths";
import type { GitFolder } from "../checkouts/git-folder";
import { upToRepositoryRoot } from "../rules/folders";
import { saveRecord, type WorktreeRecord } from "./records";

const INCLUDE_FILE = ".worktreeinclude";

/** A workspace folder that a worktree can be made from. */
export interface WorktreeSource {
  readonly main: GitFolder;
  /** The root of its repository. */
  readonly top: GitFolder;
  /** The folder's path in the repository, which is empty or ends in a slash. */
  readonly prefix: string;
  readonly head: string;
}

export interface Created {
  readonly record: WorktreeRecord;
  /** The files whose uncommitted changes the worktree does not have. */
  readonly leftBehind: readonly string[];
  /** The ignored files that it was given. */
  readonly copied: readonly string[];
  /** What went wrong once the worktree was there, as sentences. */
  readonly warnings: readonly string[];
}

/** Throws the reason if no worktree can be made from this folder. */
export async function sourceAt(main: GitFolder): Promise<WorktreeSource> {
  if (upToRepositoryRoot(realPathOf(main.path)).length === 0)
    throw new Error(`${main.path} is not in a git repository. Run "git init" there and make a first commit.`);
  const [top, prefix, head] = await Promise.all([
    main.line(["rev-parse", "--show-toplevel"]),
    main.line(["rev-parse", "--show-prefix"]),
    main.ask(["rev-parse", "--quiet", "--verify", "HEAD^{commit}"]),
  ]);
  if (head === undefined) throw new Error("The repository has no commit yet, and a worktree starts from one.");
  return { main, top: main.at(resolve(top)), prefix, head };
}

export async function branchNames({ top }: WorktreeSource): Promise<string[]> {
  return (await top.line(["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"])).split("\n");
}

export function freeBranchName(taken: readonly string[]): string {
  for (let number = 1; ; number++) if (!clashOf(`droid-${number}`, taken)) return `droid-${number}`;
}

/** Why a new branch cannot have this name, or undefined if it can. */
export async function branchProblem(
  { top }: WorktreeSource,
  name: string,
  taken: readonly string[],
): Promise<string | undefined> {
  if (name === "") return "Give the branch a name.";
  const valid =
    !/^(-|(HEAD|@)$)/.test(name) && (await top.ask(["check-ref-format", `refs/heads/${name}`])) !== undefined;
  if (!valid) return `“${name}” is not a valid branch name. Use letters, digits, - and /, with no spaces.`;
  const clash = clashOf(name, taken);
  return clash && `A branch named “${clash}” already exists. Choose another name.`;
}

/** Git keeps a branch as a file, so `a` and `a/b` exclude each other, and on most machines so do `a` and `A`. */
function clashOf(name: string, taken: readonly string[]): string | undefined {
  const isWithin = (a: string, b: string) => `${a}/`.toLowerCase().startsWith(`${b}/`.toLowerCase());
  return taken.find((other) => isWithin(name, other) || isWithin(other, name));
}

/** Makes a branch at the current commit, and checks it out outside every folder of the `workspace`. */
export async function createWorktree(
  source: WorktreeSource,
  branch: string,
  workspace: readonly string[],
): Promise<Created> {
  const { main, top, prefix } = source;
  const problem = await branchProblem(source, branch, await branchNames(source));
  if (problem) throw new Error(problem);
  const root = freePath(await parentFolder(top.path, workspace), branch);
  const warnings: string[] = [];
  try {
    await top.bytes(["worktree", "add", "--quiet", "-b", branch, root, "HEAD"]);
  } catch (error) {
    // Git takes a worktree that it could not fill away again, so with one in place only a hook has failed.
    if (!(error instanceof GitError && existsSync(join(root, ".git")))) {
      await top.bytes(["update-ref", "-d", `refs/heads/${branch}`, source.head]).catch(() => {});
      throw error;
    }
    warnings.push(`The repository's post-checkout hook failed. ${error.complaint}`);
  }

  const [gitDir = "", start = ""] = (await top.at(root).line(["rev-parse", "--absolute-git-dir", "HEAD"])).split("\n");
  const record = {
    folder: resolve(root, prefix),
    worktree: { root, branch, main: main.path },
    start,
    gitDir: resolve(gitDir),
  };
  saveRecord(record);
  // The workspace folder itself may hold nothing that is committed.
  await mkdir(record.folder, { recursive: true });

  const copied: string[] = [];
  for (const path of await filesToCopy(source)) {
    const options = { recursive: true, force: false, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE };
    await cp(join(top.path, path), join(root, path), options).then(
      () => copied.push(path),
      (error: Error) => warnings.push(`${path} was not copied: ${error.message}.`),
    );
  }
  return { record, leftBehind: await top.uncommitted(), copied, warnings };
}

/** Beside the repository, as the editor's own worktrees are, and otherwise in the home folder. */
async function parentFolder(top: string, workspace: readonly string[]): Promise<string> {
  const name = `${basename(top)}-${createHash("sha256").update(top).digest("hex").slice(0, 8)}`;
  const offLimits = [top, ...workspace].map(realPathOf);
  for (const [parent, writable] of [
    [`${top}.worktrees`, dirname(top)],
    [join(homedir(), ".droid-bridge", "worktrees", name), homedir()],
  ] as const) {
    const real = realPathOf(parent);
    // In another repository, such as a submodule's parent, the worktree would show as a change.
    const intrudes =
      offLimits.some((folder) => contains(folder, real)) ||
      (writable !== homedir() && upToRepositoryRoot(real).length > 0);
    if (
      !intrudes &&
      (await access(writable, constants.W_OK).then(
        () => true,
        () => false,
      ))
    )
      return real;
  }
  throw new Error("There is no folder outside the workspace that a worktree could go in.");
}

function freePath(parent: string, branch: string): string {
  const name = branch.replace(/[^\p{L}\p{N}._-]+/gu, "-");
  for (let number = 1; ; number++) {
    const path = join(parent, number === 1 ? name : `${name}-${number}`);
    if (!existsSync(path)) return path;
  }
}

/** The ignored files that `.worktreeinclude` names, and the person's own rules for the project. */
async function filesToCopy({ top, prefix }: WorktreeSource): Promise<string[]> {
  const steps = prefix.split("/");
  const folders = steps.map((_, depth) => steps.slice(0, depth).join("/"));
  const existing = (name: string) =>
    folders.map((folder) => posix.join(folder, name)).filter((path) => existsSync(join(top.path, path)));
  const named =
    existing(INCLUDE_FILE).length > 0
      ? await top.list(["ls-files", "-z", "--others", "--ignored", `--exclude-per-directory=${INCLUDE_FILE}`])
      : [];
  // Git refuses to speak of a path behind a link.
  const ownRules = await top.ignored(existing(".factory/settings.local.json")).catch(() => []);
  return [...new Set([...(await top.ignored(named)), ...ownRules])];
}
