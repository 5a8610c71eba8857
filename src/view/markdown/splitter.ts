import { Blocks, codeIn, type Container, type Fence, isBlank, type Line } from "./blocks";
import { type Links, linksOfParts, mayDefineLinks, type References, referencesIn } from "./references";

/** A part of a reply that is Markdown by itself. */
export interface Piece {
  readonly source: string;
  /** How many list items and quotes it starts inside. It opens each again with an empty heading, not to be drawn. */
  readonly reopens?: number;
  /** It starts with the rest of a code block, whose opening line it repeats. */
  readonly resumesCode?: boolean;
  /** It ends inside a code block, which it closes. */
  readonly cutsCode?: boolean;
  /** The links that it uses or defines, wherever in the reply their other half is. */
  readonly links?: Links;
}

/** Where a piece starts in the reply, and what it needs in front to be inside the same blocks. */
interface Start extends Pick<Piece, "reopens" | "resumesCode"> {
  readonly at: number;
  readonly repeat: string;
}

interface CodeBlock {
  readonly containers: readonly Container[];
  readonly fence: Fence;
  readonly from: number;
  to?: number;
}

/** How much of a line decides whether a piece may start with it. No more than this ever moves to the next piece. */
const LINE_START = 64;
/** The shorter the last piece is, the less the page has to draw again for each chunk. */
const CLEAN_CUT = 1 / 4;
const LINE_END = /\r\n?|\n/g;

/**
 * Cuts Markdown into pieces as it streams, reading each character once. Every piece but the last is final, so it is
 * drawn once and can leave the DOM. Cuts depend only on the text, never on how it was chunked.
 */
export class Splitter {
  readonly pieces: Piece[] = [{ source: "" }];
  readonly #size: number;
  readonly #blocks = new Blocks();
  /** By the index of a piece that is cut off in it. */
  readonly #codeBlocks = new Map<number, CodeBlock>();
  #codeBlock: CodeBlock | undefined;
  /** Of each piece, once the reply seems to define a link. */
  #references: References[] | undefined;
  #text = "";
  #start: Start = { at: 0, repeat: "" };
  /** The line that has not ended yet. `placed` is set once it is known which piece it starts in. */
  #line = { at: 0, searched: 0, placed: false };

  /** Pieces are a quarter of `size` long where a cut does not show, and up to several times `size` to keep a block whole. */
  constructor(size = 2000) {
    this.#size = size;
  }

