import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { grouped } from "../../base/wording";
import { MAX_QUERY } from "../../view/search-pattern";
import type { Found } from "../../view/to-page";
import { IconButton } from "../controls";
import { post, useMessage } from "../host";
import { commandKey } from "../keys";
import { highlight } from "./highlights";
import { hasSelection } from "./selection";
import { useShortcuts } from "./shortcuts";

interface Props {
  log: RefObject<HTMLElement | null>;
  found: Found | undefined;
  show(this: void, range: Range): void;
  closed(this: void): void;
}

/** Find in chat. The host does the searching, since the page has only some of the rows. */
export function Find({ log, found: latest, show, closed }: Props) {
  const [open, setOpen] = useState(false);
  const [query, setQuery] = useState("");
  const field = useRef<HTMLInputElement>(null);
  const cameFrom = useRef<Element | null>(null);
  const found = open && query !== "" && latest?.query !== "" ? latest : undefined;
  const outOfSight = useHighlights(log, found, show);

  const search = (text: string, step: 1 | 0 | -1 = 0) => {
    setQuery(text);
    post({ type: "find", query: text, step });
  };
  const takeKeyboard = () => {
    field.current?.focus();
    field.current?.select();
  };
  const start = () => {
    const selected = log.current && hasSelection(log.current) ? String(getSelection()) : "";
    if (!open) cameFrom.current = document.activeElement;
    setOpen(true);
    search(selected.length <= MAX_QUERY && /^.+$/.test(selected) ? selected : query);
    takeKeyboard();
  };
  const close = () => {
    setOpen(false);
    post({ type: "endFind" });
    closed();
    const { current } = cameFrom;
    const stillThere = current instanceof HTMLElement && current.isConnected && current !== document.body;
    (stillThere ? current : log.current)?.focus({ preventScroll: true });
  };
  useMessage("find", start);
  useLayoutEffect(takeKeyboard, [open]);
  useShortcuts((event) => {
    const { key, shiftKey, target } = event;
    if (commandKey(event) === "f") return start;
    if (!open) return undefined;
    if (key === "F3" || (key === "Enter" && target === field.current)) return () => search(query, shiftKey ? -1 : 1);
    // In the message box Escape stops the turn, which someone who is closing Find does not mean.
    return key === "Escape" ? close : undefined;
  });

  if (!open) return null;
  const match = found?.match;
  const [before, matched, after] = match?.context ?? [];
  return (
    <div class="find" role="search">
      <div class="find-controls">
        <input
          ref={field}
          type="text"
          aria-label="Find in chat"
          placeholder="Find"
          maxLength={MAX_QUERY}
          spellcheck={false}
          value={query}
          onInput={({ currentTarget }) => search(currentTarget.value)}
        />
        <span class={`find-count${found && !match ? " none" : ""}`} aria-live="polite" aria-atomic>
          {found && (match ? `${grouped(match.number)} of ${grouped(found.total)}` : "No results")}
          {match && document.body.classList.contains("vscode-using-screen-reader") && (
            <span class="unseen">: {match.context.join("")}</span>
          )}
        </span>
        <IconButton icon="arrow-up" label="Previous Match" disabled={!match} onClick={() => search(query, -1)} />
        <IconButton icon="arrow-down" label="Next Match" disabled={!match} onClick={() => search(query, 1)} />
        <IconButton icon="close" label="Close Find" onClick={close} />
      </div>
      {match && outOfSight && (
        <p class="find-context" title="The match, from a part of the row that the chat leaves out">
          {before}
          <mark>{matched}</mark>
          {after}
        </p>
      )}
    </div>
  );
}

/** Goes to each new match and keeps the marks current. Returns whether the match is in a part that is not drawn. */
function useHighlights(log: Props["log"], found: Found | undefined, show: Props["show"]): boolean {
  const [outOfSight, setOutOfSight] = useState(false);
  useLayoutEffect(() => {
    const element = log.current;
    if (!element || !found?.match) return undefined;
    const current = highlight(element, found);
    setOutOfSight(!current);
    const heading = new Range();
    const row = element.querySelector(`[data-row="${found.match.row}"]`);
    if (row?.firstChild) heading.selectNode(row.firstChild);
    if (row) show(current ?? heading);
    const changes = new MutationObserver(() => highlight(element, found));
    changes.observe(element, { subtree: true, childList: true, characterData: true });
    return () => {
      changes.disconnect();
      highlight(element, undefined);
    };
  }, [found]);
  return outOfSight;
}
