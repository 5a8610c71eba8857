import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Splitter } from "../../src/view/markdown/splitter";
import { codeLines, lex } from "../../src/webview/markdown/lexer";

const LINES = [
  ["", "", "", "", "  ", "plain words", "**bold** and `code`", "*open", "close*", "😀 é", "# Title", "===", "---"],
  ["- item", "  - nested", "  continued", "1. first", "2) second", "- [x] done", "-", "> quote", ">", "> ```"],
  ["```", "```ts", "````", "~~~", "  ```", "   ~~~js", "    indented", "\ttabbed", "| a | b |", "|---|---|", "a | b"],
  ["<div>", "</div>", "<!--", "-->", "<script>", "[ref]: https://example.com", "[ref]"],
].flat();
const documents = (lineEnd) =>
  fc.array(fc.constantFrom(...LINES), { maxLength: 120, size: "max" }).map((lines) => lines.join(lineEnd));
const RUNS = { seed: 3, numRuns: Number(process.env.RUNS ?? 150) };

/** Well-formed Markdown: blocks within lists and quotes. */
const { nested } = fc.letrec((tie) => {
  const within = (opening, margin) => (lines) => lines.map((line, index) => (index === 0 ? opening : margin) + line);
  const joined = (gap) => (blocks) => blocks.flatMap((lines, index) => (index === 0 ? lines : [...gap, ...lines]));
  const some = (arbitrary, maxLength) => fc.array(arbitrary, { minLength: 1, maxLength, size: "max" });
  const code = some(fc.constantFrom("words", "", "  - item", "> quote", "~~~", "```", "# words", "| a |"), 20);
  const list = (opening) =>
    some(tie("nested"), 3).map((items) => items.flatMap(within(opening, " ".repeat(opening.length))));
  return {
    nested: some(tie("block"), 3).map(joined([""])),
    block: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(["plain words"], ["two", "words"], ["## words"], ["| a | b |", "|---|---|", "| words | 2 |"]),
      code.map((lines) => ["````ts", ...lines, "````"]),
      fc.oneof(list("- "), list("1. "), list("*   ")),
      tie("nested").map(within("> ", "> ")),
    ),
  };
});

function splitterOf(text, size) {
  const splitter = new Splitter(size);
  splitter.read(text);
  return splitter;
}
const split = (text, size) => splitterOf(text, size).pieces;

/** The paragraphs, headings, tables and code that are drawn, each with the lists and quotes that it lies in. */
function leaves(tokens, path = "") {
  return tokens.flatMap((token) => {
    const { type, lang, text } = token;
    if (type === "list") return token.items.flatMap((item) => leaves(item.tokens, `${path}${token.ordered ? 1 : "-"}`));
    if (type === "blockquote") return leaves(token.tokens, `${path}>`);
    if (type === "code") return { path, type, lang, code: codeLines(token) };
    if (type === "table") return { path, type, header: token.header.map(({ text }) => text), rows: token.rows.length };
    return { path, type: type === "text" ? "paragraph" : type, text: text?.trim() };
  });
}

function leavesOfPieces(pieces) {
  const all = [];
  for (const { source, reopens = 0, resumesCode } of pieces) {
    const own = leaves(lex(source)).slice(reopens);
    if (resumesCode) all.at(-1).code += own.shift().code;
    all.push(...own);
  }
  return all;
}

describe("for any Markdown", () => {
  test("any chunking gives the same pieces, and a finished piece changes only in its links", () => {
    const text = fc.oneof(documents("\n"), documents("\r\n"), documents(" "));
    fc.assert(
      fc.property(text, fc.array(fc.nat(900), { maxLength: 60, size: "max" }), (text, ends) => {
        const splitter = new Splitter(30);
        for (const end of [...ends.toSorted((a, b) => a - b), Infinity]) {
          const finished = splitter.pieces.slice(0, -1);
          splitter.read(text.slice(0, end));
          const kept = (piece, now) => now === piece || (now.source === piece.source && (now.links ?? piece.links));
          expect(finished.every((piece, index) => kept(piece, splitter.pieces[index]))).toBe(true);
        }
        expect(splitter.pieces).toEqual(split(text, 30));
      }),
      RUNS,
    );
  });

  test("the pieces draw as the whole does, and each cut code block can be had whole", () => {
    fc.assert(
      fc.property(nested, fc.constantFrom("\n", "\r\n"), (lines, lineEnd) => {
        const text = `${lines.join(lineEnd)}${lineEnd}`;
        const splitter = splitterOf(text, 60);
        const whole = leaves(lex(text));
        // Only a paragraph or a table that is cut becomes two.
        const steady = (all) => all.filter(({ type }) => type === "code" || type === "heading");
        expect(steady(leavesOfPieces(splitter.pieces))).toEqual(steady(whole));
        for (const [index, { cutsCode }] of splitter.pieces.entries())
          if (cutsCode) expect(whole.map(({ code }) => code)).toContain(splitter.code(index));
      }),
      RUNS,
    );
  });

  test("no word is lost, however small the pieces", () => {
    fc.assert(
      fc.property(documents("\n"), (text) => {
        const numbered = text.replace(/words|item|quote|indented/g, (_, at) => `w${at}`);
        const words = (source) => source.match(/w\d+/g) ?? [];
        expect(split(numbered, 8).flatMap(({ source }) => words(source))).toEqual(words(numbered));
      }),
      RUNS,
    );
  });
});

