import { isDeepStrictEqual } from "node:util";
import { type Level, MODE_NAMES } from "../permissions/levels";
import { type Answer, answerLabel } from "../requests/answers";
import { requestDialog } from "../requests/request-dialog";
import { AgentError } from "../session/agent";
import type { Approval } from "../session/approvals";
import type { Chat } from "../session/chat";
import { type Modal, type ModalButton, type ModalQueue, TOO_SOON } from "./modal-queue";
import type { Review, Screen, Shown } from "./screen";

type Choice = "review" | "reason" | "allow" | "later" | "reject";
type Button = ModalButton & { readonly id: Choice };

/** With Later where it is, no platform's order puts Allow one Tab, Shift+Tab or arrow from the default. */
const CHOICES: readonly Choice[] = ["review", "reason", "allow", "later", "reject"];

export const GONE = "That request is no longer open, so Droid was sent no answer.";
const CHANGED = "⚠ This changed after it was shown. Look again.";
const EDITED = "You have edited this proposal. Apply My Version is in Review.";

export interface PendingContext {
  readonly modals: ModalQueue;
  readonly screen: Screen;
  originOf(chat: Chat): string | undefined;
  changed(): void;
  /** No other dialog opens until `task` is over. */
  exclusively(task: () => Promise<void>): Promise<void>;
}

/** One request on its way to an answer, through its dialog and its Review. */
export class Pending {
  readonly chat: Chat;
  readonly approval: Approval;
  /** `due` waits for a safe moment, `called` opens at once, and `aside` waits until the person calls for it. */
  dialog: "due" | "called" | "open" | "aside" = "due";

  readonly #context: PendingContext;
  readonly #review: Review;
  /** What Review shows, once the person has gone there. Behind a dialog it offers no answers. */
  #reviewed: Shown | undefined;
  /** Why the dialog is back. */
  #note: string | undefined;
  #answering = false;
  #restoreFocus: (() => Promise<void>) | undefined;

  constructor(chat: Chat, approval: Approval, context: PendingContext) {
    this.chat = chat;
    this.approval = approval;
    this.#context = context;
    this.#review = context.screen.createReview(chat, approval, () => this.#reviewChanged());
  }

  get isOpen(): boolean {
    return this.chat.approvals.isOpen(this.approval);
  }

