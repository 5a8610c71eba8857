import * as vscode from "vscode";
import { documentPath } from "../documents";

export const PROPOSAL_SCHEME = "droid-proposal";

/** What the editor last read or saved, by the query of its address. */
const files = new Map<string, { bytes: Uint8Array; mtime: number }>();
/** Stands in for the file of a tab that was restored from an earlier window, so that it can be saved and closed. */
const NO_FILE = { bytes: new Uint8Array(), mtime: 0 };

/** A document that the person can edit, and that no file lies behind. The end of `name` decides its language. */
export function editableDocument(name: string, text: string): vscode.Disposable & { readonly uri: vscode.Uri } {
  const query = crypto.randomUUID();
  const uri = vscode.Uri.from({ scheme: PROPOSAL_SCHEME, path: documentPath(name), query });
  const settings = vscode.workspace.getConfiguration("files");
  // Only a BOM makes the editor read UTF-8 whatever it is set to.
  const bom = settings.get("encoding") === "utf8" && !settings.get("autoGuessEncoding") ? "" : "\ufeff";
  files.set(query, { bytes: Buffer.from(bom + text), mtime: Date.now() });
  return { uri, dispose: () => files.delete(query) };
}

export function registerEditableDocuments(): vscode.Disposable {
  const nothing = { dispose() {} };
  const refuse = (uri: vscode.Uri) => {
    throw vscode.FileSystemError.NoPermissions(uri);
  };
  return vscode.workspace.registerFileSystemProvider(PROPOSAL_SCHEME, {
    onDidChangeFile: () => nothing,
    watch: () => nothing,
    stat({ query }) {
      const { bytes, mtime } = files.get(query) ?? NO_FILE;
      return { type: vscode.FileType.File, size: bytes.length, ctime: 0, mtime };
    },
    readFile: ({ query }) => (files.get(query) ?? NO_FILE).bytes,
    writeFile({ query }, bytes) {
      if (files.has(query)) files.set(query, { bytes, mtime: Date.now() });
    },
    readDirectory: () => [],
    createDirectory() {},
    delete: refuse,
    rename: refuse,
  });
}
