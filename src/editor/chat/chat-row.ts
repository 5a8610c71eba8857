import { basename } from "node:path";
import { MODE_NAMES } from "../../permissions/levels";
import type { Chat } from "../../session/chat";
import { type ChatStateName, chatStateOf } from "../../session/chat-state";
import { plainLabel } from "../plain-text";

interface Icon {
  readonly id: string;
  readonly color?: string;
}

const ICONS: Record<ChatStateName, Icon> = {
  // It does not spin, since each icon that does makes the whole window draw all the time.
  Working: { id: "sync" },
  "Needs you": { id: "bell-dot", color: "list.warningForeground" },
  Done: { id: "check" },
  Failed: { id: "error", color: "list.errorForeground" },
};

/** How a chat appears in the list of chats and in Switch Chat. */
export function chatRow(chat: Chat): { label: string; description: string; icon: Icon } {
  const state = chatStateOf(chat);
  const place = chat.worktree?.branch ?? (chat.folder && basename(chat.folder));
  return {
    label: plainLabel(chat.title),
    description: plainLabel([state, MODE_NAMES[chat.permissions.shown], place].filter(Boolean).join(" · ")),
    icon: state ? ICONS[state] : { id: "comment" },
  };
}
