import * as vscode from "vscode";
import { count } from "../../base/wording";
import { originOf } from "../../dialogs/origin";
import type { Presenter } from "../../dialogs/presenter";
import type { Chats } from "../../session/chats";
import { plainMessage } from "../plain-text";

const SHOW = "droid.showPendingApproval";
/** A new item lays the status bar out again, so a dialog that opens with it is drawn first. */
const AFTER_DIALOG_MS = 50;

/** The status item that shows while any request is open, and the notification for one whose dialog is held back. */
export function announceWaiting(presenter: Presenter, chats: Chats): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("approval", vscode.StatusBarAlignment.Right, 1002);
  item.name = "Droid Approval";
  item.command = SHOW;
  item.text = "$(bell-dot) Approval waiting";
  item.backgroundColor = new vscode.ThemeColor("statusBarItem.warningBackground");

  let open = 0;
  const drawItem = () => {
    const now = chats.all.reduce((sum, { approvals }) => sum + approvals.size, 0);
    if (now === open) return;
    open = now;
    item.tooltip = open === 1 ? "Show Droid's request" : `Show the next of Droid's ${open} requests`;
    if (open === 0) item.hide();
    else setTimeout(() => open > 0 && item.show(), AFTER_DIALOG_MS);
  };

  let notice: { text: string; close(): void } | undefined;
  /** A progress notice is the only kind that an extension can take down again, so this one never goes stale. */
  const drawNotice = () => {
    const { held } = presenter;
    const where = held.length > 1 ? count(held.length, "chat") : held[0] && originOf(held[0].chat, chats.all);
    const text = held.length > 0 ? `Droid is waiting for your approval${where ? ` in ${where}` : ""}.` : undefined;
    if (text === notice?.text) return;
    notice?.close();
    notice = undefined;
    if (text === undefined) return;
    const closed = new Promise<void>((close) => (notice = { text, close }));
    const title = `${plainMessage(text)} [Show Request](command:${SHOW})`;
    void vscode.window.withProgress({ location: vscode.ProgressLocation.Notification, title }, () => closed);
  };

  const drawing = presenter.onChange(() => {
    drawItem();
    drawNotice();
  });
  return vscode.Disposable.from(drawing, item, { dispose: () => notice?.close() });
}
