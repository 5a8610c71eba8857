import { join } from "node:path";
import * as vscode from "vscode";
import { toLogEntry } from "../../approval-log/entries";
import { LogFiles } from "../../approval-log/files";
import type { Happening, LoggedEvent, Place } from "../../approval-log/recorder";
import { Lull } from "../../base/lull";
import { plainMessage } from "../plain-text";
import { workspaceFolders } from "../workspace";

/** Unasked calls come in bursts, which share a write, and a request's dialog goes first. An answer never waits. */
const CAN_WAIT = new Set<LoggedEvent["type"]>(["ranUnasked", "endedUnasked", "asked"]);

/** A window's way to write to the approval log. */
export class ApprovalLog implements vscode.Disposable {
  readonly files: LogFiles;
  readonly #unwritten: Happening[] = [];
  readonly #afterBurst = new Lull(() => this.#write());
  #failing = false;
  #disposed = false;

  constructor({ globalStorageUri }: vscode.ExtensionContext) {
    this.files = new LogFiles(join(globalStorageUri.fsPath, "approval-log"));
  }

  /** Never throws: a log that cannot be written says so itself. */
  add({ id, folder = workspaceFolders()[0], worktree, sessionId }: Place, event: LoggedEvent): void {
    this.#unwritten.push({ event, time: Date.now(), id, folder, worktree, sessionId });
    if (this.#disposed || !CAN_WAIT.has(event.type)) this.#write();
    else this.#afterBurst.note();
  }

  dispose(): void {
    this.#disposed = true;
    this.#write();
  }

  #write(): void {
    const batch = this.#unwritten.splice(0);
    if (batch.length === 0) return;
    try {
      this.files.append(...batch.map(toLogEntry));
      this.#failing = false;
    } catch (error) {
      const message = `Droid Bridge cannot write its approval log, so entries are being lost: ${(error as Error).message}`;
      if (!this.#failing) void vscode.window.showWarningMessage(plainMessage(message));
      this.#failing = true;
    }
  }
}
