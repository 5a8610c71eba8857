import { isDeepStrictEqual } from "node:util";
import type { Action, FileEdit } from "../requests/action";
import type { ToolCall } from "../session/agent";
import { readAction } from "./actions";
import { type Fields, fields, isFields, list, number, string } from "./json";
import { readAnswers, readImage, readPatchedFiles, readRefusal } from "./results";

// This runs for every update of every call. Objects are written out field by field, which is several times quicker
// than spreading them.

export type Source = "tool_call" | "tool_call_update" | "request";

/** All that Droid has sent about one call, as plain JSON. */
export interface RawCall {
  readonly title?: unknown;
  readonly name?: unknown;
  readonly kind?: unknown;
  readonly status?: unknown;
  readonly content?: unknown;
  readonly locations?: unknown;
  readonly rawInput?: unknown;
  readonly rawOutput?: unknown;
  /** The fields that ACP does not define, and `_meta`. */
  readonly extra: Fields;
}

const DEFINED = new Set([
  "toolCallId",
  "sessionUpdate",
  "title",
  "name",
  "kind",
  "status",
  "content",
  "locations",
  "rawInput",
  "rawOutput",
]);
const NAMES = ["title", "name", "kind"] as const;
const STATUSES = new Map<unknown, ToolCall["status"]>([
  ["in_progress", "running"],
  ["completed", "done"],
  ["failed", "failed"],
]);
const EXIT_LINE = /\s{0,4}\[Process exited with code (-?\d+)\]\s*$/;

const isDiff = (part: unknown) => fields(part).type === "diff";

export function merge(known: RawCall, update: Fields, source: Source): RawCall {
  const others = Object.keys(update).filter((key) => !DEFINED.has(key) && update[key] !== null);
  const { rawInput, content } = update;
  return {
    title: update.title ?? known.title,
    name: update.name ?? known.name,
    kind: update.kind ?? known.kind,
    status: update.status ?? known.status,
    content: Array.isArray(content) ? mergeContent(list(known.content), content, source) : (content ?? known.content),
    locations: update.locations ?? known.locations,
    rawInput:
      isFields(known.rawInput) && isFields(rawInput)
        ? { ...known.rawInput, ...rawInput }
        : (rawInput ?? known.rawInput),
    rawOutput: update.rawOutput ?? known.rawOutput,
    extra:
      others.length === 0
        ? known.extra
        : { ...known.extra, ...Object.fromEntries(others.map((key) => [key, update[key]])) },
  };
}

/** New content replaces the old, but the diff may have come only once, and a request adds to what was said. */
function mergeContent(known: readonly unknown[], fresh: readonly unknown[], source: Source): readonly unknown[] {
  if (known.length === 0) return fresh;
  const paths = new Set(fresh.filter(isDiff).map((part) => fields(part).path));
  const kept = known.filter((part) =>
    isDiff(part)
      ? !paths.has(fields(part).path)
      : source === "request" && !fresh.some((other) => isDeepStrictEqual(other, part)),
  );
  return [...kept, ...fresh];
}

/** The chat keeps a long result, and may move it out of memory. A late update needs only the diffs and the exit code. */
export const withoutResult = (raw: RawCall, { exitCode }: ToolCall): RawCall => ({
  ...raw,
  content: list(raw.content).filter(isDiff),
  rawOutput: exitCode === undefined ? undefined : `[Process exited with code ${exitCode}]`,
});

export function toToolCall(id: string, raw: RawCall): ToolCall {
  const { rawOutput, extra } = raw;
  const name = string(raw.name);
  const title = string(raw.title) ?? name ?? "Unnamed tool";
  const kind = string(raw.kind) ?? "other";
  const status = STATUSES.get(raw.status) ?? "pending";
  const { texts, images, diffs, unreadable } = readContent(raw, status === "done");

  const result = resultText(rawOutput);
  const patched = status === "done" && kind === "edit" ? readPatchedFiles(result ?? rawOutput) : [];
  const whole =
    (kind === "execute" && result) || texts.join("\n") || (result ?? JSON.stringify(rawOutput, null, 2) ?? "");
  const exit = kind === "execute" && whole.trimEnd().endsWith("]") ? EXIT_LINE.exec(whole.slice(-64)) : null;
  const output = exit ? whole.slice(0, -exit[0].length) : patched.length > 0 ? "" : whole;
  const asked = readAction({ kind, title, name, input: raw.rawInput, diffs, extra, unreadable });
  const action: Action =
    patched.length > 0 && asked.type !== "edit" ? { ...asked, type: "edit", files: patched } : asked;
  const refusal = status === "failed" && !exit ? readRefusal(output) : undefined;
  return {
    id,
    title,
    kind,
    status,
    action,
    locations: list(raw.locations).flatMap(readLocation),
    output: refusal ? output.replace(/^(Error: )+/, "") : output,
    exitCode: exit ? Number(exit[1]) : undefined,
    refusal,
    startedAt: undefined,
    endedAt: undefined,
    images: images.length > 0 ? images : undefined,
    answers: title === "AskUser" ? readAnswers(output) : undefined,
  };
}

function readContent(raw: RawCall, isDone: boolean) {
  const texts: string[] = [];
  const images = list(raw.rawOutput).flatMap((block) => readImage(block) ?? []);
  const diffs: FileEdit[] = [];
  const unreadable: unknown[] = [];
  for (const key of NAMES)
    if (raw[key] !== undefined && typeof raw[key] !== "string") unreadable.push({ [key]: raw[key] });

  const { content = [] } = raw;
  for (const part of Array.isArray(content) ? list(content) : [content]) {
    const { type, path, oldText, newText, content: block } = fields(part);
    const text = type === "content" && fields(block).type === "text" ? string(fields(block).text) : undefined;
    const file = type === "diff" && typeof path === "string" && typeof newText === "string" && { path, newText };
    // Before the call has run, an image is part of what a person is asked about.
    const image = isDone && type === "content" ? readImage(block) : undefined;
    if (text !== undefined) texts.push(text);
    else if (image) images.push(...(images.some(({ data }) => data === image.data) ? [] : [image]));
    else if (file && typeof oldText === "string") diffs.push({ type: "diff", ...file, oldText });
    else if (file && (oldText === undefined || oldText === null)) diffs.push({ type: "write", ...file });
    // A terminal is only a handle to output, which also arrives in `rawOutput`.
    else if (type !== "terminal") unreadable.push(part);
  }
  return { texts, images, diffs, unreadable };
}

function readLocation(location: unknown): ToolCall["locations"] {
  const { path, line } = fields(location);
  return typeof path === "string" ? [{ path, line: number(line) }] : [];
}

function resultText(rawOutput: unknown): string | undefined {
  if (!Array.isArray(rawOutput)) return string(rawOutput) ?? string(fields(rawOutput).text);
  const blocks = list(rawOutput).filter((block) => !readImage(block));
  const isText = blocks.every((block) => fields(block).type === "text");
  return isText ? blocks.map((block) => string(fields(block).text)).join("\n") : undefined;
}
