import type * as vscode from "vscode";
import type { Chat } from "../../session/chat";
import { type PageHost, PageLink } from "../../view/page-link";
import { unsavedFiles } from "../tabs";

export type Frame = vscode.WebviewView | vscode.WebviewPanel;

/**
 * When the palette closes, the editor gives the keyboard to the active tab, wherever it was before, and that can come
 * ahead of the command. So a tab that only gets the keyboard back is not the person's choice until this much later.
 */
const RETURN_MS = 500;

interface Owner extends Pick<PageHost, "findChat" | "perform"> {
  /** It was shown or hidden, or gained or lost the focus. */
  changed(surface: Surface): void;
  closed(surface: Surface): void;
}

/** The sidebar or a tab, whose page is loading already, with the chat that it has borrowed. */
export class Surface<Kind extends Frame = Frame> {
  readonly frame: Kind;
  readonly link: PageLink;
  readonly #owner: Owner;
  #focused = false;
  #closed = false;
  #shownAt = performance.now();
  #returning: NodeJS.Timeout | undefined;

  constructor(frame: Kind, chat: Chat, owner: Owner) {
    const { webview } = (this.frame = frame);
    this.#owner = owner;
    const host: PageHost = {
      send: (message) => void webview.postMessage(message),
      isVisible: () => this.visible,
      focusChanged: (focused, byHand) => this.#focusChanged(focused, byHand),
      loaded: () => owner.changed(this),
      findChat: (id) => owner.findChat(id),
      perform: (action, origin) => owner.perform(action, origin),
      unsavedFiles,
    };
    const link = (this.link = new PageLink(host, chat));
    const shown = () => {
      this.#shownAt = performance.now();
      link.refresh();
      owner.changed(this);
    };
    const listeners = [
      link,
      webview.onDidReceiveMessage((message) => link.receive(message)),
      "onDidChangeVisibility" in frame ? frame.onDidChangeVisibility(shown) : frame.onDidChangeViewState(shown),
    ];
    frame.onDidDispose(() => {
      this.#closed = true;
      for (const listener of listeners) listener.dispose();
      owner.closed(this);
    });
    link.begin();
  }

  get chat(): Chat {
    return this.link.chat;
  }

  get visible(): boolean {
    return !this.#closed && this.frame.visible;
  }

  get drawn(): boolean {
    return this.link.loaded && this.visible;
  }

  /** The keyboard is in its page. */
  get focused(): boolean {
    return this.#focused && this.visible;
  }

  /** It has the keyboard, but perhaps not by the person's choice. */
  get isReturning(): boolean {
    return this.#returning !== undefined;
  }

  #focusChanged(focused: boolean, byHand: boolean): void {
    this.#focused = focused;
    const wasActive = "active" in this.frame && performance.now() - this.#shownAt > RETURN_MS;
    if (byHand) this.#endReturn();
    else if (focused && wasActive) this.#returning ??= setTimeout(() => this.#focusChanged(true, true), RETURN_MS);
    this.#owner.changed(this);
    // Only now, so that losing the keyboard again does not make an active tab the choice either.
    if (!focused) this.#endReturn();
  }

  #endReturn(): void {
    clearTimeout(this.#returning);
    this.#returning = undefined;
  }
}
