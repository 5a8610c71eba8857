import { visibleLine } from "../base/visible";
import { count, grouped, listed } from "../base/wording";
import type { ApplyPlan, FilePlan } from "./apply-plan";
import type { Created } from "./create";
import type { MergeConflict } from "./merge";
import type { WorktreeRecord } from "./records";
import type { Losses } from "./remove";

interface Question {
  readonly message: string;
  readonly detail: string;
}

const MAX_NAME = 60;

const CONFLICTS: Record<MergeConflict, string> = {
  lines: "both changed the same lines",
  notText: "both changed it, and it is not text",
  deletedInWorkspace: "the workspace does not have it",
  deletedInWorktree: "changed in the workspace, deleted in the worktree",
  inTheWay: "a file or folder is in its way",
};

const shortened = (name: string) => visibleLine(name.length > MAX_NAME ? `…${name.slice(-MAX_NAME)}` : name);

/** "a, b and 3 more". */
export function named(names: readonly string[], limit = 5): string {
  const more = names.length > limit ? [`${grouped(names.length - limit)} more`] : [];
  return listed([...names.slice(0, limit).map(shortened), ...more]);
}

function bullets(lines: readonly string[], limit: number): string[] {
  const more = lines.length > limit ? [`… and ${count(lines.length - limit, "more file")}`] : [];
  return [...lines.slice(0, limit).map((line) => `• ${line}`), ...more];
}

const paragraphs = (...all: (string | false | undefined)[]) => all.filter(Boolean).join("\n\n");

/** The first notice of a worktree's chat. */
export function describeCreated({ record, leftBehind, copied, warnings }: Created): string {
  const { root, branch } = record.worktree;
  return [
    `This chat works on the new branch “${branch}”, in ${root}.`,
    leftBehind.length > 0 &&
      `Uncommitted changes to ${count(leftBehind.length, "file")} stay behind in the workspace: ${named(leftBehind)}.`,
    copied.length > 0 && `Copied from the workspace: ${named(copied)}.`,
    ...warnings.slice(0, 5),
  ]
    .filter(Boolean)
    .join(" ");
}

export const conflictsOf = ({ files }: ApplyPlan) => files.filter(({ conflict }) => conflict);

export const describeLeftOut = ({ leftOut }: ApplyPlan) =>
  leftOut.length > 0
    ? `Left in the worktree, being outside the workspace folder or a repository of its own: ${named(leftOut)}.`
    : "";

/** `note` goes first. */
export function applyQuestion(plan: ApplyPlan, branch: string, note?: string): Question {
  const conflicts = conflictsOf(plan);
  const name = `“${visibleLine(branch)}”`;
  if (conflicts.length === 0) {
    const line = ({ path, current, result }: FilePlan) =>
      `${shortened(path)}${current ? (result ? "" : " (deleted)") : " (new)"}`;
    return {
      message: `Apply ${count(plan.files.length, "changed file")} from ${name} to the workspace?`,
      detail: paragraphs(
        note,
        bullets(plan.files.map(line), 8).join("\n"),
        describeLeftOut(plan),
        "They become uncommitted changes, which Undo can take back. The worktree stays.",
      ),
    };
  }
  const lines = conflicts.flatMap(({ path, conflict }) =>
    conflict ? `${shortened(path)}: ${CONFLICTS[conflict]}` : [],
  );
  const unmarked = conflicts.some(({ conflict }) => conflict !== "lines");
  return {
    message: `${name} conflicts with the workspace in ${count(conflicts.length, "file")}`,
    detail: paragraphs(
      note,
      bullets(lines, 8).join("\n"),
      describeLeftOut(plan),
      `Nothing has been changed. With conflict markers, the rest is applied and both versions of the conflicting lines are left for you to choose from.${unmarked ? " A file that cannot hold markers stays as it is in the workspace." : ""}`,
    ),
  };
}

export function describeApplied(plan: ApplyPlan, branch: string): string {
  const paths = (marked: boolean) =>
    conflictsOf(plan).flatMap(({ path, conflict }) => ((conflict === "lines") === marked ? path : []));
  const [marked, kept] = [paths(true), paths(false)];
  return [
    `Applied ${count(plan.files.length - kept.length, "file")} from “${branch}” to the workspace.`,
    marked.length > 0 && `Conflict markers are in ${named(marked, 20)}.`,
    kept.length > 0 && `Not applied, for a conflict: ${named(kept, 20)}.`,
    describeLeftOut(plan),
  ]
    .filter(Boolean)
    .join(" ");
}

/** `unmerged` counts the branch's own commits. `chats` says what becomes of those that are open there. */
export function removeQuestion(
  { worktree }: WorktreeRecord,
  losses: Losses,
  unmerged: number | undefined,
  chats: string,
): Question {
  const lost = Object.entries({
    [`Uncommitted changes to ${count(losses.changes.length, "file")} that the workspace does not have`]: losses.changes,
    "Commits that are on no branch": losses.commits,
    "Ignored files": losses.ignored,
    "Anything unpushed in the submodules": losses.submodules,
  }).flatMap(([what, names]) => (names.length > 0 ? `• ${what}: ${named(names, 8)}` : []));
  const branch = unmerged
    ? `The branch stays, with its ${count(unmerged, "commit")}.`
    : unmerged === 0 && "The branch has no commits of its own, and is deleted.";
  return {
    message: `Remove the worktree of “${visibleLine(worktree.branch)}”?`,
    detail: paragraphs(
      visibleLine(worktree.root),
      lost.length > 0 ? ["This is lost for good:", ...lost].join("\n") : "No work is lost.",
      branch,
      chats,
    ),
  };
}
