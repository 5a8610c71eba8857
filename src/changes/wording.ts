import { visibleLine } from "../base/visible";
import { count, grouped } from "../base/wording";
import type { ChangedFile, ChangesItem } from "../session/items";
import { LIMITS, MB } from "./limits";
import { type Change, type UndoState, stateOf, type Turn } from "./records";
import type { RestoreOutcome } from "./restore";
import { type Conflict, type Direction, isReady, type Obstacle, type Step, writesToDisk } from "./step";

/** Native dialogs do not scroll, so a long list would push their buttons off the screen. */
const DIALOG_FILES = 18;
const NOTE_FILES = 5;
const DROID_FILES = 100;

const UNCOVERED: Record<Turn["uncovered"][number]["why"], string> = {
  ignored: "ignored by git",
  large: `over ${LIMITS.fileBytes / MB} MB`,
  unreadable: "could not be read",
  moved: "moved here from a place that is not covered",
  busy: "written all the time",
  outside: "outside the folder",
};

const REASONS: Record<Conflict | Obstacle, string> = {
  changed: "changed since",
  unsaved: "has unsaved edits",
  saved: "you changed it during the turn",
  ownVersion: "holds your version of Droid's edit",
  overlap: "uncertain: another chat was working here too",
  checkout: "git changed it during the turn, by a checkout, merge or the like",
  copy: "may hold the only copy of what was in",
  interrupted: "may have changed after the turn was interrupted",
  link: "its folder is now a symbolic link",
  file: "a file stands where its folder was",
  folder: "a folder with other files stands in its place",
  other: "too large to keep a copy of, or unreadable",
};

const NOT_COVERED = `Undo does not cover ignored files, files over ${LIMITS.fileBytes / MB} MB, git's own data (commits, branches, the index) or anything outside the folder.`;

function firstOf(items: string[], most: number, separator = ", "): string {
  const rest = items.length > most ? [`and ${grouped(items.length - most)} more`] : [];
  return [...items.slice(0, most), ...rest].join(separator);
}

/** The start of a turn's prompt, by which people know it. */
export function titleOf({ prompt }: Turn): string {
  const line = prompt.trim().replace(/\s+/g, " ");
  return line ? `“${visibleLine(line.replace(/^(.{60}).+/u, "$1…"))}”` : "a turn";
}

/** A turn's changes with each rename as one. */
export function listedChanges({ changes }: Turn): Change[] {
  const oldNames = new Set(changes.map(({ renamedFrom }) => renamedFrom));
  return changes.filter(({ path }) => !oldNames.has(path));
}

export function isUndone({ changes }: Turn): boolean {
  return changes.length > 0 && changes.every((change) => stateOf(change) === "reverted");
}

export function cardOf(turn: Turn): ChangesItem {
  const files = listedChanges(turn).map((change): ChangedFile => ({
    path: change.path,
    status: change.renamedFrom ? "renamed" : !change.before ? "added" : change.after ? "modified" : "deleted",
    from: change.renamedFrom,
    ...change.lines,
    reverted: stateOf(change) === "reverted",
    uncertain: change.doubt === "overlap",
  }));
  files.sort((a, b) => Number(a.uncertain) - Number(b.uncertain));
  const canRedo = turn.changes.some(({ undone }) => undone);
  return { kind: "changes", turnId: turn.id, files, notes: notesOn(turn), undone: isUndone(turn), canRedo };
}

export function noUndo(failure: string): string {
  return `This turn has no undo: ${failure}.`;
}

function notesOn(turn: Turn): string[] {
  if (turn.failure) return [noUndo(turn.failure)];
  const named = (label: string, test: (change: Change) => boolean) =>
    sentence(
      label,
      turn.changes.filter(test).map(({ path }) => path),
    );
  const interrupted = turn.changes.some(({ doubt }) => doubt === "interrupted");
  return [
    ...(turn.by === "command" ? [`From ${titleOf(turn)}.`] : []),
    ...(turn.by === "redo" ? ["Redo and Overwrite replaced these. Undo brings back what they held."] : []),
    ...uncoveredNotes([turn]),
    ...named("You changed these during the turn", ({ doubt }) => doubt === "saved"),
    ...named("Your version was applied to", ({ doubt }) => doubt === "ownVersion"),
    ...named("Uncertain, since another chat was working here too, so Undo keeps", ({ doubt }) => doubt === "overlap"),
    ...named("Brought by a checkout, merge or the like, so Undo keeps", ({ doubt }) => doubt === "checkout"),
    ...named("Partly reverted", (change) => stateOf(change) === "partly"),
    ...(interrupted ? ["The end of this turn was not recorded in time, so these may include later changes."] : []),
    ...(turn.running ? ["A background task is still running, and its changes will be added."] : []),
  ];
}

