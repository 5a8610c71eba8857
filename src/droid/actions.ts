import type { Action, FileEdit, TypedAction } from "../requests/action";
import { type Fields, isFields, string } from "./json";
import { readPatch } from "./patch";

export interface CallParts {
  readonly kind: string;
  readonly title: string;
  readonly name: string | undefined;
  readonly input: unknown;
  readonly diffs: readonly FileEdit[];
  /** Fields of the call that ACP does not define, and `_meta`. */
  readonly extra: Fields;
  readonly unreadable: readonly unknown[];
}

/** A tool's arguments. What is not taken is left for `details`. */
class Arguments {
  readonly all: Fields;
  readonly #taken: string[] = [];

  constructor(input: unknown) {
    this.all = isFields(input) ? input : input === undefined ? {} : { input };
  }

  get left(): Fields | undefined {
    return without(this.all, this.#taken);
  }

  has(...keys: string[]): boolean {
    return keys.every((key) => typeof this.all[key] === "string");
  }

  text(key: string): string | undefined {
    const value = string(this.all[key]);
    if (value !== undefined) this.#taken.push(key);
    return value;
  }

  flag(key: string): boolean {
    if (typeof this.all[key] === "boolean") this.#taken.push(key);
    return this.all[key] === true;
  }
}

/** The protocol's own bookkeeping, and no part of what a call does. */
const BOOKKEEPING = ["_meta"];

function without(all: Fields, unwanted: readonly string[]): Fields | undefined {
  const keys = Object.keys(all).filter((key) => !unwanted.includes(key));
  return keys.length > 0 ? Object.fromEntries(keys.map((key) => [key, all[key]])) : undefined;
}

/** Works out what a call does from Droid's tool inputs. What no typed field takes ends up in `details`. */
export function readAction(parts: CallParts): Action {
  const input = new Arguments(parts.input);
  const typed = takeTyped(parts, input);
  const { left } = input;
  const { diffs } = parts;
  const fields = without(parts.extra, BOOKKEEPING);
  const extra = diffs.length > 0 && typed.type !== "edit" ? { ...fields, diffs } : fields;
  const details = extra ? { ...(left && { arguments: left }), ...extra } : left;
  return Object.assign(typed, { details, unreadable: parts.unreadable });
}

function takeTyped({ kind, title, name, diffs }: CallParts, input: Arguments): TypedAction {
  // An MCP tool's arguments can look like any other tool's, so its name is checked before they are.
  const mcp = /^(\S{1,200}?)___(\S{1,200})$/.exec(name ?? (kind === "other" ? title : ""));
  if (mcp?.[2]) return { type: "tool", name: mcp[2], server: mcp[1] };

  const command = kind === "execute" ? input.text("command") : undefined;
  if (command !== undefined) {
    return {
      type: "command",
      command,
      folder: input.text("cwd"),
      summary: input.text("summary"),
      risk: input.text("riskLevel"),
      riskReason: input.text("riskLevelReason"),
    };
  }
  if ((name ?? title) === "Script" && input.has("script"))
    return { type: "tool", name: "Script", script: input.text("script") };
  const planTool = kind === "other" && (title === "Approve Spec" || name === "ExitSpecMode");
  if (kind === "switch_mode" || planTool)
    return { type: "plan", title: input.text("title"), plan: input.text("plan") ?? "" };
  if (input.has("subagent_type") || name === "Task") {
    const background = input.all.await === false || input.all.run_in_background === true;
    return { type: "subagent", name: string(input.all.description) ?? title, background };
  }

  const edits = kind === "edit" || name === "ApplyPatch" || diffs.length > 0 ? takeEdits(input) : [];
  // The input is what Droid acts on. A diff is its rendering of that, and counts only where the input says nothing.
  const files = [...edits, ...diffs.filter(({ path }) => !edits.some((edit) => edit.path === path))];
  return files.length > 0 ? { type: "edit", files } : { type: "tool", name: name ?? title };
}

function takeEdits(input: Arguments): FileEdit[] {
  const text = (key: string) => input.text(key) ?? "";
  if (input.has("file_path", "old_str", "new_str")) {
    const all = input.flag("change_all");
    return [{ type: "replace", path: text("file_path"), oldText: text("old_str"), newText: text("new_str"), all }];
  }
  if (input.has("file_path", "content")) return [{ type: "write", path: text("file_path"), newText: text("content") }];
  for (const [key, value] of Object.entries(input.all)) {
    const edits = readPatch(string(value) ?? "");
    if (!edits) continue;
    input.text(key);
    return edits;
  }
  return [];
}
