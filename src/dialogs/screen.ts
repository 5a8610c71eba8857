import type { Subscription } from "../base/events";
import type { FilePreview, Preview } from "../requests/preview";
import type { Approval } from "../session/approvals";
import type { Chat } from "../session/chat";

/** A request as it was put in front of the person. An answer counts only for this much. */
export interface Shown {
  /** The call that Droid asked about, then the others that the answer may also cover. */
  readonly previews: readonly [Preview, ...Preview[]];
  /** What the editor has to say about the request. */
  readonly notes: readonly string[];
  /** Names the chat, when more than one is open. */
  readonly origin: string | undefined;
}

/** The tabs that show one request whole. It lasts as long as the request, however often they are closed. */
export interface Review extends Subscription {
  /** Any of its tabs is open. */
  readonly isOpen: boolean;
  /** All of the request is open, and no other tab hides it. */
  readonly inView: boolean;
  /** The person has changed the text that Droid proposes. */
  readonly isEdited: boolean;
  /** Opens the diff or the plan, if there is one, and leaves the focus where it is. */
  openBehind(shown: Shown): Promise<void>;
  /** Opens all of the request, with the focus. */
  open(shown: Shown): Promise<void>;
  close(): Promise<void>;
  /** Writes the person's text to the files before it returns, or throws. */
  applyEdits(): void;
  /** Resolves once the person has sent a reason or given up, or the request is over. */
  askReason(): Promise<void>;
}

/** What the editor can tell of where the person's keys go. It does not report typing in a terminal. */
export interface Surroundings {
  readonly hasTerminal: boolean;
  /** The keyboard is known to be in a chat or a Review. */
  readonly keyboardIsOurs: boolean;
  readonly away: boolean;
}

/** What the dialogs need of the editor. */
export interface Screen {
  surroundings(): Surroundings;
  /** Reads the disk. Returns the request's calls as they stand now. */
  preview(chat: Chat, approval: Approval): Shown["previews"];
  /** Whether this turn's snapshot can take back an edit of all these files. */
  undoCovers(chat: Chat, files: readonly FilePreview[]): Promise<boolean>;
  /** `changed` is called whenever one of its properties may have. */
  createReview(chat: Chat, approval: Approval, changed: () => void): Review;
  say(message: string): void;
}
