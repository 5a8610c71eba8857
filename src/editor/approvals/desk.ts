import * as vscode from "vscode";
import { LIMITS } from "../../changes/limits";
import { GONE, type Pending } from "../../dialogs/pending";
import { Presenter } from "../../dialogs/presenter";
import type { Screen, Shown, Surroundings } from "../../dialogs/screen";
import { type Answer, answerLabel } from "../../requests/answers";
import { type FilePreview, previewCalls } from "../../requests/preview";
import type { Approval } from "../../session/approvals";
import type { Chat } from "../../session/chat";
import type { Bridge } from "../bridge";
import { plainMessage } from "../plain-text";
import { pickBuildLevel } from "./build-at";
import { readFileStates } from "./file-states";
import { ReviewTabs } from "./review";
import { announceWaiting } from "./waiting";

/** The editor does not say when the focus leaves a text editor for a terminal, so a sign of it is soon out of date. */
const FOCUS_SIGN_MS = 500;
const ALLOW_KEYS = `${process.platform === "darwin" ? "Cmd" : "Ctrl"}+Alt+Enter`;

/** The editor's side of approvals: the screen that the presenter uses, and the way in for Review's buttons and keys. */
export class Desk implements Screen, vscode.Disposable {
  readonly #bridge: Bridge;
  readonly #presenter: Presenter;
  readonly #subscriptions: vscode.Disposable;
  readonly #reviews = new WeakMap<Approval, ReviewTabs>();
  readonly #contexts = new Map<string, unknown>();
  #inReviewAt = -Infinity;
  #hint: { readonly text: string; readonly message: vscode.Disposable } | undefined;

  constructor(bridge: Bridge) {
    const { chats, modals, surfaces } = (this.#bridge = bridge);
    const presenter = (this.#presenter = new Presenter(chats, modals, this));
    const { update } = presenter;
    this.#subscriptions = vscode.Disposable.from(
      presenter,
      announceWaiting(presenter, chats),
      presenter.onChange(() => this.#offerAnswers()),
      surfaces.onChange(update),
      vscode.window.onDidChangeWindowState(update),
      vscode.window.onDidOpenTerminal(update),
      vscode.window.onDidCloseTerminal(update),
    );
    update();
  }

  surroundings(): Surroundings {
    const { state, terminals } = vscode.window;
    const inReview = this.#active?.review.planHasKeyboard || performance.now() - this.#inReviewAt < FOCUS_SIGN_MS;
    return {
      hasTerminal: terminals.length > 0,
      keyboardIsOurs: inReview || this.#bridge.surfaces.withKeyboard !== undefined,
      away: !state.focused || !state.active,
    };
  }

  preview(chat: Chat, approval: Approval): Shown["previews"] {
    const { approvals, folder = "", worktree } = chat;
    const calls = approvals.calls(approval);
    const [asked, ...others] = previewCalls(calls, folder, readFileStates(calls, folder, worktree !== undefined));
    if (!asked) throw new Error("It names no call.");
    return [asked, ...others];
  }

  async undoCovers(chat: Chat, files: readonly FilePreview[]): Promise<boolean> {
    if (files.some(({ after }) => Buffer.byteLength(after) > LIMITS.fileBytes)) return false;
    const paths = files.flatMap(({ realPaths }) => realPaths);
    return this.#bridge.changes.covers(chat, paths);
  }

  createReview(chat: Chat, approval: Approval, changed: () => void): ReviewTabs {
    const focused = () => (this.#inReviewAt = performance.now());
    const review = new ReviewTabs(this.#bridge, chat, approval, { changed, focused });
    this.#reviews.set(approval, review);
    return review;
  }

  say(message: string): void {
    void vscode.window.showInformationMessage(plainMessage(message));
  }

  showPending(chat?: Chat): void {
    if (!this.#presenter.call(chat)) this.say("Droid is not waiting for an approval.");
  }

  async answerFromCard(id: string, answer: Answer): Promise<void> {
    const pending = this.#presenter.line.find(({ approval }) => approval.id === id);
    if (pending) await pending.answer(answer);
    else this.say(GONE);
  }

  /** `source` is the document whose title bar was clicked. */
  async answerFromTitle(answer: Answer, isPlan: boolean, source: unknown): Promise<void> {
    const pending = this.#at(source)?.pending;
    if (pending?.approval.isPlan === isPlan) await pending.answer(answer);
  }

  async answerFromKeys(answer: Answer): Promise<void> {
    const active = this.#active;
    if (!active || this.#bridge.surfaces.withKeyboard) return;
    await active.pending.answer(answer === "allow" && active.review.isEdited ? "apply" : answer);
  }

  async buildAt(source: unknown): Promise<void> {
    const pending = this.#at(source)?.pending;
    const level = pending && (await this.#bridge.modals.typing.during(pickBuildLevel(pending.chat, pending.approval)));
    if (level) await pending.answer("allow", level);
  }

  async stepThroughFiles(by: 1 | -1): Promise<void> {
    await this.#active?.review.step(by);
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  get #active() {
    return this.#find(({ isActive }) => isActive);
  }

  /** A plan's page and a multi-file diff have no address of ours, and their buttons show only while they are active. */
  #at(source: unknown) {
    const isOurs = source instanceof vscode.Uri && source.scheme.startsWith("droid");
    return isOurs ? this.#find((review) => review.shows(source)) : this.#active;
  }

  #find(test: (review: ReviewTabs) => boolean): { pending: Pending; review: ReviewTabs } | undefined {
    for (const pending of this.#presenter.line) {
      const review = this.#reviews.get(pending.approval);
      if (review && test(review)) return { pending, review };
    }
    return undefined;
  }

  /** The manifest's buttons and keys follow the Review that is the active tab. */
  #offerAnswers(): void {
    const { pending, review } = this.#active ?? {};
    const offered = pending?.offered ?? [];
    const proceed = offered.find((answer) => answer === "allow" || answer === "apply");
    this.#showHint(pending && proceed && `${ALLOW_KEYS} in Review: ${answerLabel(proceed, pending.approval.isPlan)}`);
    const contexts = {
      "droid.review": offered.length > 0 && (pending?.approval.isPlan ? "plan" : "request"),
      "droid.reviewCanAllow": offered.includes("allow"),
      "droid.reviewCanApply": offered.includes("apply"),
      "droid.reviewHasFiles": review?.hasSeveralFiles ?? false,
      "droid.planHasKeyboard": review?.planHasKeyboard ?? false,
    };
    for (const [key, value] of Object.entries(contexts)) {
      if (value === (this.#contexts.get(key) ?? false)) continue;
      this.#contexts.set(key, value);
      void vscode.commands.executeCommand("setContext", key, value);
    }
  }

  #showHint(text: string | undefined): void {
    if (text === this.#hint?.text) return;
    this.#hint?.message.dispose();
    this.#hint = text === undefined ? undefined : { text, message: vscode.window.setStatusBarMessage(text) };
  }
}