function uncoveredNotes(turns: Turn[]): string[] {
  const uncovered = turns.flatMap((turn) => turn.uncovered);
  return Object.entries(UNCOVERED).flatMap(([why, reason]) => {
    const paths = new Set(uncovered.filter((each) => each.why === why).map(({ path }) => path));
    return sentence(`Changed, but not covered by undo (${reason})`, [...paths]);
  });
}

function sentence(label: string, paths: string[]): string[] {
  return paths.length > 0 ? [`${label}: ${firstOf(paths.map(visibleLine), NOTE_FILES)}`] : [];
}

function keptLine({ path, conflict, obstacle, copyOf }: Step): string {
  const reason = obstacle ?? conflict ?? "changed";
  const original = reason !== "copy" ? "" : copyOf === path ? " another part of it" : ` ${visibleLine(copyOf ?? "")}`;
  return `${visibleLine(path)} (${REASONS[reason]}${original})`;
}

/** The body of the dialog that asks before an undo or a redo. */
export function describePlan(turns: Turn[], steps: Step[], direction: Direction, most = DIALOG_FILES): string {
  const ready = steps.filter(isReady);
  const paths = (list: Step[]) => list.map(({ path }) => visibleLine(path));
  const sections = Object.entries({
    Restore: paths(ready.filter((step) => writesToDisk(step) && step.target)),
    Delete: paths(ready.filter((step) => writesToDisk(step) && !step.target)),
    "Already as it was": paths(ready.filter((step) => !writesToDisk(step))),
    "Keep, as it may hold your work": steps.filter(({ conflict, obstacle }) => conflict && !obstacle).map(keptLine),
    "Cannot be restored": steps.filter(({ obstacle }) => obstacle).map(keptLine),
  }).filter(([, lines]) => lines.length > 0);
  const committed = sentence(
    "Already committed",
    steps.flatMap((step) => (step.committed ? step.path : [])),
  );
  const share = steps.length <= most ? most : Math.floor(most / sections.length);
  return [
    ...sections.map(([heading, lines]) => `${heading}:\n${firstOf(lines, share, "\n")}`),
    ...committed.map((text) => `${text}. Undo changes only the files, and the commit stays.`),
    ...turns.flatMap((turn) => (turn.failure ? `The turn ${titleOf(turn)} has no undo: ${turn.failure}.` : [])),
    ...(direction === "undo" ? [...uncoveredNotes(turns), NOT_COVERED] : []),
  ].join("\n\n");
}

export function describeOutcome({ restored, kept, already, failures }: RestoreOutcome, direction: Direction): string {
  const did = direction === "undo" ? "Undid" : "Redid";
  const unchanged = already.map(({ path }) => path);
  const failed = failures.map(({ path, message }) => `${path} (${message})`);
  return [
    restored.length > 0 ? `${did} the changes to ${count(restored.length, "file")}.` : "No file was changed.",
    ...(unchanged.length > 0 ? [`Already as before the turn: ${firstOf(unchanged, 3)}.`] : []),
    ...(kept.length > 0 ? [`Kept ${firstOf(kept.map(keptLine), 3)}.`] : []),
    ...(failed.length > 0 ? [`Could not restore ${firstOf(failed, 3)}.`] : []),
  ].join(" ");
}

const NEWS: Record<UndoState, string> = {
  reverted: "reverted your changes to",
  partly: "reverted some of your changes to",
  applied: "brought back your changes to",
};

/** `turns` hold only the changes that Droid has not heard of. Names are quoted, so that none can pass for a sentence. */
export function noteForDroid(turns: Turn[]): string | undefined {
  const lines = turns.flatMap((turn) =>
    Object.entries(NEWS).flatMap(([state, news]) => {
      const names = turn.changes.filter((change) => stateOf(change) === state).map(({ path }) => JSON.stringify(path));
      return names.length > 0
        ? [`The user ${news} ${firstOf(names, DROID_FILES)} (from the turn ${titleOf(turn)}).`]
        : [];
    }),
  );
  return lines.length > 0 ? [...lines, "Read these files again before you rely on them."].join("\n") : undefined;
}
