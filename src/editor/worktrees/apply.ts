import { lstatSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { contains } from "../../base/paths";
import { count } from "../../base/wording";
import type { Chat } from "../../session/chat";
import { applyResults, stageResults, withScratch } from "../../worktrees/apply";
import { type ApplyPlan, planApply } from "../../worktrees/apply-plan";
import { type WorktreeSource, sourceAt } from "../../worktrees/create";
import { saveRecord, type WorktreeRecord } from "../../worktrees/records";
import { applyQuestion, conflictsOf, describeApplied, describeLeftOut, named } from "../../worktrees/wording";
import type { Bridge } from "../bridge";
import { withProgress } from "../changes/progress";
import { readOnlyDocument } from "../documents";
import { explainingFailure, notify } from "../notify";
import { plainLabel, plainMessage } from "../plain-text";
import { openTabs, unsavedPaths } from "../tabs";
import { chatsIn, chooseWorktree, requirePresent, showChatIn } from "./choose";
import { gitIn } from "./list";

const REVIEW = "Review";
/** The editor takes seconds to open a diff of thousands of files, so a larger one waits for Review. */
const FILES_SHOWN_AT_ONCE = 500;
const MAX_SHOWN_BYTES = 5 * 1024 * 1024;

export const applyWorktree = (bridge: Bridge, from: Chat) =>
  explainingFailure("The worktree's changes were not applied.", async () => {
    const record = await chooseWorktree("Apply Worktree Changes", from);
    if (!record) return;
    let note = chatsIn(bridge, record.worktree).some(({ busy }) => busy)
      ? "⚠ Droid is still working in the worktree."
      : undefined;
    while ((await offer(bridge, record, note)) === "changed")
      note = "⚠ The files changed after they were shown. Look again.";
  });

/** Shows what applying would do, and does just that if the person agrees. */
async function offer(bridge: Bridge, record: WorktreeRecord, note: string | undefined): Promise<"changed" | undefined> {
  const { branch, main } = record.worktree;
  const progress = { location: vscode.ProgressLocation.Window, title: "Comparing the worktree" };
  const { plan, diff } = await vscode.window.withProgress(progress, () =>
    planned(record, async (source, plan, staged) => ({ plan, diff: await diffOf(source, plan, staged, branch) })),
  );
  if (plan.files.length === 0) {
    const sentences = [`The worktree of “${branch}” has no changes that the workspace lacks.`, describeLeftOut(plan)];
    return void notify(vscode.window.showInformationMessage, sentences, { OK: async () => {} });
  }
  const hasConflicts = conflictsOf(plan).length > 0;
  const apply = hasConflicts ? "Apply with Conflict Markers" : "Apply";
  const { message, detail } = applyQuestion(plan, branch, note);
  const isLarge = plan.files.length > FILES_SHOWN_AT_ONCE;
  if (!isLarge) await diff.open();
  let answer = await bridge.modals.confirm(message, detail, REVIEW, apply);
  if (isLarge && answer === REVIEW) await diff.open();
  // A modal keeps the diff from being scrolled, so the question moves to a notification, and the diff stays without it.
  if (answer === REVIEW && !(answer = await vscode.window.showInformationMessage(plainMessage(message), apply))) return;
  await diff.close();
  if (answer !== apply) return;

  const chat = await showChatIn(bridge, record);
  let changed = false;
  const write = () =>
    planned(record, async (source, now, staged) => {
      if ((changed = !isDeepStrictEqual(now.files, plan.files))) return;
      await applyResults(source, now.files, staged);
      saveRecord({ ...record, applied: now.tree });
      chat.transcript.notice(hasConflicts ? "warning" : "info", describeApplied(now, branch));
    });
  await withProgress("Applying the worktree's changes", () =>
    bridge.changes.runAsTurn(chat, main, `Apply ${branch}`, write),
  );
  return changed ? "changed" : undefined;
}

/** `use` is given the plan for the files as they are now, and a folder that holds its results for as long as it runs. */
async function planned<Result>(
  record: WorktreeRecord,
  use: (source: WorktreeSource, plan: ApplyPlan, staged: string) => Promise<Result>,
): Promise<Result> {
  requirePresent(record.worktree);
  const source = await sourceAt(await gitIn(record.worktree.main));
  return withScratch(async (scratch) => {
    const plan = await planApply(source, record, scratch);
    const staged = await stageResults(source.top, plan.files, scratch);
    const targets = new Set(plan.files.map(({ path }) => join(source.top.path, path)));
    const unsaved = unsavedPaths().filter((path) => targets.has(path) || contains(record.worktree.root, path));
    if (unsaved.length > 0) throw new Error(`Save or revert your edits first, in ${named(unsaved)}.`);
    return use(source, plan, staged);
  });
}

/** Each file of the workspace beside what it would become, in place of any earlier diff. */
async function diffOf(
  { top }: WorktreeSource,
  { files }: ApplyPlan,
  staged: string,
  branch: string,
): Promise<{ open(): Promise<void>; close(): Promise<void> }> {
  const title = plainLabel(`Droid: Changes from ${branch}`);
  const closeTab = () =>
    vscode.window.tabGroups.close(openTabs().filter(({ label }) => label.startsWith(`${title} (`) || label === title));
  const documents: vscode.Disposable[] = [];
  const side = (folder: string, path: string) => {
    const document = readOnlyDocument(path, shownText(join(folder, path)));
    documents.push(document);
    return document.uri;
  };
  const resources = files
    .filter(({ current, result }) => current ?? result)
    .map(({ path, current, result }) => [
      vscode.Uri.file(join(top.path, path)),
      current && side(top.path, path),
      result && side(staged, path),
    ]);
  await closeTab();
  return {
    async open() {
      if (resources.length > 0) await vscode.commands.executeCommand("vscode.changes", title, resources);
    },
    async close() {
      await closeTab();
      for (const document of documents) document.dispose();
    },
  };
}

function shownText(path: string): string {
  const stats = lstatSync(path);
  if (stats.isSymbolicLink()) return `A link to ${readlinkSync(path)}`;
  const bytes = stats.size <= MAX_SHOWN_BYTES ? readFileSync(path) : undefined;
  return bytes && !bytes.includes(0) ? bytes.toString() : `Binary or very large: ${count(stats.size, "byte")}`;
}
