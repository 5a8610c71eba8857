import { searchPattern } from "../../view/search-pattern";
import type { Found } from "../../view/to-page";
import { textNodes } from "./points";

/** The chat's own labels, which the host does not search. */
const LABELS = ".button, .verdict, .duration, .line-counts, .output-actions, .run-row, .thought > .fold";
const BLOCKS = "p, li, div, pre, td, th, dt, dd, h1, h2, h3, h4, h5, h6, .diff > span, .tool-facts > *";
/** Beyond this many in the rows that are drawn, only the row that Find is at is marked. */
const MARKED = 2000;

/** A match may span several text nodes, such as a bold word and the plain one after it. */
function matchesIn(row: Element, pattern: RegExp): StaticRange[] {
  const nodes: { node: Text; start: number }[] = [];
  let text = "";
  let block;
  for (const node of textNodes(row)) {
    const parent = node.parentElement;
    if (!parent || parent.closest(LABELS)) continue;
    const own = parent.closest(BLOCKS);
    if (block && own !== block) text += "\n";
    block = own;
    nodes.push({ node, start: text.length });
    text += node.data;
  }
  return [...text.matchAll(pattern)].flatMap(({ index, 0: { length } }) => {
    const first = nodes.findLast(({ start }) => start <= index);
    const last = nodes.findLast(({ start }) => start < index + length);
    if (!first || !last) return [];
    // The browser would adjust every live range for each node that leaves the page.
    return new StaticRange({
      startContainer: first.node,
      startOffset: Math.min(index - first.start, first.node.length),
      endContainer: last.node,
      endOffset: Math.min(index + length - last.start, last.node.length),
    });
  });
}

/** Marks the matches in the rows that are drawn. Returns the one that Find is at, unless it lies in a part left out. */
export function highlight(log: Element, found: Found | undefined): Range | undefined {
  CSS.highlights.delete("match");
  CSS.highlights.delete("current-match");
  if (!found?.match) return undefined;
  const { row: index, nth, inRow } = found.match;
  const pattern = searchPattern(found.query);
  const all = new Highlight();
  let current: StaticRange | undefined;
  for (const row of log.querySelectorAll<HTMLElement>("[data-row]")) {
    const isCurrent = Number(row.dataset.row) === index;
    const ranges = isCurrent || all.size < MARKED ? matchesIn(row, pattern) : [];
    for (const range of ranges) all.add(range);
    if (isCurrent && ranges.length >= inRow) current = ranges[nth];
  }
  CSS.highlights.set("match", all);
  if (!current) return undefined;
  const range = new Range();
  range.setStart(current.startContainer, current.startOffset);
  range.setEnd(current.endContainer, current.endOffset);
  CSS.highlights.set("current-match", Object.assign(new Highlight(range), { priority: 1 }));
  return range;
}
