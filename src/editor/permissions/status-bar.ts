import * as vscode from "vscode";
import { visibleLine } from "../../base/visible";
import type { Bridge } from "../bridge";
import { describeWindow } from "./window-status";

/** The sign that Droid is working would only flicker for a shorter turn. A level is never shown late. */
const WORKING_MS = 300;

export function registerStatusBar({ chats, statusNotes, entry }: Bridge): vscode.Disposable {
  let scheduled = false;
  let working: NodeJS.Timeout | undefined;
  const draw = () => {
    clearTimeout(working);
    working = undefined;
    scheduled = false;
    const chat = chats.focused;
    const { aside, lines, ...status } = describeWindow(chat, chats.all);
    entry.permissionsItem.show({ ...status, lines: [...lines, ...statusNotes.all].map(visibleLine) }, aside);
  };
  draw();

  const drawSoon = () => {
    if (!scheduled) queueMicrotask(draw);
    scheduled = true;
  };
  return vscode.Disposable.from(
    chats.watch(["permissions", "title"], drawSoon),
    chats.watch(["turn"], (chat) => {
      if (chat.busy && chat === chats.focused) working ??= setTimeout(draw, WORKING_MS);
      else drawSoon();
    }),
    { dispose: () => clearTimeout(working) },
    chats.onListChange(drawSoon),
    chats.onFocus(drawSoon),
    statusNotes.onChange(drawSoon),
  );
}
