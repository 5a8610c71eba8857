import { homedir } from "node:os";
import { delimiter, isAbsolute, join, relative } from "node:path";
import which from "which";
import { contains, realPathIfThere } from "./paths";

// All of this is synchronous, because the RTK hook runs it before a command and has no time to start a thread pool.

/** `which` is always given a full path: with a bare name it looks in the current folder first on Windows. */
export const executable = (path: string) => which.sync(path, { nothrow: true });

/** Whether a shell in the current folder would take the bare `name` to mean `program`. */
export function shellWouldRun(name: string, program: string): boolean {
  const found = which.sync(name, { nothrow: true });
  return found !== null && relative(found, program) === "";
}

export const unquoted = (path: string) => path.replace(/^"(.*)"$/, "$1");

/** The first program on PATH, or in `moreFolders`, that a repository or Droid cannot have put in the workspace. */
export function findProgram(
  name: string,
  workspace: readonly string[],
  moreFolders: readonly string[] = [],
): string | undefined {
  // A workspace that holds the whole home folder also holds the person's own installs.
  const home = realPathIfThere(homedir());
  const offLimits: string[] = [];
  for (const root of workspace) {
    const realRoot = realPathIfThere(root);
    if (!contains(realRoot, home)) offLimits.push(root, realRoot);
  }
  const folders = [...(process.env.PATH ?? "").split(delimiter).map(unquoted), ...moreFolders];
  for (const folder of folders.filter(isAbsolute)) {
    const program = executable(join(folder, name));
    if (!program) continue;
    const places = [folder, realPathIfThere(folder), realPathIfThere(program)];
    if (!offLimits.some((root) => places.some((place) => contains(root, place)))) return program;
  }
  return undefined;
}
