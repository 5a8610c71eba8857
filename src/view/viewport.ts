import { isDeepStrictEqual } from "node:util";
import type { Chat } from "../session/chat";
import type { Item } from "../session/items";
import { head } from "./excerpt";
import type { Piece } from "./markdown/splitter";
import type { Place } from "./messages/reading";
import { Rows } from "./rows";
import type { PageUpdate, Row, RowWindow } from "./to-page";
import { opensByItself, toolRow } from "./tool-row";

/** About how many pixels of rows are drawn on each side of the person's place. */
const REACH_PX = 4000;
/** The width that is assumed where the window must cover a page of any width. */
const WIDE_PX = 720;
/** In square pixels. */
const CHARACTER_AREA = 120;
const REMEMBERED_FOLDS = 500;
const MESSAGE = { characters: 20_000 };

/** In pixels. */
export interface PageSize {
  readonly width: number;
  readonly height: number;
}

/** Everything that decides how a row is drawn. */
interface Version {
  readonly content: Item | Piece | string;
  readonly open: boolean;
  readonly whole: boolean;
  readonly nested: boolean;
  readonly endsReply: boolean;
}

const same = (a: Version, b: Version | undefined) =>
  a.content === b?.content &&
  a.open === b.open &&
  a.whole === b.whole &&
  a.nested === b.nested &&
  a.endsReply === b.endsReply;

/** Where the person is in a chat and what they have unfolded, and so which rows their page needs. */
export class Viewport {
  readonly rows: Rows;
  /** The last update left out rows that are off the screen. */
  partial = false;
  /** It also had no row in common with the one before. */
  flooded = false;

  readonly #chat: Chat;
  readonly #folds: Map<string, boolean>;
  #place: Place | undefined;
  /** The place was not chosen by scrolling, so the page must be told of it. */
  #moved = false;
  /** The saved place waits for Droid to replay its row. */
  #restoring: boolean;
  /** A row that is unfolded only for as long as it holds the match that Find is at. */
  #revealed: number | undefined;
  /** The row that the window is around. It lags behind the place, so that the window moves in steps. */
  #centre = 0;
  #drawn: { readonly window: RowWindow; readonly versions: ReadonlyMap<number, Version> } | undefined;

  constructor(chat: Chat) {
    this.#chat = chat;
    this.rows = new Rows(chat.transcript.items);
    this.#folds = new Map(chat.bookmark.folds);
    this.#restoring = chat.bookmark.place !== undefined;
  }

  /** Absent while the view follows the end. */
  get place(): Place | undefined {
    return this.#place;
  }

