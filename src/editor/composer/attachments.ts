import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import * as vscode from "vscode";
import { count, grouped } from "../../base/wording";
import { visibleLine } from "../../base/visible";
import type { Chat } from "../../session/chat";
import { type Attachment, requireRoomFor } from "../../session/message";
import { imageRefusal, MAX_TEXT_CHARACTERS } from "../../view/limits";
import { currentProblems, describeProblem } from "./problems";
import { pathAmong, type Root, rootsOf } from "./roots";

// Each function here throws an error that tells the person why something cannot be attached.

const LINES_AROUND_PROBLEM = 5;

const named = (label: string) => ({ id: randomUUID(), label: visibleLine(label) });

export function textAttachment(label: string, uri: string, text: string): Attachment {
  if (text.length > MAX_TEXT_CHARACTERS) {
    const limit = grouped(MAX_TEXT_CHARACTERS);
    throw new Error(
      `${label} is too large to attach: it has ${count(text.length, "character")}, and the limit is ${limit}.`,
    );
  }
  return { ...named(label), type: "text", uri, text };
}

/** A file or folder, which Droid reads itself. */
export async function linkAttachment(uri: vscode.Uri, roots: readonly Root[]): Promise<Attachment> {
  const name = basename(uri.fsPath);
  if (uri.scheme !== "file") throw new Error(`${name} was not attached: it is not a file that Droid can read.`);
  const { type } = await vscode.workspace.fs.stat(uri).then(undefined, () => {
    throw new Error(`${name} was not attached: it is not on the disk.`);
  });
  // A worktree's chat names a file of the main folder in full, since it is not the worktree's own file of that name.
  const path = (pathAmong(roots, uri) ?? uri.fsPath).replace(/\/$/, "") || name;
  const label = type & vscode.FileType.Directory ? `${path}/` : path;
  return { ...named(label), type: "link", uri: uri.toString() };
}

export async function attachFiles(chat: Chat, uris: readonly vscode.Uri[]): Promise<void> {
  const draft = chat.box.shown;
  const roots = rootsOf(chat);
  requireRoomFor(uris.length);
  draft.attach(await Promise.all(uris.map((uri) => linkAttachment(uri, roots))));
}

function linesOf({ start, end }: vscode.Range): string {
  const first = start.line + 1;
  // A selection of whole lines ends at the start of the next.
  const last = Math.max(first, end.line + (end.character === 0 ? 0 : 1));
  return first === last ? `${first}` : `${first}-${last}`;
}

export function rangeLabel({ fileName }: vscode.TextDocument, range: vscode.Range): string {
  return visibleLine(`${basename(fileName)}:${linesOf(range)}`);
}

/** The text as the editor has it, saved or not. */
export function rangeAttachment(document: vscode.TextDocument, range: vscode.Range): Attachment {
  const uri = `${document.uri.with({ fragment: "" }).toString()}#L${linesOf(range)}`;
  return textAttachment(rangeLabel(document, range), uri, document.getText(range));
}

export function selectionAttachments({ document, selections }: vscode.TextEditor): Attachment[] {
  return selections.filter(({ isEmpty }) => !isEmpty).map((range) => rangeAttachment(document, range));
}

export function problemsAttachment(chat: Chat): Attachment {
  const problems = currentProblems(chat);
  const text =
    problems.map(describeProblem).join("\n") ||
    "The editor reports no errors or warnings, though it may check only the files that are open.";
  return textAttachment(`Problems (${problems.length})`, "droid-bridge:problems", text);
}

/** One diagnostic, and the lines around it. */
export function diagnosticAttachments(document: vscode.TextDocument, diagnostic: vscode.Diagnostic): Attachment[] {
  const { start, end } = diagnostic.range;
  const around = new vscode.Range(
    Math.max(0, start.line - LINES_AROUND_PROBLEM),
    0,
    end.line + LINES_AROUND_PROBLEM + 1,
    0,
  );
  const label = `Problem: ${diagnostic.message.split("\n", 1)[0]}`;
  return [
    textAttachment(label, "droid-bridge:problem", describeProblem([document.uri, diagnostic])),
    rangeAttachment(document, document.validateRange(around)),
  ];
}

export function imageAttachment(name: string, mimeType: string, data: string): Attachment {
  const refusal = imageRefusal(name, mimeType, Buffer.byteLength(data, "base64"));
  if (refusal) throw new Error(refusal);
  return { ...named(name), type: "image", mimeType, data };
}