  /** The answers on offer outside the dialog: none unless the whole request is in view. */
  get offered(): Answer[] {
    if (this.dialog !== "aside" || !this.#reviewed || !this.#review.inView) return [];
    if (this.#review.isEdited) return ["apply", "reject", "reason"];
    return this.chat.approvals.canAllow(this.approval) ? ["allow", "reject", "reason"] : ["reject", "reason"];
  }

  /** Opens the dialog and acts on its answer. Asking whether undo covers an edit takes time, so `mayOpen` has the last word. */
  ask(mayOpen: () => boolean): Promise<void> {
    return this.#orReject(async () => {
      const shown = this.#describe();
      const modal = await this.#modal(shown);
      if (!this.isOpen || !mayOpen()) return;

      const { modals } = this.#context;
      const called = this.dialog === "called";
      // A dialog that comes back has had the focus itself in between.
      if (!this.#note) this.#restoreFocus = modals.keepFocus(called ? "called" : "byItself");
      // A multi-file diff always takes the focus, and in a background window a dialog does not take it back.
      if (shown.previews[0].files.length > 1) {
        await this.#review.openBehind(shown);
        if (!this.isOpen || (!called && modals.typing.active)) return this.#leave();
      }
      this.#note = undefined;
      this.dialog = "open";
      const opening = modals.show(modal);
      this.#context.changed();
      // Allow may rest on the diff being there, so no click counts until it is.
      const [{ clicked, tooSoon }] = await Promise.all([opening, this.#review.openBehind(shown)]);
      modals.typing.stop();
      this.dialog = "aside";
      if (this.#reviewed) this.#reviewed = shown;
      await this.#chosen(clicked?.id ?? "reject", shown, tooSoon);
    });
  }

  /** An answer from Review or the chat's card. `level` is the one to build at, if not the chosen one. */
  async answer(answer: Answer, level?: Level): Promise<void> {
    const shown = this.#reviewed;
    if (this.#answering || !shown || !this.offered.includes(answer)) return;
    this.#answering = true;
    await this.#context.exclusively(() => this.#orReject(() => this.#answer(answer, shown, level)));
    this.#answering = false;
  }

  /** The request is over. */
  dispose(): void {
    this.#review.dispose();
  }

  async #chosen(choice: Choice, shown: Shown, tooSoon: boolean): Promise<void> {
    if (!this.isOpen) {
      this.#context.screen.say(GONE);
      return this.#leave();
    }
    if (choice === "review") {
      const now = this.#describe();
      await this.#review.open(now);
      this.#reviewed = now;
    } else if (choice === "later") {
      await this.#leave();
    } else if (choice === "allow" && tooSoon) {
      this.#showAgain(TOO_SOON);
    } else {
      await this.#answer(choice, shown);
    }
  }

  async #answer(answer: Answer, shown: Shown, level?: Level): Promise<void> {
    const { approvals } = this.chat;
    const { modals, screen } = this.#context;
    if (answer === "reason") {
      // Another chat's dialog must not open over the box before the first word is in it.
      modals.typing.note();
      return void this.#orReject(() => this.#askReason());
    }
    if (answer !== "reject") {
      if (!this.isOpen) return screen.say(GONE);
      const now = screen.preview(this.chat, this.approval);
      const seen = now.every((preview) => shown.previews.some((other) => isDeepStrictEqual(other, preview)));
      if (!seen || this.#review.isEdited !== (answer === "apply")) return this.#showAgain(CHANGED);
    }
    if (answer === "apply" && !this.#applyEdits()) return;

    if (answer === "allow") approvals.allow(this.approval, level);
    else if (answer === "reject") approvals.reject(this.approval);
    else
      approvals.replace(
        this.approval,
        shown.previews[0].files.map(({ label }) => label),
      );
    modals.typing.stop();
    await this.#leave();
  }

  /** Puts the person's tabs and focus back. A Review that they have opened stays for as long as its request. */
  async #leave(): Promise<void> {
    if (!this.isOpen || !this.#reviewed) await this.#review.close();
    await this.#restoreFocus?.();
  }

  #applyEdits(): boolean {
    try {
      this.#review.applyEdits();
      return true;
    } catch (error) {
      this.#context.screen.say(`Your version could not be written. ${AgentError.from(error).message}`);
      return false;
    }
  }

  async #askReason(): Promise<void> {
    await this.#review.askReason();
    if (this.isOpen && this.dialog === "aside" && !this.#reviewed) await this.#review.close();
  }

  #showAgain(note: string): void {
    this.#note = note;
    this.dialog = "called";
  }

  /** Closing Review acts as Later. */
  #reviewChanged(): void {
    if (!this.#review.isOpen) this.#reviewed = undefined;
    this.#context.changed();
  }

  #describe(): Shown {
    const { chat, approval } = this;
    const previews = this.#context.screen.preview(chat, approval);
    const notes = [
      approval.foreign && "⚠ This request names another Droid session, not this chat's.",
      !chat.approvals.canAllow(approval) && "⚠ Droid offered no way to allow just this, so it can only be rejected.",
    ];
    return { previews, notes: notes.filter((note) => note !== false), origin: this.#context.originOf(chat) };
  }

  async #modal({ previews, notes, origin }: Shown): Promise<Modal<Button>> {
    const { chat, approval } = this;
    const { approvals } = chat;
    const { isEdited } = this.#review;
    const lead = [this.#note, isEdited && EDITED, ...notes, this.#buildNote()];
    const dialog = await requestDialog(previews, {
      notes: lead.filter((note) => typeof note === "string"),
      origin,
      requests: approvals.size,
      undoCovers: (files) => this.#context.screen.undoCovers(chat, files),
    });
    const mayAllow = dialog.complete && approvals.canAllow(approval) && !isEdited;
    const buttons = CHOICES.filter((id) => id !== "allow" || mayAllow).map((id) => ({
      id,
      title: answerLabel(id, approval.isPlan),
      isCloseAffordance: id === "reject",
    }));
    return { message: dialog.message, detail: dialog.detail, buttons };
  }

  /** The level is named only in the dialog: it cannot be changed behind one, as it can beside a Review. */
  #buildNote(): string | undefined {
    const landing = this.chat.approvals.buildLanding(this.approval);
    if (!landing) return undefined;
    const [best = landing] = this.chat.permissions.buildLevels();
    const rise = best === landing ? "" : `, and moves up to ${MODE_NAMES[best]} only if Droid allows that`;
    return `Build continues at ${MODE_NAMES[landing]}${rise}.`;
  }

  /** Droid would wait for ever for the answer to a request that cannot be shown. */
  async #orReject(task: () => Promise<void>): Promise<void> {
    try {
      await task();
    } catch (error) {
      if (!this.chat.approvals.reject(this.approval)) return;
      const cause = AgentError.from(error).message;
      this.chat.transcript.notice("error", `Droid's request could not be shown, so it was rejected. ${cause}`);
    }
  }
}
