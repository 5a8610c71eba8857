/** One run of lines that a patch replaces, with its context on both sides. */
export interface PatchHunk {
  /** Lines that come before the hunk, in order, and tell equal hunks apart. */
  readonly anchors: readonly string[];
  readonly oldLines: readonly string[];
  readonly newLines: readonly string[];
}

export type FileEdit = { readonly path: string } & (
  | { readonly type: "write"; readonly newText: string }
  | { readonly type: "replace"; readonly oldText: string; readonly newText: string; readonly all: boolean }
  /** An ACP diff, which does not say whether its texts are the whole file or a part of it. */
  | { readonly type: "diff"; readonly oldText: string; readonly newText: string }
  | { readonly type: "patch"; readonly hunks: readonly PatchHunk[]; readonly movedTo?: string }
  | { readonly type: "delete" }
);

/** What a tool call will do. Whatever Droid sent beyond the typed fields is in `details` or `unreadable`. */
export type Action = TypedAction & {
  /** Arguments and fields that have no place of their own, as JSON values. */
  readonly details?: unknown;
  /** Parts of the call that are malformed or of an unknown type, as JSON values. */
  readonly unreadable: readonly unknown[];
};

export type TypedAction =
  | {
      readonly type: "command";
      readonly command: string;
      readonly folder?: string;
      readonly summary?: string;
      /** The model's own claim, which nothing checks. */
      readonly risk?: string;
      readonly riskReason?: string;
    }
  | { readonly type: "edit"; readonly files: readonly FileEdit[] }
  | { readonly type: "plan"; readonly title?: string; readonly plan: string }
  | { readonly type: "subagent"; readonly name: string; readonly background: boolean }
  /** Any other tool. `server` is set for MCP tools, and `script` is a JavaScript program that calls other tools. */
  | { readonly type: "tool"; readonly name: string; readonly server?: string; readonly script?: string };

/** The two sides of an edit as Droid gave them, for when the file itself is not at hand. */
export function editTexts(edit: FileEdit): { before: string; after: string } {
  if (edit.type === "delete") return { before: "", after: "" };
  if (edit.type !== "patch") return { before: edit.type === "write" ? "" : edit.oldText, after: edit.newText };
  const side = (lines: (hunk: PatchHunk) => readonly string[]) =>
    edit.hunks.flatMap((hunk) => [...hunk.anchors, ...lines(hunk)].map((line) => `${line}\n`)).join("");
  return { before: side((hunk) => hunk.oldLines), after: side((hunk) => hunk.newLines) };
}

/** Every path that the call writes or removes. */
export function editedPaths(action: Action): string[] {
  const edits = action.type === "edit" ? action.files : [];
  return edits.flatMap((edit) => (edit.type === "patch" && edit.movedTo ? [edit.path, edit.movedTo] : edit.path));
}
