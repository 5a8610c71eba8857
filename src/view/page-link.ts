import { type Subscription, together } from "../base/events";
import { AgentError } from "../session/agent";
import type { Chat } from "../session/chat";
import type { ChatPart } from "../session/events";
import { actOnChat } from "./chat-actions";
import { type Feed, feedOf } from "./feed";
import type { Rows } from "./rows";
import { fromPage, type PageAction } from "./to-host";
import type { ToPage } from "./to-page";
import type { PageSize } from "./viewport";

/** The least time between updates while Droid writes. */
const PACE_MS = 33;
/** The same while the person types, whose keys go first, and while more than a screenful arrives between updates. */
const SLOW_MS = 100;
const TYPING_MS = 1000;
/** So many changes between two updates are a burst. Drawing waits for its end, but no longer than this. */
const BURST_CHANGES = 100;
const BURST_MS = 250;
/** The page has a prompt before it is sent, and a request has its dialog. What comes next goes ahead of a redraw. */
const HOLD_MS = 100;
/** How long the chat must be still before the rows that rushed past are drawn. */
const STILL_MS = 250;

/** Where an action came from. */
export interface Origin {
  readonly chat: Chat;
  readonly rows: Rows;
  post(this: void, message: ToPage): void;
}

/** What a link needs of the sidebar or tab that holds its page. */
export interface PageHost {
  send(message: ToPage): void;
  isVisible(): boolean;
  /** `byHand` means that the person has clicked or typed in the page since it got the focus. */
  focusChanged(focused: boolean, byHand: boolean): void;
  /** The page has drawn for the first time. */
  loaded?(): void;
  findChat(id: string): Chat | undefined;
  unsavedFiles(): readonly string[];
  /** Gets every action, after the chat has had it. An error's message is shown in the page. */
  perform(action: PageAction, origin: Origin): Promise<unknown>;
}

/**
 * Connects one page to the chat that it shows. One update is in flight at a time, so however fast Droid writes,
 * the page draws only the latest state and never falls behind.
 */
export class PageLink {
  readonly #host: PageHost;
  #feed: Feed;
  #watching: Subscription;
  #phase: "loading" | "idle" | "drawing" = "loading";
  /** When the first change came that the page does not have, and how many came since the last look. */
  #outdatedAt: number | undefined;
  #changes = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #sentAt = 0;
  #heldAt = -Infinity;
  #typedAt = -Infinity;
  /** The time between updates that `#timer` was set for. */
  #interval = Infinity;
  /** Messages that wait until the page has drawn this chat. */
  #held: ToPage[] | undefined = [];
  /** The last update that was sent is of this chat. */
  #begun = false;
  #loaded = false;
  /** A guess, until the page has drawn something. */
  #size: PageSize = { width: 700, height: 1000 };

  constructor(host: PageHost, chat: Chat) {
    this.#host = host;
    this.#feed = feedOf(chat);
    this.#watching = this.#watch(chat);
  }

  get chat(): Chat {
    return this.#feed.chat;
  }

  get loaded(): boolean {
    return this.#loaded;
  }

  /** Sends everything to a page that is loading, or that has `asked` for it. */
  begin(asked = false): void {
    this.#phase = "idle";
    this.#startOver();
    this.#update(asked);
  }