  get folds(): [string, boolean][] {
    return [...this.#folds];
  }

  /** The page is a new one, and has nothing. */
  restart(): void {
    this.#drawn = undefined;
    this.#moved = this.#place !== undefined;
  }

  scrolled(place: Place | undefined): void {
    this.#place = place;
    this.#restoring = false;
    const { row = 0, ...within } = place ?? { offset: 0 };
    this.#chat.bookmark = { ...this.#chat.bookmark, place: place && { key: this.rows.key(row), ...within } };
  }

  /** Goes to the prompt before or after the place, and past the last one to the end. */
  toPrompt(step: 1 | -1): void {
    const { row, offset, character } = this.#place ?? { row: this.rows.total, offset: 0 };
    const at = offset > 0 || character ? row + 0.5 : row;
    const { prompts } = this.rows;
    const prompt = step === 1 ? prompts.find((each) => each > at) : (prompts.findLast((each) => each < at) ?? 0);
    this.#moveTo(prompt === undefined || this.rows.total === 0 ? undefined : { row: prompt, offset: 0 });
  }

  fold(key: string, open: boolean): void {
    if (this.#revealedKeys().includes(key)) this.keepRevealed();
    this.#setFold(key, open);
  }

  /** Unfolds a row and has it drawn, in place of the one that was revealed before. */
  reveal(row: number | undefined): void {
    this.#revealed = row;
    if (row !== undefined && !this.#drawn?.versions.has(row)) this.#moveTo({ row, offset: 0 });
  }

  /** Leaves the revealed row open, as if the person had opened it. */
  keepRevealed(): void {
    for (const key of this.#revealedKeys()) this.#setFold(key, true);
    this.#revealed = undefined;
  }

  /** What the page lacks, and whether that is anything. With `screen`, rows that rushed past it are left out. */
  next(screen?: PageSize): Pick<PageUpdate, "window" | "rows" | "moveTo"> & { changed: boolean } {
    this.rows.catchUp();
    this.#restorePlace();
    const drawn = this.#drawn;
    const whole = this.#window();
    const window = !screen || (this.#place && !this.#moved) ? whole : this.#urgentPart(whole, screen);
    this.partial = window.from > whole.from || window.to < whole.to;
    this.flooded = this.partial && !this.#place && window.from >= (drawn?.window.to ?? 0);

    const versions = new Map<number, Version>();
    const rows: [number, Row | null][] = [];
    for (let index = window.from; index < window.to; index++) {
      const version = this.#version(index);
      const before = drawn?.versions.get(index);
      if (version) versions.set(index, version);
      if (version ? !same(version, before) : before) rows.push([index, version ? this.#row(index, version) : null]);
    }
    const moveTo = this.#moved ? (this.#place ?? "end") : undefined;
    this.#moved = false;
    this.#drawn = { window, versions };
    const changed = rows.length > 0 || moveTo !== undefined || !isDeepStrictEqual(window, drawn?.window);
    return { window, rows, moveTo, changed };
  }

  #moveTo(place: Place | undefined): void {
    this.#moved = true;
    this.scrolled(place);
  }

  #restorePlace(): void {
    const { bookmark, connection, turn } = this.#chat;
    if (this.#restoring && turn) this.scrolled(undefined);
    if (!this.#restoring || !bookmark.place || connection.state !== "ready") return;
    const { key, ...within } = bookmark.place;
    const row = this.rows.withKey(key);
    this.#moveTo(row === undefined ? undefined : { row, ...(this.rows.key(row) === key ? within : { offset: 0 }) });
  }

  #setFold(key: string, open: boolean): void {
    this.#folds.delete(key);
    this.#folds.set(key, open);
    this.#chat.bookmark = { ...this.#chat.bookmark, folds: this.folds.slice(-REMEMBERED_FOLDS) };
  }

  #revealedKeys(): string[] {
    const row = this.#revealed;
    return row === undefined ? [] : [row, this.rows.parent(row) ?? row].map((each) => this.rows.key(each));
  }

  /** Whether the row was opened or closed on purpose. */
  #chosen(row: number): boolean | undefined {
    const revealed = this.#revealed;
    if (revealed !== undefined && (row === revealed || row === this.rows.parent(revealed))) return true;
    return this.#folds.size === 0 ? undefined : this.#folds.get(this.rows.key(row));
  }

  /** Absent for a row that is folded away. */
  #version(row: number): Version | undefined {
    const content = this.rows.content(row);
    if (content === undefined) return undefined;
    const parent = this.rows.parent(row);
    // A lookup that the person is reading does not vanish when a second one turns it into a run.
    if (parent !== undefined && !(this.#chosen(parent) ?? this.#chosen(row))) return undefined;
    const { turn } = this.#chat;
    const isTool = typeof content === "object" && "call" in content;
    const chosen = this.#chosen(row);
    return {
      content,
      open: chosen ?? (isTool && opensByItself(content)),
      whole: chosen === true,
      nested: parent !== undefined,
      endsReply: this.rows.endsReply(row, turn === "running" || turn === "stopping"),
    };
  }

  #row(index: number, { content, open, whole, nested, endsReply }: Version): Row {
    const fold = { key: this.rows.key(index), open, whole, nested };
    if (typeof content === "string") return { kind: "run", summary: content, fold };
    if (!("kind" in content)) return { kind: "text", ...content, endsReply };
    switch (content.kind) {
      case "user":
        return { ...content, ...head(content.text, MESSAGE) };
      case "text":
      case "thought":
        return { kind: "thought", ...head(open ? content.text : "", MESSAGE), fold };
      case "tool":
        return toolRow(content, fold, this.#chat.folder);
      default:
        return content;
    }
  }

  /** The rows around the place, or at the end without one. */
  #window(): RowWindow {
    const { total } = this.rows;
    const at = Math.min(this.#place?.row ?? total, total);
    const near = () =>
      this.#centre >= this.#walk(at, -1, REACH_PX / 4) && this.#centre <= this.#walk(at, 1, REACH_PX / 4);
    if (!this.#place || !near()) this.#centre = at;
    return { from: this.#walk(this.#centre, -1, REACH_PX), to: this.#walk(this.#centre, 1, REACH_PX), total };
  }

  /**
   * The part of a window that is needed now: what may be in view at a place that was jumped to, or else the last
   * screenful and what joins it and is drawn already.
   */
  #urgentPart(window: RowWindow, { width, height }: PageSize): RowWindow {
    const screenful = (row: number, step: 1 | -1, share = 1) =>
      this.#walk(row, step, Math.min(Math.max(height * share, 100), REACH_PX), Math.max(width, 250));
    if (this.#place) {
      const at = Math.min(this.#place.row, window.total - 1);
      const [from, to] = [screenful(at, -1, 0.5), screenful(at + 1, 1)];
      // Near the end, the view cannot scroll far enough to have the place at its top.
      const top = Math.min(from, screenful(window.total, -1));
      return { ...window, from: Math.max(top, window.from), to: Math.min(to, window.to) };
    }
    const drawn = this.#drawn?.window;
    const last = screenful(window.total, -1);
    return { ...window, from: drawn && drawn.to >= last ? Math.min(last, Math.max(drawn.from, window.from)) : last };
  }

  /** The boundary between rows that lies `distance` pixels from the top of row `start`. */
  #walk(start: number, step: 1 | -1, distance: number, width = WIDE_PX): number {
    const end = step === 1 ? this.rows.total : 0;
    let at = start;
    for (let left = distance; left > 0 && at !== end; at += step)
      left -= leastHeight(this.#version(step === 1 ? at : at - 1), width);
    return at;
  }
}

/** Blank lines and fences take little room, so each line counts for about half its height. */
const leastTextHeight = (source: string, width: number) =>
  Math.max((source.length * CHARACTER_AREA) / width, source.split("\n").length * 10);

/** A low guess, so that the window covers the view. */
function leastHeight(version: Version | undefined, width: number): number {
  if (!version) return 0;
  const { content, nested } = version;
  if (typeof content === "string" || nested) return 22;
  if (!("kind" in content)) return 16 + leastTextHeight(content.source.slice(0, 8000), width);
  return content.kind === "thought" ? 26 : 40;
}
