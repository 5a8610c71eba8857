import { isDeepStrictEqual } from "node:util";
import type { Chat } from "../session/chat";
import type { ChatState, Found, PageUpdate } from "./to-page";
import { Finder } from "./finder";
import { type PageSize, Viewport } from "./viewport";
import { chatState } from "./state";

interface Drawn {
  readonly state: ChatState;
  readonly found: Found | undefined;
}

const feeds = new WeakMap<Chat, Feed>();

/** A chat has one feed, whichever page shows it, so that moving or switching loses nothing. */
export function feedOf(chat: Chat): Feed {
  const feed = feeds.get(chat) ?? new Feed(chat);
  feeds.set(chat, feed);
  return feed;
}

/** Works out what a page lacks of one chat. */
export class Feed {
  readonly chat: Chat;
  readonly viewport: Viewport;
  readonly finder: Finder;

  #drawn: Drawn | undefined;

  constructor(chat: Chat) {
    this.chat = chat;
    this.viewport = new Viewport(chat);
    this.finder = new Finder(this.viewport, chat.transcript);
  }

  /** The webview is a new one, and has nothing. */
  restart(): void {
    this.#drawn = undefined;
    this.finder.close();
    this.viewport.restart();
  }

  /** What has changed since the last update, if anything. With `screen`, rows that rushed past it are left out. */
  next(unsaved: readonly string[], screen?: PageSize): PageUpdate | undefined {
    const drawn = this.#drawn;
    const state = chatState(this.chat, unsaved);
    const changes = Object.entries(state).filter(
      ([key, value]) => !drawn || !isDeepStrictEqual(drawn.state[key as keyof ChatState], value),
    );
    const { changed, ...rows } = this.viewport.next(screen);
    const found = this.finder.found === drawn?.found ? undefined : this.finder.found;
    // The page is not told of its own typing: it may be a keystroke ahead by then.
    const draft = state.box.edition === drawn?.state.box.edition ? undefined : this.chat.box.shown.message.text;
    this.#drawn = { state, found: this.finder.found };
    if (!changed && changes.length === 0 && draft === undefined && !found) return undefined;
    return {
      type: "update",
      reset: drawn ? undefined : { chat: this.chat.id, folds: this.viewport.folds },
      state: Object.fromEntries(changes),
      ...rows,
      found,
      draft,
    };
  }
}