  show(chat: Chat): void {
    if (chat === this.chat) return;
    this.#watching.dispose();
    this.#feed = feedOf(chat);
    this.#watching = this.#watch(chat);
    this.#held = [];
    // The page need not finish with the other chat first.
    if (this.#loaded && this.#phase === "drawing") this.#phase = "idle";
    this.#startOver();
    // Ahead of whatever else the switch makes the window redraw.
    if (this.#phase === "idle" && this.#host.isVisible()) this.#update();
  }

  readonly post = (message: ToPage): void => {
    if (this.#held) this.#held.push(message);
    else this.#host.send(message);
  };

  /** Runs once for each streamed chunk. Also call it when what the host reports has changed. */
  readonly refresh = (part?: ChatPart | void): void => {
    this.#changes++;
    if (part === "transcript" && this.#outdatedAt !== undefined) return;
    this.#outdatedAt ??= performance.now();
    if (part === "turn") this.#heldAt = this.chat.turn === "running" ? performance.now() : -Infinity;
    this.#schedule();
  };

  receive(raw: unknown): void {
    const { data, error } = fromPage.safeParse(raw);
    if (!data) return console.warn("Droid Bridge ignored a malformed message from its chat.", error.message);
    const { message } = data;
    if (message.type === "focus") return this.#host.focusChanged(message.focused, message.byHand);
    if (message.type === "ready") return this.begin(true);
    if (message.type === "drawn") return this.#drawn(message);
    if (message.type === "draft") this.#typedAt = performance.now();
    if (message.type === "send") this.#typedAt = -Infinity;

    const chat = this.#host.findChat(data.chat ?? "");
    if (chat) void this.#perform(message, feedOf(chat));
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#watching.dispose();
    this.#phase = "loading";
  }

  async #perform(action: PageAction, feed: Feed): Promise<void> {
    const post = (message: ToPage) => {
      if (feed === this.#feed) this.post(message);
    };
    try {
      await Promise.all([
        actOnChat(action, feed.chat, post),
        this.#actOnView(action, feed),
        this.#host.perform(action, { chat: feed.chat, rows: feed.viewport.rows, post }),
      ]);
    } catch (error) {
      post({ type: "refused", reason: AgentError.from(error).message });
    }
  }

  async #actOnView(action: PageAction, { viewport, finder }: Feed): Promise<void> {
    if (action.type === "scrolled") viewport.scrolled(action.place);
    else if (action.type === "toPrompt") viewport.toPrompt(action.step);
    else if (action.type === "fold") viewport.fold(action.key, action.open);
    else if (action.type === "endFind") finder.close();
    else if (action.type === "find") await finder.find(action.query, action.step).then(this.refresh);
  }

  #watch(chat: Chat): Subscription {
    const asked = chat.onEvent(({ type }) => type === "asked" && (this.#heldAt = performance.now()));
    return together(asked, chat.onChange(this.refresh));
  }

  #startOver(): void {
    this.#feed.restart();
    this.#begun = false;
    this.#interval = Infinity;
    this.#sentAt = 0;
    this.#heldAt = -Infinity;
    this.refresh();
  }

  #drawn(size: PageSize): void {
    this.#size = size;
    if (!this.#loaded) {
      this.#loaded = true;
      this.#host.loaded?.();
    }
    this.#phase = "idle";
    const held = this.#begun ? this.#held : undefined;
    if (held) this.#held = undefined;
    held?.forEach(this.post);
    this.#schedule();
  }

  /** The end of a turn or of a replay is drawn at once. Until then, updates are paced. */
  get #streaming(): boolean {
    return this.chat.turn === "running" || this.chat.connection.state === "starting";
  }

  #schedule(from = this.#sentAt): void {
    if (this.#phase !== "idle") return;
    const { flooded, partial } = this.#feed.viewport;
    const slow = flooded || performance.now() - this.#typedAt < TYPING_MS;
    const pace = !this.#streaming ? 0 : slow ? SLOW_MS : PACE_MS;
    const interval = this.#outdatedAt !== undefined ? pace : partial ? STILL_MS : Infinity;
    if (interval >= this.#interval || !this.#host.isVisible()) return;
    this.#interval = interval;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#update(), Math.max(0, from + interval - performance.now()));
  }

  #update(asked = false): void {
    clearTimeout(this.#timer);
    this.#interval = Infinity;
    if (this.#phase !== "idle") return;
    const now = performance.now();
    const heldUntil = this.#heldAt + HOLD_MS;
    if (this.#begun && now < heldUntil) return this.#schedule(heldUntil - PACE_MS);
    const inBurst = this.#streaming && this.#begun && this.#changes >= BURST_CHANGES;
    this.#changes = 0;
    if (inBurst && now - (this.#outdatedAt ?? now) < BURST_MS) {
      // What is laid out now need not be when the burst ends.
      this.#feed.viewport.rows.catchUp();
      return this.#schedule(now);
    }
    const update = this.#feed.next(this.#host.unsavedFiles(), this.#outdatedAt === undefined ? undefined : this.#size);
    this.#outdatedAt = undefined;
    if (!update) return this.#schedule();
    this.#phase = "drawing";
    this.#begun = true;
    this.#sentAt = performance.now();
    this.#host.send(asked ? { ...update, asked } : update);
  }
}
