import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { realPathIfThere } from "../base/paths";

export type Scope = "org" | "user" | "project";

export interface Folder {
  readonly scope: Scope;
  readonly path: string;
}

/** The two folders that do not depend on the project. */
export interface Machine {
  readonly org: string;
  readonly user: string;
}

const ORG_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/Factory",
  win32: "C:\\Program Files\\Factory",
};

/** Droid ignores `FACTORY_HOME`. `FACTORY_HOME_OVERRIDE` stands in for the home folder, not for `.factory`. */
export function thisMachine(env: NodeJS.ProcessEnv = process.env): Machine {
  return {
    org: ORG_FOLDERS[process.platform] ?? "/etc/factory",
    user: resolve(env.FACTORY_HOME_OVERRIDE || homedir(), ".factory"),
  };
}

/** `folder` and its parents up to the root of its git repository, or nothing when it is in none. */
export function upToRepositoryRoot(folder: string): string[] {
  const chain: string[] = [];
  for (let current = resolve(folder); chain.at(-1) !== current; current = dirname(current)) {
    chain.push(current);
    if (existsSync(join(current, ".git"))) return chain;
  }
  return [];
}

/** The root of the repository that `folder` is in and, if that is a worktree, of its main checkout. */
export function repositoryFolders(folder: string): string[] {
  const root = upToRepositoryRoot(folder).at(-1);
  if (root === undefined) return [];
  const link = join(root, ".git");
  const pointer = statSync(link).isFile() ? readFileSync(link, "utf8") : "";
  const main = /^gitdir: (.*)[\\/]\.git[\\/]worktrees[\\/]/.exec(pointer)?.[1];
  return main === undefined ? [root] : [root, resolve(root, main)];
}

/** The `.factory` folders from `cwd` up to its git root, each once and without the user's own. */
export function projectFolders(cwd: string, machine: Machine): string[] {
  // Opened through a link, a folder has two sets of parents, and Droid loads the files of the real ones.
  const folders = [resolve(cwd), ...upToRepositoryRoot(cwd), ...upToRepositoryRoot(realPathIfThere(cwd))];
  const seen = new Set([realPathIfThere(machine.user)]);
  return Array.from(new Set(folders), (folder) => join(folder, ".factory")).filter((path) => {
    const real = realPathIfThere(path);
    return !seen.has(real) && seen.add(real);
  });
}

/** Where a Droid started in `cwd` looks for its files, from the highest precedence to the lowest. */
export function factoryFolders(cwd: string | undefined, machine: Machine): Folder[] {
  const project = cwd === undefined ? [] : projectFolders(cwd, machine);
  return [
    { scope: "org", path: machine.org },
    ...project.map((path): Folder => ({ scope: "project", path })),
    { scope: "user", path: machine.user },
  ];
}
