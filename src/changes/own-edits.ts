import { realPathOf } from "../base/paths";
import type { FileEdit } from "../requests/action";
import { applyEdit } from "../requests/apply-edit";
import { pathWithin } from "./paths";
import type { Change } from "./records";
import { blobId, type Repository } from "./repository";

/**
 * The changes that `edits` account for to the byte. A file that they touched, but that something else changed as well,
 * is not among them: undoing it would take back that other work too.
 */
export async function madeByEdits(
  repository: Repository,
  changes: readonly Change[],
  edits: readonly FileEdit[],
): Promise<Set<Change>> {
  const byPath = new Map(changes.map((change) => [change.path, change]));
  const pathOf = (file: string) => pathWithin(repository.folder, realPathOf(file)) ?? file;
  /** Null is no file, and undefined is a text that could not be worked out. */
  const texts = new Map<string, string | null | undefined>();
  const textOf = async (path: string) => {
    if (texts.has(path)) return texts.get(path);
    const before = byPath.get(path)?.before;
    return before ? (await repository.readBlobs([before.id])).join("") : null;
  };
  for (const edit of edits) {
    const from = pathOf(edit.path);
    const to = edit.type === "patch" && edit.movedTo ? pathOf(edit.movedTo) : from;
    const old = await textOf(from);
    const result = old === undefined ? undefined : applyEdit(edit, old ?? undefined);
    texts.set(from, null);
    if (edit.type !== "delete") texts.set(to, result && "after" in result ? result.after : undefined);
  }
  const isExplained = ({ path, after }: Change) => {
    const text = texts.get(path);
    return text === null ? !after : text !== undefined && blobId(Buffer.from(text)) === after?.id;
  };
  return new Set(changes.filter(isExplained));
}
