import * as vscode from "vscode";
import { Emitter } from "../../base/events";
import type { Chat } from "../../session/chat";
import type { Chats } from "../../session/chats";
import type { Origin } from "../../view/page-link";
import type { PageAction } from "../../view/to-host";
import type { ToPage } from "../../view/to-page";
import { createPageTab, loadPage } from "../page";
import { plainLabel } from "../plain-text";
import { type Frame, Surface } from "./surface";
import { SIDEBAR, TAB } from "./views";

type ActionOf<Type> = Extract<PageAction, { type: Type }>;
type Handler = (action: PageAction, origin: Origin) => unknown;

/** Where chats are shown: the sidebar and the tabs. A chat is in at most one of them. */
export class Surfaces implements vscode.Disposable {
  readonly #changed = new Emitter();
  /** A chat came into view or left it, or its page gained or lost the focus. */
  readonly onChange = this.#changed.on;
  readonly #revealing = new Emitter<Chat>();
  /** This chat's page is about to be told to take the keyboard. It answers with `focusTaken`. */
  readonly onReveal = this.#revealing.on;

  readonly #context: vscode.ExtensionContext;
  readonly #chats: Chats;
  readonly #subscriptions: vscode.Disposable;
  readonly #handlers = new Map<PageAction["type"], Set<Handler>>();
  readonly #tabs = new Map<Chat, Surface<vscode.WebviewPanel>>();
  #sidebar: Surface<vscode.WebviewView> | undefined;
  /** For a chat whose page does not exist yet. */
  readonly #undelivered = new WeakMap<Chat, ToPage[]>();

