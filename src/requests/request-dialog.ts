import { count, grouped } from "../base/wording";
import { changedLines } from "./changed-lines";
import { clipToRow, rowsOf } from "./dialog-rows";
import { type DialogText, fitDialog, keepSpaces, type Line, OVERFLOW, quoted, quoteLines } from "./dialog-text";
import { outlineOf } from "./plan-outline";
import type { FilePreview, Preview } from "./preview";

export const ALSO_COVERED = "This answer may also cover";
const ONLY_IN_REVIEW = "It can be allowed only from Review.";
const NO_UNDO = "Undo could not take this edit back.";

/** More than this would hide the diff behind the dialog. */
const SUMMARY_LINES = 8;

interface Options {
  /** Lines of ours that go first. */
  readonly notes: readonly string[];
  readonly origin?: string;
  /** How many of the chat's requests are open. */
  readonly requests: number;
  undoCovers(files: readonly FilePreview[]): Promise<boolean>;
}

/**
 * The dialog for the call that Droid asked about, and the others that the answer may also cover. It is `complete`
 * only if all of it fits, with two exceptions that are open behind it: a plan's own text, and the lines of an edit
 * that has no flag and that undo can take back.
 */
export async function requestDialog(
  [asked, ...others]: readonly [Preview, ...Preview[]],
  options: Options,
): Promise<DialogText> {
  const { notes, origin, requests } = options;
  const message = `Droid wants to ${asked.wish}${requests > 1 ? ` (1 of ${requests} requests)` : ""}${origin ? ` — ${origin}` : ""}`;
  const more = others.length === 1 ? "another pending call" : `${others.length} other pending calls`;
  const damage = asked.files.flatMap(({ damage }) => (damage ? `⚠ ${damage}` : []));
  const lead = [...damage, ...notes, ...(others.length > 0 ? [`${ALSO_COVERED} ${more}.`] : [])];
  const fit = (body: Iterable<Line>, ...moreNotes: string[]) =>
    fitDialog(message, lines([...lead, ...moreNotes], previewLines(asked, body), others));

  /** The longest of the summaries that fits. */
  const fitSummary = (most: number, summary: (length: number) => Line[]): DialogText => {
    const text = fit(summary(most));
    return text.complete || most === 0 ? text : fitSummary(most - 1, summary);
  };

  if (asked.main?.language === "markdown") {
    const outline = outlineOf(asked.main.text).map((line) => clipToRow(quoted(line)));
    return fitSummary(SUMMARY_LINES, (length) => firstOf(outline, length, "point"));
  }
  if (asked.files.length === 0) return fit([]);

  const files = asked.files.map(summarizeFile);
  const body = files.flatMap(({ heading, changes }) => [...heading, ...changes]);
  const headings = files.flatMap(({ heading }) => heading);
  const whole = fit(body);
  if (damage.length > 0) return { ...fit(body, ONLY_IN_REVIEW), complete: false };
  if (whole.complete && body.length - headings.length <= SUMMARY_LINES) return whole;

  const unflagged = asked.files.every(({ flags }) => flags.length === 0);
  if (unflagged && (await options.undoCovers(asked.files)))
    return fitSummary(Math.min(headings.length, 2 * SUMMARY_LINES), (length) => firstOf(headings, length, "file"));
  return whole.complete ? whole : fit([...headings, OVERFLOW], ...(unflagged ? [NO_UNDO] : []));
}

function firstOf(all: readonly string[], length: number, noun: string): string[] {
  const left = all.length - length;
  return left > 0 ? [...all.slice(0, length), `… and ${count(left, `more ${noun}`)}`] : [...all];
}

function* lines(lead: readonly string[], asked: Iterable<Line>, others: readonly Preview[]): Generator<Line> {
  if (lead.length > 0) yield* [...lead, ""];
  yield* asked;
  for (const other of others) {
    yield* ["", `Also pending: ${other.wish}`];
    const plan = other.main?.language === "markdown" ? [...quoteLines(other.main)] : [];
    const files = other.files.map(summarizeFile).flatMap(({ heading, changes }) => [...heading, ...changes]);
    yield* previewLines(other, [...plan, ...files, ...(other.files.some(({ damage }) => damage) ? MISSING : [])]);
  }
}

/** `body` is what stands for its plan or its files. */
function* previewLines({ main, facts, quotes }: Preview, body: Iterable<Line>): Generator<Line> {
  if (main && main.language !== "markdown") yield* [...quoteLines(main), ""];
  yield* facts.map(keepSpaces);
  yield* body;
  for (const quote of quotes) yield* quoteLines(quote);
}

const MISSING: readonly Line[] = [OVERFLOW];

/** `changes` end at the first line that would wrap, since the rest of it would lose its + or −. */
function summarizeFile(file: FilePreview): { heading: string[]; changes: readonly Line[] } {
  const { verb, label, flags, before, after } = file;
  const hunks = changedLines(before, after, { context: 0 });
  const changed = hunks?.flatMap((hunk) => hunk.lines);
  const marked = (mark: string) => changed?.filter((line) => line.startsWith(mark)).length ?? 0;
  const [added, removed] = changed
    ? [marked("+"), marked("-")]
    : [linesOnlyIn(after, before), linesOnlyIn(before, after)];
  const estimated = !changed && before !== "" && after !== "";
  const counts = `${estimated ? "at least " : ""}+${grouped(added)} −${grouped(removed)}`;
  const heading = [keepSpaces(`${verb} ${label}  ${counts}`), ...flags.map((flag) => `⚠ ${keepSpaces(flag)}`)];
  if (!changed) return { heading, changes: MISSING };
  if (changed.length === 0) return { heading, changes: [before === "" ? "It is empty." : "Its text stays the same."] };

  // A carriage return is shown only where it is not simply the file's line end.
  const crlf = !/(?<!\r)\n/.test(before) && !/(?<!\r)\n/.test(after);
  const changes = changed.map((line) => {
    const text = crlf ? line.replace(/\r$/, "") : line;
    const row = quoted(text.startsWith("\\") ? text : `${text.slice(0, 1)} ${text.slice(1)}`);
    return rowsOf(row) > 1 ? OVERFLOW : row;
  });
  return { heading, changes };
}

/** How many lines `text` has that `other` has not. Unlike a diff, this takes no account of their order. */
function linesOnlyIn(text: string, other: string): number {
  const split = (whole: string) => whole.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const spare = new Map<string, number>();
  for (const line of split(other)) spare.set(line, (spare.get(line) ?? 0) + 1);
  return split(text).filter((line) => {
    const left = spare.get(line) ?? 0;
    spare.set(line, left - 1);
    return left <= 0;
  }).length;
}
