import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { contains, realPathOf } from "../../base/paths";
import { editedPaths } from "../../requests/action";
import type { Call, DiskFile } from "../../requests/preview";
import { unsavedPaths } from "../tabs";
import { workspaceFolders } from "../workspace";

const MAX_BYTES = 32 * 2 ** 20;

/** Reads the files that these calls would change, keyed by the path as Droid gave it. A dialog waits for it. */
export function readFileStates(calls: readonly Call[], folder: string, isWorktree: boolean): Map<string, DiskFile> {
  const paths = [...new Set(calls.flatMap(({ action }) => editedPaths(action)))];
  if (paths.length === 0) return new Map();
  const [unsaved, realFolder] = [unsavedPaths(), realPathOf(folder)];

  const outside = (realPath: string): DiskFile["outside"] => {
    if (contains(realFolder, realPath)) return undefined;
    if (isWorktree) return "this chat's worktree";
    const roots = workspaceFolders().map(realPathOf);
    return roots.some((root) => contains(root, realPath)) ? "this chat's folder" : "the workspace";
  };
  const read = (path: string): DiskFile => {
    // Not normalized: `link/..` is the parent of the link's target, not the folder that holds the link.
    const given = isAbsolute(path) ? path : folder + sep + path;
    const absolute = resolve(given);
    const realPath = realPathOf(given);
    const base = [folder, realFolder].find((each) => contains(each, absolute));
    const label = (base !== undefined && relative(base, absolute)) || absolute;
    return {
      label,
      realPath,
      linked: relative(resolve(realFolder, label), realPath) !== "",
      outside: outside(realPath),
      unsaved: unsaved.some((other) => relative(other, realPath) === ""),
      ...readContent(realPath),
    };
  };
  return new Map(paths.map((path) => [path, read(path)]));
}

function readContent(path: string): Pick<DiskFile, "text" | "garbled" | "unreadable" | "stamp"> {
  try {
    const stats = statSync(path);
    const stamp = `${stats.size} ${stats.mtimeMs}`;
    if (!stats.isFile()) return { unreadable: "not a regular file" };
    if (stats.size > MAX_BYTES) return { unreadable: `over ${MAX_BYTES / 2 ** 20} MiB`, stamp };
    const bytes = readFileSync(path);
    return isUtf8(bytes) ? { text: bytes.toString() } : { text: guessText(bytes), garbled: bytes.toString(), stamp };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return code === "ENOENT" ? {} : { unreadable: code ?? message };
  }
}

/** UTF-16 by its BOM. Otherwise each line that is not UTF-8 is taken for Latin-1, which loses none of its bytes. */
function guessText(bytes: Buffer): string {
  const bom = bytes.subarray(0, 2).toString("hex");
  if (bom === "fffe" || bom === "feff") return new TextDecoder(bom === "fffe" ? "utf-16le" : "utf-16be").decode(bytes);
  return bytes.toString("latin1").replace(/[^\n]+/g, (line) => {
    const own = Buffer.from(line, "latin1");
    return isUtf8(own) ? own.toString() : line;
  });
}
