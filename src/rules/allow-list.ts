import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { realPathOf } from "../base/paths";
import { GitFolder } from "../checkouts/git-folder";
import { type CommandRule, readSettingsFiles } from "./command-rules";
import { type Folder, upToRepositoryRoot } from "./folders";
import { append, lineEnd, remove } from "./json-edit";
import { items, type JsonFile, member, parseObject, ProblemError, stringOf } from "./json-file";
import { requireEditable, writeText } from "./safe-write";

const LIST = "commandAllowlist";
const LOCAL = "settings.local.json";

/** The git to run in a folder. It is asked for only where there is a repository. */
export type GitFor = (folder: string) => Promise<string>;

/** A new text for a settings file. */
export interface ListEdit {
  readonly path: string;
  /** Undefined for a new file. */
  readonly before: string | undefined;
  readonly text: string;
}

export interface Addition extends ListEdit {
  /** Git would offer to commit the file, until it is told to ignore it. */
  readonly exposed: boolean;
  /** Entries come along from the `settings.json` beside it, whose list this one replaces. */
  readonly copied: boolean;
  readonly newFolder: boolean;
}

/** Works out how an entry would be added to a `.factory` folder, and throws the reason if it cannot. Changes nothing. */
export async function planAddition(entry: string, folder: Folder, gitFor: GitFor): Promise<Addition> {
  const { shared, local } = readSettingsFiles(folder);
  const sharedPath = join(folder.path, "settings.json");
  const inShared =
    folder.scope === "user" && !listOf(local) && !local?.problem && (await exposureOf(sharedPath, gitFor)) === "none";
  const [path, file] = inShared ? [sharedPath, shared] : [join(folder.path, LOCAL), local];
  requireUsable(file);
  const exposure = inShared ? "none" : await exposureOf(path, gitFor);
  if (exposure === "tracked") throw new Error(`git tracks ${path}, so the entry would be shared with others.`);

  const replacesShared = !inShared && !listOf(local);
  if (replacesShared && shared?.problem?.kind === "unreadable") throw new ProblemError(shared.problem);
  const copied = replacesShared && !shared?.problem ? entriesOf(shared) : [];
  return {
    path,
    before: file?.text,
    text: withEntries(file?.text ?? "", entriesOf(file).includes(entry) ? [] : [...copied, entry]),
    exposed: exposure === "untracked",
    copied: copied.length > 0,
    newFolder: !existsSync(folder.path),
  };
}

/** Tells git to ignore a file, in a place that is not committed. Throws if git then still would offer it. */
export async function keepFromGit(path: string, gitFor: GitFor): Promise<void> {
  const place = await inRepository(path, gitFor);
  if (!place || (await exposureOf(path, gitFor)) === "none") return;
  const { git, name } = place;
  const exclude = resolve(git.path, await git.line(["rev-parse", "--git-path", "info/exclude"]));
  const before = existsSync(exclude) ? readFileSync(exclude, "utf8") : undefined;
  const line = `/${name.replace(/[\\*?[\] ]/g, "\\$&")}`;
  if (!before?.split(/\r?\n/).includes(line))
    writeEdits([{ path: exclude, before, text: `${endedLines(before ?? "")}${line}${lineEnd(before ?? "")}` }]);
  if ((await exposureOf(path, gitFor)) !== "none")
    throw new Error(`A .gitignore makes git offer to commit ${path}, so the entry would be shared with others.`);
}

/** Whether an entry is the person's own: one of their settings, or one for a project that is not committed. */
export async function isOwn({ scope, setting, file }: CommandRule, gitFor: GitFor): Promise<boolean> {
  if (setting !== LIST || scope === "org") return false;
  return scope === "user" || (basename(file) === LOCAL && (await exposureOf(file, gitFor)) !== "tracked");
}

/** Undefined if the file does not have the entry. */
export function planRemoval(
  entry: string,
  { scope, file: path }: Pick<CommandRule, "scope" | "file">,
): ListEdit | undefined {
  const { shared, local } = readSettingsFiles({ scope, path: dirname(path) });
  const file = basename(path) === LOCAL ? local : shared;
  if (!file || !entriesOf(file).includes(entry)) return undefined;
  const rest = entriesOf(file).filter((other) => other !== entry);
  const list = listOf(file);
  // A list that only repeats the one that it replaces would hide later changes to that.
  if (list && isDeepStrictEqual(rest, file === local ? entriesOf(shared) : []))
    return { path, before: file.text, text: remove(file.text, list) };

  let { text } = file;
  const find = () => items(member(parseObject(text).root, LIST)).find((node) => stringOf(node) === entry);
  for (let node = find(); node; node = find()) text = remove(text, node);
  return { path, before: file.text, text };
}

/** Writes none of the files if one has changed since it was read. */
export function writeEdits(edits: readonly ListEdit[]): void {
  for (const { path, before } of edits) requireEditable(path, before);
  for (const { path, text } of edits) writeText(path, text);
}

const listOf = (file: JsonFile | undefined) => member(file?.root, LIST);
const entriesOf = (file: JsonFile | undefined) => items(listOf(file)).flatMap((node) => stringOf(node) ?? []);
const endedLines = (text: string) => (/(^|[\r\n])$/.test(text) ? text : text + lineEnd(text));

function requireUsable(file: JsonFile | undefined): void {
  if (file?.problem) throw new ProblemError(file.problem);
  const list = listOf(file);
  if (file && list && list.type !== "array")
    throw new ProblemError({ ...file.place(list), kind: "unreadable", message: `${LIST} must be a list of strings.` });
}

function withEntries(text: string, entries: readonly string[]): string {
  const { root } = parseObject(text);
  if (!root) return withEntries(`${endedLines(text)}{}${lineEnd(text)}`, entries);
  const [first, ...rest] = entries;
  if (first === undefined) return text;
  const list = member(root, LIST);
  return list ? withEntries(append(text, list, first), rest) : append(text, root, entries, LIST);
}

/** `none` is a file that git ignores, or that is in no repository. A link counts where it leads. */
async function exposureOf(path: string, gitFor: GitFor): Promise<"none" | "untracked" | "tracked"> {
  const place = await inRepository(path, gitFor);
  if (!place) return "none";
  const { git, name } = place;
  if ((await git.list(["ls-files", "-z", "--", `:(literal)${name}`])).length > 0) return "tracked";
  return (await git.ignored([name])).length > 0 ? "none" : "untracked";
}

async function inRepository(path: string, gitFor: GitFor): Promise<{ git: GitFolder; name: string } | undefined> {
  const real = realPathOf(path);
  const root = upToRepositoryRoot(dirname(real)).at(-1);
  if (root === undefined) return undefined;
  return { git: new GitFolder(await gitFor(root), root), name: relative(root, real).replaceAll(sep, "/") };
}