  /** `text` is all of the reply so far. */
  read(text: string): void {
    if (text.length === this.#text.length) return;
    this.#text = text;
    const firstChanged = this.pieces.length - 1;
    this.pieces.pop();
    // A carriage return waits for the line feed that may follow it.
    const end = text.endsWith("\r") ? text.length - 1 : text.length;
    for (let lineEnd; (LINE_END.lastIndex = this.#line.searched), (lineEnd = LINE_END.exec(text));) {
      if (lineEnd.index >= end) break;
      this.#readLine(lineEnd.index, lineEnd.index + lineEnd[0].length);
    }
    this.#line.searched = end;
    if (end - this.#line.at >= LINE_START) this.#cutAround(end);
    this.pieces.push(this.#pieceUpTo(end));
    this.#joinLinks(firstChanged);
  }

  /** The whole of the code block in which the piece at `index` is cut off. */
  code(index: number): string {
    const block = this.#codeBlocks.get(index);
    return block ? codeIn(this.#text.slice(block.from, block.to), block.containers, block.fence) : "";
  }

  #readLine(end: number, next: number): void {
    const blocks = this.#blocks;
    const { at } = this.#line;
    const least = this.#size * (blocks.afterBlankLine ? CLEAN_CUT : 1);
    if (end - this.#start.at >= least) this.#cutAround(end);
    blocks.read(this.#lineUpTo(end, this.#size * 4));
    const { containers, fence } = blocks;
    if (fence !== this.#codeBlock?.fence) {
      if (this.#codeBlock) this.#codeBlock.to = at;
      this.#codeBlock = fence && { containers, fence, from: next };
    }
    this.#line = { at: next, searched: next, placed: false };
  }

  #lineUpTo(end: number, most: number): Line {
    const { at } = this.#line;
    return this.#blocks.place(this.#text.slice(at, Math.min(end, at + Math.max(most, LINE_START))));
  }

  /** Makes the cuts that are due before the present line and, if it is very long, within it. */
  #cutAround(end: number): void {
    const line = this.#lineUpTo(end, LINE_START);
    const { at, placed } = this.#line;
    this.#line.placed = true;
    if (!placed && at - this.#start.at >= this.#size * this.#sizesBefore(line)) this.#cut(at, line);
    const longest = Math.max(this.#size * 4, LINE_START);
    for (let from; end - (from = Math.max(at, this.#start.at)) > longest;) {
      const space = this.#text.slice(from, from + longest).lastIndexOf(" ");
      const splitsPair = /[\uDC00-\uDFFF]/.test(this.#text.charAt(from + longest));
      this.#cut(from + (space > longest / 2 ? space + 1 : longest - Number(splitsPair)), line);
    }
  }

  /** How many times `size` a piece must be to end before this line. The more a cut would show, the longer it waits. */
  #sizesBefore(line: Line): number {
    const blocks = this.#blocks;
    if (blocks.isCode(line)) return 1;
    if (isBlank(line.rest) || (blocks.fence && line.depth === blocks.containers.length)) return blocks.fence ? 8 : 4;
    if (blocks.startsItem(line)) return blocks.afterBlankLine && blocks.containers.length === 0 ? CLEAN_CUT : 2;
    if (!blocks.afterBlankLine || /^(?: {4}| *\t)/.test(line.rest)) return 4;
    return line.depth === 0 ? CLEAN_CUT : 2;
  }

  #cut(at: number, line: Line): void {
    const blocks = this.#blocks;
    let [repeat, margins] = ["", ""];
    for (const { opening, margin } of blocks.containers.slice(0, line.depth)) {
      repeat += `${margins}${opening}#\n`;
      margins += margin;
    }
    const inCode = line.depth === blocks.containers.length ? this.#codeBlock : undefined;
    const fence = inCode?.fence;
    const midLine = at > this.#line.at;
    if (inCode) this.#codeBlocks.set(this.pieces.length, inCode);
    // In a list, a block that is left open would lose its last blank lines.
    const closing = fence && `${midLine ? "\n" : ""}${margins}${fence.marks}`;
    this.pieces.push({ ...this.#pieceUpTo(at, closing), ...(fence && { cutsCode: true }) });

    const header = line.rest.includes("|") && !midLine ? blocks.tableHeader : undefined;
    if (fence) repeat += `${margins}${fence.indent}${fence.marks}${fence.info.slice(0, LINE_START)}\n`;
    else if (header && header.join("").length < this.#size * 2)
      repeat += header.map((each) => `${margins}${each}\n`).join("");
    if (midLine) repeat += margins + (fence?.indent ?? "");
    this.#start = { at, repeat, ...(line.depth > 0 && { reopens: line.depth }), ...(fence && { resumesCode: true }) };
  }

  #pieceUpTo(end: number, closing = ""): Piece {
    const { at, repeat, ...place } = this.#start;
    // A slice would keep alive the whole reply as it was at that moment, and each chunk makes another.
    return { source: structuredClone(repeat + this.#text.slice(at, end) + closing), ...place };
  }

  /** A definition may come long after its link, so this is the one change that a finished piece can get. */
  #joinLinks(firstChanged: number): void {
    const { pieces } = this;
    if (!this.#references && !pieces.slice(firstChanged).some(({ source }) => mayDefineLinks(source))) return;
    const known = this.#references?.slice(0, firstChanged) ?? [];
    this.#references = [...known, ...pieces.slice(known.length).map(({ source }) => referencesIn(source))];
    for (const [index, links] of linksOfParts(this.#references).entries()) {
      const { links: old = [], ...piece } = pieces[index] ?? { source: "" };
      if (old.join() !== links.join()) pieces[index] = links.length > 0 ? { ...piece, links } : piece;
    }
  }
}
