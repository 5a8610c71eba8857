import * as vscode from "vscode";
import { realPathOf } from "../base/paths";

/** `active` is the one tab of the window that commands act on. */
export type TabState = "closed" | "hidden" | "visible" | "active";

/** The file that a tab shows, whether as text, a notebook, a picture or the right side of a diff. */
export function tabFile({ input }: vscode.Tab): vscode.Uri | undefined {
  const { uri, modified } = (input ?? {}) as { uri?: vscode.Uri; modified?: vscode.Uri };
  return uri ?? modified;
}

export const openTabs = (): vscode.Tab[] => vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs);

export function tabsShowing(uri: vscode.Uri): vscode.Tab[] {
  return openTabs().filter((tab) => tabFile(tab)?.toString() === uri.toString());
}

/** The files whose editors hold changes that Droid, which reads the disk, would not see. */
export function unsavedFiles(): string[] {
  const files = openTabs().flatMap((tab) => (tab.isDirty && tabFile(tab)) || []);
  return [
    ...new Set(files.filter(({ scheme }) => scheme === "file").map((uri) => vscode.workspace.asRelativePath(uri))),
  ];
}

/** The real paths of all files with unsaved edits. A notebook has no text document, and a document may have no tab. */
export function unsavedPaths(): string[] {
  const uris = [
    ...vscode.workspace.textDocuments.flatMap(({ isDirty, uri }) => (isDirty ? uri : [])),
    ...openTabs().flatMap((tab) => (tab.isDirty && tabFile(tab)) || []),
  ];
  return uris.filter(({ scheme }) => scheme === "file").map(({ fsPath }) => realPathOf(fsPath));
}