describe("a very long block", () => {
  const lines = (line, length = 5000) => Array.from({ length }, (_, index) => `${line(index)}\n`).join("");

  test.each([
    ["no list", "Write:\n\n", "", ""],
    ["a numbered item", "1. Write:\n\n", "   ", "1"],
    ["a nested item", "- Steps\n    - Write:\n", "      ", "--"],
    ["a quote", "> Write:\n", "> ", ">"],
  ])("of code in %s is cut into small pieces, and any of them gives back all of it", (_, before, margin, path) => {
    const code = lines((index) => (index % 7 === 0 ? "" : `  const value${index} = \`\${${index}}\`;`), 1000);
    const splitter = splitterOf(`${before}${`\`\`\`ts\n${code}\`\`\``.replace(/^/gm, margin)}\n\nThe end.\n`);
    const { pieces } = splitter;
    expect(Math.max(...pieces.map(({ source }) => source.length))).toBeLessThan(2200);
    expect(leavesOfPieces(pieces).slice(-2)).toEqual([
      { path, type: "code", lang: "ts", code },
      { path: "", type: "paragraph", text: "The end." },
    ]);
    const cut = pieces.flatMap(({ cutsCode }, index) => (cutsCode ? [index] : []));
    for (const index of [cut[0], cut[5], cut.at(-1)]) expect(splitter.code(index)).toBe(code);
  });

  test("of code is cut even within a line, which Copy gives whole", () => {
    const code = `a\n${"x".repeat(30_000)}\n${"y ".repeat(15_000)}\nb\n`;
    const splitter = splitterOf(`- \`\`\`json\n${`${code}\`\`\``.replace(/^/gm, "  ")}\n`);
    expect(Math.max(...splitter.pieces.map(({ source }) => source.length))).toBeLessThan(8100);
    expect(splitter.code(2)).toBe(code);
    expect(leavesOfPieces(splitter.pieces).map(({ code }) => code.replace(/\n/g, ""))).toEqual([
      code.replace(/\n/g, ""),
    ]);
  });

  test("that streams leaves in its row all that was drawn there, but for the start of one line", () => {
    const text = `Before.\n\n\`\`\`ts\n${lines((index) => `const value${index} = 1;`, 300)}\`\`\``;
    const splitter = new Splitter();
    for (let end = 0; end < text.length; end += 7) {
      const [index, { source }] = [splitter.pieces.length - 1, splitter.pieces.at(-1)];
      splitter.read(text.slice(0, end));
      expect(splitter.pieces[index].source.startsWith(source.replace(/.*$/, ""))).toBe(true);
    }
    expect(splitter.pieces).toHaveLength(3);
  });

  test("that is a table repeats its header", () => {
    const tables = leavesOfPieces(split(`| n | square |\n|---|---|\n${lines((n) => `| ${n} | ${n * n} |`)}`));
    expect(new Set(tables.map(({ header }) => header[1]))).toEqual(new Set(["square"]));
    expect(tables.length).toBeGreaterThan(5);
    expect(tables.reduce((sum, { rows }) => sum + rows, 0)).toBe(5000);
  });

  test("that is a list is cut between items, and keeps its numbers", () => {
    const lists = split(lines((index) => `${index + 1}. item\n      more`)).flatMap(({ source }) => lex(source));
    expect(lists.length).toBeGreaterThan(5);
    expect(lists.flatMap(({ start, items }) => items.map((_, index) => start + index))).toEqual(
      Array.from({ length: 5000 }, (_, index) => index + 1),
    );
  });

  test("with no line end is cut between characters", () => {
    const text = `a${"😀".repeat(20_000)}`;
    const sources = split(text).map(({ source }) => source);
    expect(sources.join("")).toBe(text);
    expect(sources.every((source) => source.isWellFormed() && source.length <= 8000)).toBe(true);
  });
});

test("a link gets its address when the definition arrives, pieces later", () => {
  const filler = "Some words.\n\n".repeat(400);
  const text = `See [the docs][Docs].\n\n${filler}[unused]: https://example.org/b\n[docs]: https://example.org/a`;
  const splitter = splitterOf(text.slice(0, 5000));
  const middle = splitter.pieces[1];
  splitter.read(text);
  const links = [["docs", "https://example.org/a"]];
  expect(splitter.pieces.map((piece) => piece.links)).toEqual([links, ...Array(9).fill(undefined), links]);
  expect(splitter.pieces[1]).toBe(middle);
});
