import * as z from "zod/mini";
import { approvalMessages } from "./messages/approvals";
import { backgroundMessages } from "./messages/background";
import { changesMessages } from "./messages/changes";
import { composerMessages } from "./messages/composer";
import { markdownMessages } from "./messages/markdown";
import { id, message } from "./messages/parts";
import { readingMessages } from "./messages/reading";
import { worktreeMessages } from "./messages/worktree";

// The host parses every message with this schema. A page imports only its types, and never names a command.

const toHost = z.discriminatedUnion("type", [
  message("ready", {}),
  message("drawn", { width: z.number(), height: z.number() }),
  message("focus", { focused: z.boolean(), byHand: z.boolean() }),
  message("focusTaken", {}),
  ...composerMessages,
  ...readingMessages,
  ...markdownMessages,
  ...approvalMessages,
  ...changesMessages,
  ...worktreeMessages,
  ...backgroundMessages,
]);

/** `chat` is the one that the page showed when the person acted, which need not be the one that it shows by now. */
export const fromPage = z.strictObject({ chat: z.optional(id), message: toHost });

export type ToHost = z.infer<typeof toHost>;
export type FromPage = z.infer<typeof fromPage>;
/** What the person asks for in a chat, as against what keeps the page in step. */
export type PageAction = Exclude<ToHost, { type: "ready" | "drawn" | "focus" }>;
