import { resolve } from "node:path";
import type { Subscription } from "../../base/events";
import { afterDrawing } from "../../base/lull";
import type { History } from "../../changes/history";
import type { TurnRecorder } from "../../changes/recorder";
import { noUndo } from "../../changes/wording";
import type { FileEdit } from "../../requests/action";
import type { Chat } from "../../session/chat";
import type { ChatEvent } from "../../session/events";
import type { Prompt } from "../../session/turns";
import { Cards } from "./cards";
import { isInConversation, turnsAround, turnsOf } from "./chat-turns";
import type { HistoryOf } from "./histories";
import type { Lenses } from "./lenses";
import type { withProgress } from "./progress";

interface Running {
  folder: string;
  history: History;
  recorder: TurnRecorder;
  /** Where the turn begins in the transcript. */
  start: number;
  /** The person has been told that it has no undo. */
  warned: boolean;
}

interface Context {
  historyOf: HistoryOf;
  lenses: Pick<Lenses, "show" | "hide">;
  withProgress: typeof withProgress;
  /** The running turns of other chats that can reach this chat's files. A history knows only those of its own folder. */
  neighbours(): TurnRecorder[];
  logError(error: unknown): void;
}

/** Follows one chat's turns with snapshots, and reports what each one changed. */
export class TurnFollower implements Subscription {
  readonly cards: Cards;

  readonly #chat: Chat;
  readonly #context: Context;
  readonly #subscription: Subscription;
  #running: Running | undefined;
  #toldUnavailable = false;
  #disposed = false;

  constructor(chat: Chat, context: Context) {
    this.cards = new Cards(chat);
    this.#chat = chat;
    this.#context = context;
    this.#subscription = chat.onEvent((event) => void this.#follow(event).catch((error) => context.logError(error)));
  }

  /** Of the turn that is running, or whose background tasks are. */
  get recorder(): TurnRecorder | undefined {
    return this.#running?.recorder;
  }

  /** Before Droid starts: begins the first snapshot, and reads the turns that a replay will need. */
  async prepare(): Promise<void> {
    const { folder, sessionId } = this.#chat;
    const { historyOf } = this.#context;
    const history = folder === undefined ? undefined : await historyOf(folder).catch(() => undefined);
    void history?.warmUp();
    if (!history || sessionId === undefined) return;
    const placed = await turnsAround(this.#chat, historyOf).catch(() => []);
    this.cards.expect(placed.map(({ turn }) => turn));
  }

  /** Resolves with the note for Droid. */
  async begin(prompt: Prompt): Promise<string | undefined> {
    const chat = this.#chat;
    const { folder, sessionId: session, transcript } = chat;
    const history = await this.#history();
    if (!history || folder === undefined || session === undefined) return undefined;
    // A background task outlived the last turn. What it changes from here on counts towards this one.
    this.#endNow();
    this.#context.lenses.hide(chat);
    const start = transcript.items.length;
    const author = { chat: chat.id, session, promptId: prompt.id, prompt: prompt.text };
    const wait = new AbortController();
    const stopping = chat.watch(["queue"], () => chat.queue.next || wait.abort());
    const title = "Taking a snapshot, so that this turn can be undone. Cancel sends your message without one.";
    const recorder = await this.#context.withProgress(
      title,
      () => history.begin(author, wait.signal),
      () => wait.abort(),
    );
    stopping.dispose();
    for (const other of this.#context.neighbours()) other.overlapped = recorder.overlapped = true;
    const { failure } = recorder.turn;
    this.#running = { folder, history, recorder, start, warned: failure !== undefined };
    if (this.#disposed) {
      this.#endNow();
      return undefined;
    }
    if (failure) noticeAfterPrompt(chat, noUndo(failure));
    return history.takeNote(session, isInConversation(chat));
  }

  /** A window that closes disposes this before the chat's turn has ended. */
  dispose(): void {
    this.#disposed = true;
    this.#subscription.dispose();
    this.#endNow();
    this.#context.lenses.hide(this.#chat);
  }

  async #follow(event: ChatEvent): Promise<void> {
    if (event.type === "opened") await this.#opened(event.replayed);
    else if (event.type === "turnReplayed") this.cards.replaying(event.promptId, event.text);
    else if (event.type === "turnEnded" || event.type === "idle") await this.#end(!this.#chat.busy, afterDrawing());
  }

  async #opened(replayed: boolean): Promise<void> {
    this.cards.replayed();
    const history = await this.#history();
    if (!history || !replayed) return;
    // This closes a turn that was cut short with its window.
    await history.catchUp();
    const placed = await turnsOf(this.#chat, this.#context.historyOf);
    this.cards.addMissing(placed.map(({ turn }) => turn));
  }

  #endNow(): void {
    this.#end(true).catch((error) => this.#context.logError(error));
  }

  /** For the end of the turn, and again for the end of its background tasks. */
  async #end(final: boolean, drawn = Promise.resolve()): Promise<void> {
    const chat = this.#chat;
    if (!this.#running) return;
    const { folder, history, recorder, start, warned } = this.#running;
    if (final) this.#running = undefined;
    recorder.edits = editsSince(chat, start, folder);
    recorder.unsent = !chat.transcript.items.slice(start).some(({ kind }) => kind === "user");
    const turn = await history.end(recorder, final, () => drawn.then(() => chat.connection.gone()));
    if (recorder.unsent || warned || this.#disposed) return;
    if (final || turn.changes.length > 0 || this.cards.has(turn)) this.cards.show(turn);
    if (final && turn.changes.length > 0 && !chat.busy) this.#context.lenses.show(chat, { folder, history, turn });
  }

  async #history(): Promise<History | undefined> {
    const { folder, transcript } = this.#chat;
    try {
      return folder === undefined ? undefined : await this.#context.historyOf(folder);
    } catch (error) {
      const text = `Review and undo are unavailable: ${(error as Error).message}.`;
      if (!this.#toldUnavailable) transcript.notice("warning", text);
      this.#toldUnavailable = true;
      return undefined;
    }
  }
}

/** What the chat's edit calls wrote, with absolute paths. */
function editsSince({ transcript }: Chat, start: number, folder: string): FileEdit[] {
  const absolute = (edit: FileEdit): FileEdit => ({
    ...edit,
    path: resolve(folder, edit.path),
    ...(edit.type === "patch" && edit.movedTo && { movedTo: resolve(folder, edit.movedTo) }),
  });
  return transcript.items
    .slice(start)
    .flatMap((item) => (item.kind === "tool" && item.call.status === "done" ? item.call.action : []))
    .flatMap((action) => (action.type === "edit" ? action.files.map(absolute) : []));
}

/** Puts the notice below the message that it is about, while there is still time to press Stop. */
function noticeAfterPrompt(chat: Chat, text: string): void {
  const waiting = chat.watch(["turn"], () => {
    if (chat.turn === "preparing") return;
    waiting.dispose();
    if (chat.turn) chat.transcript.notice("warning", text);
  });
}
