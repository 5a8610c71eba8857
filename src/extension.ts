import type * as vscode from "vscode";
import { registerProposals } from "./editor/approvals/at-start";
import { registerStoredFiles } from "./editor/changes/stored-files";
import { registerChatViews } from "./editor/chat/views";
import { registerChores } from "./editor/chores";
import { registerQuickFix } from "./editor/composer/quick-fix";
import { registerDocuments } from "./editor/documents";
import { Entry } from "./editor/entry";

// Both bundles get their own copy of a module that they share, but for these two, which hold state.
export { editableDocument } from "./editor/approvals/editable-documents";
export { readOnlyDocument } from "./editor/documents";

/** What a window has before Droid is used in it. The rest is in editor/features.ts. */
const AT_START = [
  registerChatViews,
  registerDocuments,
  registerProposals,
  registerStoredFiles,
  registerQuickFix,
  registerChores,
];

let entry: Entry | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const created = (entry = new Entry(context, () => import("./editor/features")));
  context.subscriptions.push(...AT_START.map((register) => register(created)), created);
}

export function deactivate(): Promise<void> | undefined {
  return entry?.shutDown();
}
