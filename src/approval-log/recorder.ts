import type { Choice, Mode } from "../permissions/levels";
import type { ModeChange } from "../permissions/permissions";
import type { Chat } from "../session/chat";
import type { ChatEvent } from "../session/events";

interface LevelChange extends ModeChange {
  readonly type: "levelChanged";
  readonly chosen: Mode;
  readonly confirmed: boolean;
}

/** What the person did in the editor that bears on what Droid may do. */
export type Act =
  | { readonly type: "ownVersionApplied"; readonly paths: readonly string[] }
  /** `file` is the settings file that holds the list. */
  | {
      readonly type: "allowListChanged";
      readonly change: "added" | "removed";
      readonly entry: string;
      readonly file: string;
    };

/** A chat, or only a folder. */
export type Place = Partial<Pick<Chat, "id" | "folder" | "worktree" | "sessionId">>;

export type LoggedEvent =
  | Extract<ChatEvent, { type: "asked" | "answered" | "ranUnasked" | "endedUnasked" | "breached" }>
  | LevelChange
  | Act;

/** Something for the log, before its contents and secrets are taken out. */
export interface Happening extends Place {
  readonly event: LoggedEvent;
  /** In milliseconds since 1970. */
  readonly time: number;
}

const modeOf = ({ level, planning }: Choice): Mode => (planning ? "spec" : level);

/** Picks out what the log records. A chat reports only the levels that Droid moves to, so the rest is worked out here. */
export class LogRecorder {
  readonly #add: (chat: Chat, event: LoggedEvent) => void;
  #choice: Choice;
  /** Droid started, or the person chose, and Droid has not moved since. If it never does, the entry is made here. */
  #unlogged: "start" | "choice" | undefined;
  #starting = false;

  constructor(choice: Choice, add: (chat: Chat, event: LoggedEvent) => void) {
    this.#choice = choice;
    this.#add = add;
  }

  event(chat: Chat, event: ChatEvent): void {
    switch (event.type) {
      case "modeChanged":
        this.#unlogged = undefined;
        return this.#level(chat, event, true);
      case "asked":
      case "answered":
      case "ranUnasked":
      case "endedUnasked":
      case "breached":
        return this.#add(chat, event);
      default:
    }
  }

  /** Call on every change of the chat's permissions. */
  changed(chat: Chat): void {
    const { choice, phase, reported, target, cap } = chat.permissions;
    if (phase === "starting" && !this.#starting) this.#unlogged = "start";
    this.#starting = phase === "starting";

    const from = modeOf(this.#choice);
    this.#choice = choice;
    if (from !== target) {
      if (reported === undefined || this.#starting) this.#level(chat, { from, to: target, cause: "person" }, false);
      else this.#unlogged ??= "choice";
    }
    if (phase !== "confirmed" || !this.#unlogged || !reported) return;
    // Droid did not have to move: it started on the right level, or a cap held it where it was.
    const capped = cap !== undefined && reported !== target;
    const started = this.#unlogged === "start";
    this.#unlogged = undefined;
    if (started || capped) {
      this.#level(chat, { from: started ? undefined : reported, to: reported, cause: capped ? "cap" : "start" }, true);
    }
  }

  #level(chat: Chat, { from, to, cause }: ModeChange, confirmed: boolean): void {
    this.#add(chat, { type: "levelChanged", from, to, chosen: chat.permissions.target, cause, confirmed });
  }
}
