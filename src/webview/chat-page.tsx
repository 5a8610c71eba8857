import { render } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Activity, Announcer } from "./activity";
import { ignoreSecondClicks } from "./clicks";
import { Dock } from "./dock/dock";
import { replaceText } from "./dock/field";
import { reportFocus, takeFocus } from "./focus";
import { restoreFolds } from "./folds";
import { listen, nowShowing, post, useMessage } from "./host";
import { EmptyState } from "./log/empty-state";
import { Log } from "./log/log";
import { UserMessage } from "./log/row-view";
import { WorktreeBar } from "./worktree-bar";
import type { ChatState, Found, PageUpdate, Row, RowWindow } from "../view/to-page";

const FIRST_UPDATE_MS = 100;

interface Model {
  readonly state: ChatState;
  readonly window: RowWindow;
  readonly rows: ReadonlyMap<number, Row>;
  readonly move: Pick<PageUpdate, "moveTo">;
  readonly found: Found | undefined;
  readonly draft: { readonly text: string };
}

/** Draws each update from the host at once, and says so: the host sends no other until then. */
export function showChat(root: HTMLElement): void {
  let model: Model | undefined;
  let chats = 0;
  let asking = false;
  listen("update", ({ reset, state, window, rows, moveTo, found, draft, asked }) => {
    // An update that crossed the question would be drawn again by the answer, over what is typed in between.
    if (asking && !asked) return;
    asking = false;
    if (reset) {
      nowShowing(reset.chat);
      restoreFolds(reset.folds);
      model = undefined;
      chats++;
    }
    const drawn = new Map([...(model?.rows ?? [])].filter(([index]) => index >= window.from && index < window.to));
    for (const [index, row] of rows) {
      if (row) drawn.set(index, row);
      else drawn.delete(index);
    }
    model = {
      state: model && Object.keys(state).length === 0 ? model.state : ({ ...model?.state, ...state } as ChatState),
      window,
      rows: drawn,
      move: moveTo || !model ? { moveTo } : model.move,
      found: found ?? model?.found,
      draft: draft === undefined && model ? model.draft : { text: draft ?? "" },
    };
    try {
      render(<ChatPage key={chats} {...model} />, root);
    } finally {
      post({ type: "drawn", width: innerWidth, height: innerHeight });
    }
  });
  // VS Code holds the first update for a page that is loading. One that it has loaded anew must ask.
  setTimeout(() => {
    asking = model === undefined;
    if (asking) post({ type: "ready" });
  }, FIRST_UPDATE_MS);
  reportFocus();
  ignoreSecondClicks();
  // While the person types in any field, approval dialogs wait, so that no keystroke lands in one.
  root.addEventListener(
    "input",
    ({ target }) => (target as Element).matches("textarea, [type=text]") && post({ type: "typing" }),
  );
}

function ChatPage({ state, window: rowWindow, rows, move, found, draft }: Model) {
  const [sent, setSent] = useState(0);
  const field = useRef<HTMLTextAreaElement>(null);
  const { sending } = state;

  // When a focused button goes away, or the view is entered, the message field is the place to be.
  const catchFocus = () => {
    const adrift = document.hasFocus() && document.activeElement === document.body;
    if (adrift && getSelection()?.type !== "Range" && !document.querySelector(".log:hover")) field.current?.focus();
  };
  useMessage("focus", () => {
    takeFocus();
    field.current?.focus();
    post({ type: "focusTaken" });
  });
  useLayoutEffect(catchFocus, [state]);
  useLayoutEffect(() => {
    window.addEventListener("focus", catchFocus);
    return () => window.removeEventListener("focus", catchFocus);
  }, []);

  const dock = useMemo(
    () => <Dock state={state} draft={draft} field={field} sent={() => setSent((count) => count + 1)} />,
    [state, draft],
  );
  const empty = rowWindow.total === 0 && !sending;
  return (
    <main class="chat">
      {state.worktree && <WorktreeBar {...state.worktree} />}
      <Log
        sent={sent}
        window={rowWindow}
        rows={rows}
        move={move}
        found={found}
        intro={
          empty && (
            <EmptyState
              permissions={state.permissions}
              suggest={(text) => replaceText(field.current, text, field.current?.value.length)}
            />
          )
        }
      >
        {sending && (
          <div class="row user-row">
            <UserMessage message={sending} />
          </div>
        )}
        {!empty && <Activity state={state} />}
      </Log>
      {dock}
      <Announcer
        state={state}
        last={[2, 1].map((back) => rows.get(rowWindow.total - back)).findLast((row) => row?.kind !== "changes")}
      />
    </main>
  );
}
