import * as vscode from "vscode";
import { realPathOf } from "../../base/paths";
import { visibleLine } from "../../base/visible";
import { count } from "../../base/wording";
import type { History } from "../../changes/history";
import { pathWithin } from "../../changes/paths";
import type { PlanOptions } from "../../changes/plan";
import type { Author, Turn } from "../../changes/records";
import { isReady, type Step, willWrite } from "../../changes/step";
import { describeOutcome, describePlan, titleOf } from "../../changes/wording";
import { readOnlyDocument } from "../documents";
import type { Modals } from "../modals/modals";
import { plainMessage } from "../plain-text";
import { openTabs, tabFile, unsavedPaths } from "../tabs";
import { withProgress } from "./progress";

export interface Request extends Pick<PlanOptions, "direction" | "path" | "oldLine"> {
  /** Oldest first. */
  turns: Turn[];
  /** The turns after these that could be undone along with them. */
  later?: Turn[];
}

/** What an undo needs of the window around it. */
export interface UndoContext {
  history: History;
  modals: Modals;
  author: Author;
  /** Throws while a turn or a background task runs. */
  requireIdle(): void;
  /** Brings the cards and CodeLenses up to date. */
  refresh(): Promise<void>;
  /** Shows a failure that no command is left to report. */
  run(task: () => Promise<void>): Promise<void>;
}

/** A plain Undo that another feature asks about in a dialog of its own. */
export interface UndoPlan {
  /** What will be restored, deleted and kept. */
  readonly text: string;
  /** How many files `apply` will write or delete. */
  readonly files: number;
  /** Plans afresh, carries out what is safe, and reports the outcome in a notification. */
  apply(): Promise<void>;
}

const VERBS = { undo: "Undo", redo: "Redo" };
const WITH_LATER = "Include Later Turns…";
const SHOW_ALL = "List All Files";

/** Undoing a turn always asks. A file, a hunk or a redo asks only when there is something to be careful of. */
export async function restore(context: UndoContext, request: Request): Promise<void> {
  const { direction, turns, path, oldLine, later = [] } = request;
  const steps = await plan(context, request);
  if (steps.length === 0) {
    await context.refresh();
    return void vscode.window.showInformationMessage(`There is nothing to ${direction}.`);
  }
  const isWholeTurn = direction === "undo" && path === undefined;
  const isCommitted = oldLine === undefined && steps.some(({ committed }) => committed);
  if (!isWholeTurn && !isCommitted && steps.every(isReady)) return carryOut(context, request);

  const answer = await ask(context.modals, request, steps);
  if (answer === WITH_LATER) await restore(context, { direction, turns: [...turns, ...later] });
  else if (answer === SHOW_ALL) {
    const { uri } = readOnlyDocument(`${VERBS[direction]}.txt`, describePlan(turns, steps, direction, Infinity));
    await vscode.window.showTextDocument(uri);
  } else if (answer !== undefined) {
    await carryOut(context, request, answer === VERBS[direction] ? [] : steps.filter(({ conflict }) => conflict));
  }
}

export async function planUndo(context: UndoContext, turns: Turn[]): Promise<UndoPlan | undefined> {
  const request: Request = { direction: "undo", turns };
  const steps = await plan(context, request);
  if (steps.length === 0 && !turns.some(({ failure }) => failure)) return undefined;
  return {
    text: describePlan(turns, steps, "undo"),
    files: steps.filter(willWrite).length,
    apply: () => carryOut(context, request),
  };
}

async function plan(context: UndoContext, request: Request): Promise<Step[]> {
  context.requireIdle();
  await saveWhatAutoSaveWould(context.history, request);
  const [ids, options] = argumentsOf(context, request);
  const title = `Working out what to ${request.direction}`;
  return withProgress(title, (progress) => context.history.plan(ids, { ...options, progress }));
}

async function carryOut(context: UndoContext, request: Request, overwrite?: Step[]): Promise<void> {
  const { direction, turns, path, oldLine } = request;
  context.requireIdle();
  const [ids, options] = argumentsOf(context, request);
  const outcome = await withProgress("Restoring files", (progress) =>
    context.history.restore(ids, { ...options, overwrite, progress }),
  ).finally(() => context.refresh());
  const isWhole = outcome.kept.length + outcome.failures.length === 0;
  // The hunk has gone from under the pointer, which says enough.
  if (oldLine !== undefined && isWhole) return;
  const buttons = direction === "undo" && outcome.restored.length > 0 ? [VERBS.redo] : [];
  const show = isWhole ? "showInformationMessage" : "showWarningMessage";
  void vscode.window[show](plainMessage(describeOutcome(outcome, direction)), ...buttons).then(async (redo) => {
    if (redo) await context.run(() => restore(context, { direction: "redo", turns, path }));
  });
}

function argumentsOf({ history, author }: UndoContext, request: Request): [string[], PlanOptions] {
  const { turns, direction, path, oldLine } = request;
  const unsaved = new Set(unsavedPaths().flatMap((file) => pathWithin(history.folder, file) ?? []));
  return [turns.map(({ id }) => id), { direction, path, oldLine, unsaved, author }];
}

/** Auto-save would write these while the dialog is up, and what it said of unsaved edits would no longer hold. */
async function saveWhatAutoSaveWould({ folder }: History, { turns }: Request): Promise<void> {
  for (const uri of openTabs().flatMap((tab) => (tab.isDirty && tabFile(tab)) || [])) {
    const document = vscode.workspace.textDocuments.find((each) => each.uri.toString() === uri.toString());
    if (uri.scheme !== "file" || vscode.workspace.getConfiguration("files", document ?? uri).get("autoSave") === "off")
      continue;
    const path = pathWithin(folder, realPathOf(uri.fsPath));
    if (turns.some(({ changes }) => changes.some((change) => change.path === path))) await vscode.workspace.save(uri);
  }
}

function ask(modals: Modals, request: Request, steps: Step[]): Thenable<string | undefined> {
  const { direction, turns, later = [], path, oldLine } = request;
  const verb = VERBS[direction];
  const [first] = turns;
  const subject = `${oldLine === undefined ? "the changes" : "this change"}${path === undefined ? "" : ` to ${visibleLine(path)}`}`;
  const more = turns.length > 1 ? ` and ${count(turns.length - 1, "later turn")}` : "";
  const text = describePlan(turns, steps, direction);
  const conflicts = steps.filter(({ conflict, obstacle }) => conflict && !obstacle);
  const overwrite = `${verb} and Overwrite`;
  const hint = [
    `${overwrite} replaces the kept files on disk too; ${direction === "undo" ? "Redo" : "Undo on a new card"} brings them back.`,
    ...(conflicts.some(({ conflict }) => conflict === "unsaved") ? ["Unsaved edits stay in their editors."] : []),
  ];
  return modals.confirm(
    `${verb} ${subject} from ${first && titleOf(first)}${more}?`,
    conflicts.length > 0 ? `${text}\n\n${hint.join(" ")}` : text,
    // The first button takes Enter, so it is the one that loses nothing.
    verb,
    ...(conflicts.length > 0 ? [overwrite] : []),
    ...(later.length > 0 ? [WITH_LATER] : []),
    ...(text === describePlan(turns, steps, direction, Infinity) ? [] : [SHOW_ALL]),
  );
}
