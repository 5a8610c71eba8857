/** A list item or a quote. */
export interface Container {
  /** What its first line starts with, such as `1. ` or `> `. */
  readonly opening: string;
  /** What its other lines start with. */
  readonly margin: string;
}

export interface Fence {
  readonly indent: string;
  readonly marks: string;
  readonly info: string;
}

/** A line without the margins of the containers that it is still in. */
export interface Line {
  readonly depth: number;
  readonly rest: string;
}

/** Deeper ones are taken for text, since every piece repeats those that it starts in. */
const MAX_CONTAINERS = 12;
const OPENING = /^ {0,3}(?:(>) ?|(?:[-*+]|(\d{1,9})[.)])(?: {1,4}(?=\S)|[ \t]|$))/;
const FENCE = /^( {0,3})(`{3,}(?=[^`]*$)|~{3,})(.*)/;
const RULE = /^ {0,3}([-*_])(?:[ \t]*\1){2,}[ \t]*$/;
const HEADING_OR_RULE = new RegExp(String.raw`${RULE.source}|^ {0,3}#{1,6}(?:[ \t]|$)`);
const TABLE_RULE = /^(?=.*\|)(?=.*-)[-|: \t]+$/;

export const isBlank = (text: string): boolean => text.trim() === "";

function fenceIn(text: string): Fence | undefined {
  const match = FENCE.exec(text);
  return match ? { indent: match[1] ?? "", marks: match[2] ?? "", info: match[3] ?? "" } : undefined;
}

/** Takes up to `columns` of white space off the start. */
function outdent(text: string, columns: number): { rest: string; enough: boolean } {
  let at = 0;
  let column = 0;
  for (; column < columns && (text[at] === " " || text[at] === "\t"); at++)
    column += text[at] === " " ? 1 : 4 - (column % 4);
  return { rest: text.slice(at), enough: column >= columns || at === text.length };
}

function inside(containers: readonly Container[], text: string): Line {
  let depth = 0;
  let rest = text;
  for (const { margin } of containers) {
    if (margin === "> ") {
      const mark = /^ {0,3}> ?/.exec(rest);
      if (!mark) break;
      rest = rest.slice(mark[0].length);
    } else {
      const outdented = outdent(rest, margin.length);
      if (!outdented.enough && !isBlank(rest)) break;
      rest = outdented.rest;
    }
    depth++;
  }
  return { depth, rest };
}

/** The code in the lines of a fenced block, without their margins. */
export function codeIn(lines: string, containers: readonly Container[], { indent }: Fence): string {
  const code = lines.split(/\r\n?|\n/).map((line) => outdent(inside(containers, line).rest, indent.length).rest);
  return code.join("\n").replace(/(?<=[^\n])$/, "\n");
}

/**
 * Follows which blocks are open, a line at a time and by CommonMark's rules. That is all that cutting a reply needs,
 * so only the page parses Markdown.
 */
export class Blocks {
  containers: readonly Container[] = [];
  fence: Fence | undefined;
  /** The first two lines of the table that is open. */
  tableHeader: readonly [string, string] | undefined;
  #previous = "";
  #inParagraph = false;

  get afterBlankLine(): boolean {
    return isBlank(this.#previous);
  }

  place(text: string): Line {
    return inside(this.containers, text);
  }

  /** Whether the line belongs to the open fenced block, and does not close it. */
  isCode(line: Line): boolean {
    return this.#inFence(line) && !this.#closesFence(line);
  }

  startsItem(line: Line): boolean {
    return !this.#inFence(line) && this.#opened(line).containers.some(({ margin }) => margin !== "> ");
  }

  read(line: Line): void {
    if (this.#inFence(line)) {
      if (this.#closesFence(line)) this.fence = undefined;
      this.#previous = this.fence ? "```" : line.rest;
      return;
    }
    const { containers, rest } = this.#opened(line);
    const fence = fenceIn(rest);
    const isText = !fence && !isBlank(rest) && !HEADING_OR_RULE.test(rest);
    const goesOn = isText && this.#inParagraph && containers.length === 0;
    // A paragraph's next line may leave out its margins.
    const lazy = goesOn && !this.tableHeader;
    if (!lazy && (containers.length > 0 || line.depth < this.containers.length)) {
      this.containers = [...this.containers.slice(0, line.depth), ...containers];
      this.tableHeader = undefined;
    } else if (!goesOn) this.tableHeader = undefined;
    else if (!this.tableHeader && this.#previous.includes("|") && TABLE_RULE.test(rest))
      this.tableHeader = [this.#previous, rest];
    this.fence = fence;
    this.#inParagraph = isText && (goesOn ? !/^ {0,3}(?:=+|-+) *$/.test(rest) : !/^(?: {4}| *\t)/.test(rest));
    this.#previous = containers.length > 0 && isBlank(rest) ? line.rest : rest;
  }

  #inFence({ depth }: Line): boolean {
    return this.fence !== undefined && depth === this.containers.length;
  }

  #closesFence({ rest }: Line): boolean {
    const marks = /^ {0,3}(`+|~+)[ \t]*$/.exec(rest)?.[1];
    return this.fence !== undefined && marks?.startsWith(this.fence.marks) === true;
  }

  #opened({ depth, rest }: Line): { containers: Container[]; rest: string } {
    const containers: Container[] = [];
    for (let match; depth + containers.length < MAX_CONTAINERS && (match = OPENING.exec(rest)) && !RULE.test(rest);) {
      const [written, quote, number = "1"] = match;
      const after = rest.slice(written.length);
      const interrupts = this.#inParagraph && depth === this.containers.length && containers.length === 0;
      if (interrupts && !quote && (Number(number) !== 1 || isBlank(after))) break;
      const opening = written.replace(/(?<=[^ \t])\t?$/, " ");
      containers.push({ opening, margin: quote ? "> " : " ".repeat(opening.length) });
      rest = after;
    }
    return { containers, rest };
  }
}
