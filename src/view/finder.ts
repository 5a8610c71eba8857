import { setImmediate as nextTask } from "node:timers/promises";
import type { Transcript } from "../session/transcript";
import { type Content, isMarkdown, textOf } from "./row-text";
import { searchPattern } from "./search-pattern";
import type { Found } from "./to-page";
import type { Viewport } from "./viewport";

/** A search pauses this often, so that approvals and newer queries are not kept waiting. */
const SLICE_MS = 25;
const CONTEXT_CHARACTERS = 80;

/** A row as it was last searched. Output that is not in memory is read again for each query. */
interface Searchable {
  readonly content: Content;
  readonly markdown: boolean;
  readonly text: string | undefined;
}

interface Search {
  readonly query: string;
  readonly plain: RegExp;
  readonly markdown: RegExp;
  /** How many matches each row has. */
  readonly counts: number[];
  at?: { readonly row: number; readonly nth: number };
}

/** Finds text in all of a chat, whether or not it is drawn. */
export class Finder {
  found: Found | undefined;

  readonly #viewport: Viewport;
  readonly #transcript: Transcript;
  /** The revision of the transcript that all of `#texts` is known to have. */
  #checked: number | undefined;
  #search: Search | undefined;
  /** By row, for as long as Find is open. Putting the texts together takes far longer than searching them. */
  #texts: (Searchable | undefined)[] = [];
  /** The row that a new query starts from. The matches of a half-typed one must not carry it away. */
  #origin: number | undefined;

  constructor(viewport: Viewport, transcript: Transcript) {
    this.#transcript = transcript;
    this.#viewport = viewport;
  }

  /** A new query goes to the match nearest the view. The same one again moves by `step`. An empty one only prepares. */
  async find(query: string, step: 1 | 0 | -1): Promise<void> {
    const origin = (this.#origin ??= this.#viewport.place?.row ?? Infinity);
    if (this.#search?.query !== query)
      this.#search = { query, plain: searchPattern(query), markdown: searchPattern(query, true), counts: [] };
    const search = this.#search;
    await this.#count(search);
    if (search !== this.#search) return;
    const at = (search.at = choose(search, step, origin));
    if (query === "") this.#origin = undefined;
    else if (at && step !== 0) this.#origin = at.row;
    const sum = (counts: number[]) => counts.reduce((all, each) => all + each, 0);
    const row = at && this.#texts[at.row];
    this.found = {
      query,
      total: sum(search.counts),
      match: row && {
        ...at,
        number: sum(search.counts.slice(0, at.row)) + at.nth + 1,
        inRow: search.counts[at.row] ?? 0,
        context: contextOf(row.text ?? textOf(row.content), row.markdown ? search.markdown : search.plain, at.nth),
      },
    };
    this.#viewport.reveal(at?.row);
  }

  close(): void {
    this.#search = this.found = this.#origin = this.#checked = undefined;
    this.#texts = [];
    this.#viewport.keepRevealed();
  }

  /** Searches the rows that are new or have changed. */
  async #count(search: Search): Promise<void> {
    const { rows } = this.#viewport;
    const { revision } = this.#transcript;
    const unchanged = revision === this.#checked;
    rows.catchUp();
    for (let row = 0, pauseAt = performance.now() + SLICE_MS; row < rows.total && search === this.#search; row++) {
      const known = unchanged || rows.source(row) === this.#texts[row]?.content;
      if (known && row < search.counts.length) continue;
      const searchable = known ? this.#texts[row] : (this.#texts[row] = prepare(rows.source(row)));
      const text = searchable && search.query !== "" ? (searchable.text ?? textOf(searchable.content)) : undefined;
      search.counts[row] = text ? countMatches(text, searchable?.markdown ? search.markdown : search.plain) : 0;
      if ((row % 256 > 0 && (text?.length ?? 0) < 10_000) || performance.now() < pauseAt) continue;
      await nextTask();
      pauseAt = performance.now() + SLICE_MS;
    }
    if (search === this.#search) this.#checked = revision;
  }
}

function choose({ counts, at }: Search, step: 1 | 0 | -1, origin: number): Search["at"] {
  if (at && at.nth + step >= 0 && at.nth + step < (counts[at.row] ?? 0)) return { row: at.row, nth: at.nth + step };
  const first = (from: number) => {
    const row = counts.findIndex((count, row) => count > 0 && row >= from);
    return row < 0 ? undefined : { row, nth: 0 };
  };
  const last = (before: number) => {
    const row = counts.findLastIndex((count, row) => count > 0 && row < before);
    return row < 0 ? undefined : { row, nth: (counts[row] ?? 0) - 1 };
  };
  if (!at) return first(origin) ?? last(Infinity);
  return step === -1 ? (last(at.row) ?? last(Infinity)) : (first(at.row + 1) ?? first(0));
}

const prepare = (content: Content | undefined): Searchable | undefined =>
  content && {
    content,
    markdown: isMarkdown(content),
    text: "call" in content && content.stored ? undefined : textOf(content),
  };

function countMatches(text: string, pattern: RegExp): number {
  let count = 0;
  for (pattern.lastIndex = 0; pattern.test(text);) count++;
  return count;
}

/** The match with what is before and after it on its line. */
function contextOf(text: string, pattern: RegExp, nth: number): [string, string, string] {
  pattern.lastIndex = 0;
  for (let skipped = 0; skipped < nth; skipped++) pattern.test(text);
  const { index = 0, 0: match = "" } = pattern.exec(text) ?? {};
  const end = index + match.length;
  const before = text.slice(Math.max(0, index - CONTEXT_CHARACTERS), index).split(/[\r\n]/);
  const [after = ""] = text.slice(end, end + CONTEXT_CHARACTERS).split(/[\r\n]/);
  return [before.at(-1) ?? "", match.slice(0, 1000), after];
}
