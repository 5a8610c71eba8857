import { useLayoutEffect, useState } from "preact/hooks";
import type { FileQuery, FoundFile } from "../../view/markdown/file-reference";
import { listen, post } from "../host";

interface Watcher {
  readonly key: string;
  readonly query: FileQuery;
  redraw(): void;
}

/** Rows that rush past are gone before anything is asked for them. */
const GATHER_MS = 50;
const REMEMBERED = 5000;

const watchers = new Set<Watcher>();
const answers = new Map<string, FoundFile | null>();
/** The queries whose answer is up to date, or on its way. */
const asked = new Set<string>();
const waiting = new Map<number, string[]>();
let lastId = 0;
let timer: ReturnType<typeof setTimeout> | undefined;

function askSoon(): void {
  timer ??= setTimeout(() => {
    timer = undefined;
    const queries = new Map([...watchers].flatMap(({ key, query }) => (asked.has(key) ? [] : [[key, query]])));
    if (queries.size === 0) return;
    for (const key of queries.keys()) asked.add(key);
    waiting.set(++lastId, [...queries.keys()]);
    post({ type: "findFiles", id: lastId, queries: [...queries.values()] });
  }, GATHER_MS);
}

/** Files come and go during a turn, and while the person is elsewhere. */
function askAgain(): void {
  asked.clear();
  const shown = new Set([...watchers].map(({ key }) => key));
  if (answers.size > REMEMBERED) for (const key of answers.keys()) if (!shown.has(key)) answers.delete(key);
  askSoon();
}

window.addEventListener("focus", askAgain);
listen("update", ({ reset, state }) => {
  // Another chat may have another folder.
  if (reset) for (const each of [answers, waiting]) each.clear();
  if (reset || state.turn === null || "connection" in state) askAgain();
});
listen("foundFiles", ({ id, files }) => {
  const changed = new Set<string>();
  for (const [index, key] of waiting.get(id)?.entries() ?? []) {
    const file = files[index] ?? null;
    if (JSON.stringify(file) !== JSON.stringify(answers.get(key))) changed.add(key);
    answers.set(key, file);
  }
  waiting.delete(id);
  for (const watcher of watchers) if (changed.has(watcher.key)) watcher.redraw();
});

/** The file that is meant; null if there is none, and undefined until the host has said. */
export function useFoundFile({ names, below }: FileQuery): FoundFile | null | undefined {
  const key = JSON.stringify([below, names]);
  const [, setDrawn] = useState(0);
  useLayoutEffect(() => {
    const watcher = { key, query: { names, below }, redraw: () => setDrawn((drawn) => drawn + 1) };
    watchers.add(watcher);
    if (!asked.has(key)) askSoon();
    return () => void watchers.delete(watcher);
  }, [key]);
  return answers.get(key);
}
