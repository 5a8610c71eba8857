import * as vscode from "vscode";
import { realPathOf } from "../../base/paths";
import { count } from "../../base/wording";
import { AgentError, type SessionSummary } from "../../session/agent";
import type { Chat } from "../../session/chat";
import type { SavedChat } from "../../session/saved";
import type { Bridge } from "../bridge";
import { plainLabel, plainMessage } from "../plain-text";
import { worktreesOf } from "../worktrees/list";
import { openChat } from "./commands";

type Place = Pick<SavedChat, "worktree"> & { readonly folder: string };
type Row = vscode.QuickPickItem & { readonly session: SessionSummary; readonly place: Place };

export function registerHistory(bridge: Bridge): vscode.Disposable {
  return vscode.Disposable.from(
    bridge.chatCommand("droid.chatHistory", (chat) => showHistory(bridge, chat)),
    bridge.surfaces.on("showHistory", (_, { chat }) => showHistory(bridge, chat)),
  );
}

async function showHistory(bridge: Bridge, chat: Chat): Promise<void> {
  await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: "Starting Droid" }, () =>
    chat.connection.start(),
  );
  const { agent } = chat.connection;
  const { folder, worktree } = chat;
  // The chat says why Droid did not start.
  if (!agent || !folder) return bridge.surfaces.reveal(chat);

  const picker = vscode.window.createQuickPick<Row>();
  let open = true;
  Object.assign(picker, { title: "Droid: Chat History", placeholder: "Search this folder's sessions", busy: true });
  picker.onDidAccept(() => {
    const [picked] = picker.selectedItems;
    if (!picked) return;
    picker.hide();
    void reopen(bridge, picked);
  });
  picker.onDidHide(() => {
    open = false;
    picker.dispose();
  });
  picker.show();

  const rows = new Map<string, Row>();
  const main = worktree?.main ?? folder;
  const worktrees = await worktreesOf(main);
  const places: Place[] = [{ folder: main }, ...worktrees.map(({ folder, worktree }) => ({ folder, worktree }))];
  try {
    for (const place of places) {
      // A terminal's session is filed under the folder's real path, and Droid matches the path exactly.
      for (const path of new Set([place.folder, realPathOf(place.folder)])) {
        for await (const page of agent.listSessions(path)) {
          if (!open) return;
          for (const session of page) if (session.messages !== 0) rows.set(session.id, row(bridge, session, place));
          const active = picker.activeItems;
          picker.items = [...rows.values()].sort((a, b) => time(b.session) - time(a.session));
          if (active.length > 0) picker.activeItems = active;
        }
      }
    }
    if (rows.size === 0) picker.placeholder = "Droid has no earlier sessions in this folder";
  } catch (error) {
    void vscode.window.showErrorMessage(
      plainMessage(`Droid could not list its sessions. ${AgentError.from(error).message}`),
    );
  }
  picker.busy = false;
}

/** The chat comes back as it was closed, but at the workspace's level. With no model on record, it keeps its own. */
async function reopen(bridge: Bridge, { session, place }: Row): Promise<void> {
  const open = await bridge.saved.withSession(session.id);
  if (open === "elsewhere") return;
  if (open) return bridge.surfaces.reveal(open);
  const { id: _id, choice: _choice, ...closed } = bridge.saved.store.readClosed(session.id) ?? {};
  await openChat(bridge, bridge.chats.open({ options: {}, ...closed, ...place, failed: false, sessionId: session.id }));
}

const time = ({ updatedAt }: SessionSummary) => Date.parse(updatedAt ?? "") || 0;

let dates: Intl.DateTimeFormat | undefined;

function row({ chats, saved }: Bridge, session: SessionSummary, place: Place): Row {
  const { id, messages } = session;
  const open = chats.all.find(({ sessionId }) => sessionId === id);
  dates ??= new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
  const facts = [
    open && "Open",
    place.worktree?.branch,
    time(session) && dates.format(time(session)),
    messages && count(messages, "message"),
  ];
  const title = (open ? open.save().name : saved.store.nameOfClosed(id)) ?? session.title;
  const label = plainLabel(title?.replace(/\s+/g, " ").trim().slice(0, 200) || "Untitled session");
  return { session, place, label, description: plainLabel(facts.filter(Boolean).join(" · ")) };
}