  constructor(context: vscode.ExtensionContext, chats: Chats) {
    this.#context = context;
    this.#chats = chats;
    this.#subscriptions = vscode.Disposable.from(
      chats.onListChange(() => this.#dropClosedChats()),
      chats.onReplace(({ old, next }) => this.#replace(old, next)),
      chats.watch(["title"], (chat) => this.#name(chat)),
      vscode.window.tabGroups.onDidChangeTabs(() => this.#all.forEach(({ link }) => link.refresh())),
    );
  }

  get sidebar(): vscode.WebviewView | undefined {
    return this.#sidebar?.frame;
  }

  get inSidebar(): Chat | undefined {
    return this.#sidebar?.chat;
  }

  /** The chat whose page has the keyboard, if one has. */
  get withKeyboard(): Chat | undefined {
    return this.#all.find(({ focused }) => focused)?.chat;
  }

  /** Not until its page has loaded, which Droid's start would slow down. */
  isVisible(chat: Chat): boolean {
    return this.#of(chat)?.drawn ?? false;
  }

  /** Handles one kind of action from any chat's page. The message of an error is shown in that page. */
  on<Type extends PageAction["type"]>(
    type: Type,
    handle: (action: ActionOf<Type>, origin: Origin) => unknown,
  ): vscode.Disposable {
    const handlers = this.#handlers.get(type) ?? new Set();
    this.#handlers.set(type, handlers.add(handle as Handler));
    return { dispose: () => handlers.delete(handle as Handler) };
  }

  /** Reaches the chat's page now, or when it is next shown. */
  post(chat: Chat, message: ToPage): void {
    const surface = this.#of(chat);
    if (surface) surface.link.post(message);
    else this.#undelivered.set(chat, [...(this.#undelivered.get(chat) ?? []), message]);
  }

  /** Brings the chat into view, in its tab or else in the sidebar, with the keyboard in its message box. */
  async reveal(chat: Chat): Promise<void> {
    if (!this.#chats.all.includes(chat)) return;
    this.#revealing.fire(chat);
    const tab = this.#tabs.get(chat);
    if (!tab) this.#sidebar?.link.show(chat);
    this.#chats.focus(chat);
    // A page in view takes the keyboard itself. The editor would first take it away, and lose the keys pressed meanwhile.
    if (!tab) {
      this.#lend(chat);
      if (!this.#sidebar?.drawn) await vscode.commands.executeCommand(`${SIDEBAR}.focus`);
    } else if (!tab.drawn || !tab.frame.active) tab.frame.reveal();
    this.post(chat, { type: "focus" });
  }

  /** VS Code makes a new view when the person moves the sidebar's. */
  fillSidebar(view: vscode.WebviewView): void {
    this.#sidebar?.link.dispose();
    const surface = (this.#sidebar = this.#create(view, this.#forSidebar()));
    this.#settle(surface);
  }

  async openTab(chat: Chat): Promise<void> {
    if (!this.#tabs.has(chat)) {
      const besideAnother = [...this.#tabs.values()].some(({ frame }) => frame.active);
      const column = besideAnother ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
      const panel = createPageTab(TAB, "Droid", column);
      loadPage(panel.webview, this.#context.extensionUri, "chat");
      this.fillTab(panel, chat);
    }
    await this.reveal(chat);
  }

  fillTab(panel: vscode.WebviewPanel, chat: Chat): void {
    if (this.#tabs.has(chat)) return void panel.dispose();
    panel.iconPath = vscode.Uri.joinPath(this.#context.extensionUri, "media", "icon.png");
    const surface = this.#create(panel, chat);
    this.#tabs.set(chat, surface);
    if (this.#sidebar?.chat === chat) this.#lend(this.#forSidebar());
    this.#settle(surface);
  }

  dispose(): void {
    this.#subscriptions.dispose();
    for (const { link } of this.#all) link.dispose();
  }

  get #all(): Surface[] {
    return [...this.#tabs.values(), ...(this.#sidebar ? [this.#sidebar] : [])];
  }

  #of(chat: Chat): Surface | undefined {
    return this.#all.find((surface) => surface.chat === chat);
  }

  #forSidebar(): Chat {
    return this.#chats.recent.find((chat) => !this.#tabs.has(chat)) ?? this.#chats.open();
  }

  #lend(chat: Chat): void {
    if (!this.#sidebar) return;
    this.#sidebar.link.show(chat);
    this.#settle(this.#sidebar);
  }

  #replace(old: Chat, next: Chat): void {
    const tab = this.#tabs.get(old);
    if (tab && this.#tabs.delete(old)) this.#tabs.set(next, tab);
    const surface = tab ?? this.#of(old);
    surface?.link.show(next);
    if (surface) this.#settle(surface);
  }

  /** A surface has been given a chat. */
  #settle({ chat, link }: Surface): void {
    this.#undelivered.get(chat)?.forEach(link.post);
    this.#undelivered.delete(chat);
    this.#name(chat);
    this.#changed.fire();
  }

  #name(chat: Chat): void {
    const tab = this.#tabs.get(chat);
    if (tab) tab.frame.title = plainLabel(chat.title);
    else if (this.#sidebar?.chat === chat)
      this.#sidebar.frame.description = this.#chats.all.length > 1 ? plainLabel(chat.title) : undefined;
  }

  #dropClosedChats(): void {
    const { all } = this.#chats;
    for (const [chat, { frame }] of this.#tabs) if (!all.includes(chat)) frame.dispose();
    if (this.#sidebar && !all.includes(this.#sidebar.chat)) this.#lend(this.#forSidebar());
    if (this.#sidebar) this.#name(this.#sidebar.chat);
  }

  #create<Kind extends Frame>(frame: Kind, chat: Chat): Surface<Kind> {
    return new Surface(frame, chat, {
      findChat: (id) => this.#chats.get(id),
      perform: (action, origin) =>
        Promise.all([...(this.#handlers.get(action.type) ?? [])].map(async (handle) => handle(action, origin))),
      changed: (surface) => {
        const isActiveTab = "active" in surface.frame && surface.frame.active && !this.withKeyboard;
        if ((surface.focused || isActiveTab) && !surface.isReturning) this.#chats.focus(surface.chat);
        this.#changed.fire();
      },
      closed: (surface) => {
        if (surface === this.#sidebar) this.#sidebar = undefined;
        else if (surface === this.#tabs.get(surface.chat)) this.#tabs.delete(surface.chat);
        this.#changed.fire();
      },
    });
  }
}
