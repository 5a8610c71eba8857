import type { ReportedMode } from "../permissions/levels";
import type { FileEdit } from "../requests/action";
import type { ToolCall } from "../session/agent";
import { withoutContents } from "../base/command-text";
import { LOG_VERSION, type LogEntry, type LoggedCall } from "./format";
import type { Happening, LoggedEvent } from "./recorder";
import { hideSecrets } from "../base/secrets";

const MAX_COMMAND = 4000;
const MAX_NAME = 400;
const MAX_TARGETS = 50;
const MAX_PENDING = 20;
/** No more than this is parsed, so that a huge command does not hold the editor up. */
const MAX_INPUT = 100_000;
/** The only arguments whose values are kept. Any other may be a file's contents. */
const TARGET_ARGUMENTS = ["url", "file_path", "path", "directory_path", "folder"];

export function toLogEntry({ event, time, id, folder, worktree, sessionId }: Happening): LogEntry {
  const common = {
    version: LOG_VERSION,
    time: new Date(time).toISOString(),
    folder,
    worktree: worktree && { main: worktree.main, branch: worktree.branch },
    chat: id,
    session: sessionId && name(sessionId),
  } as const;
  return Object.assign(common, describe(event));
}

function describe(event: LoggedEvent) {
  switch (event.type) {
    case "asked":
      return { event: event.type, request: event.requestId, level: event.mode, call: loggedCall(event.call) };
    case "answered": {
      const { requestId: request, answer, optionId, call, others } = event;
      return {
        event: event.type,
        request,
        answer,
        option: optionId && name(optionId),
        call: loggedCall(call),
        ...(others.length > 0 && { alsoPending: others.slice(0, MAX_PENDING).map(loggedCall) }),
        ...(others.length > MAX_PENDING && { unlisted: others.length - MAX_PENDING }),
      };
    }
    case "ranUnasked":
      return { event: event.type, ...ending(event), mayBeRewritten: event.mayBeRewritten };
    case "endedUnasked":
      return { event: event.type, ...ending(event), outcome: event.outcome };
    case "levelChanged": {
      const { type, ...change } = event;
      return { event: type, ...change };
    }
    case "breached":
      return { event: event.type, message: name(event.message) };
    case "ownVersionApplied":
      return { event: event.type, targets: targets(event.paths) };
    case "allowListChanged": {
      const { type, change, entry, file } = event;
      return { event: type, change, entry: commandLine(entry, MAX_COMMAND), file };
    }
  }
}

function ending({ mode, call }: { mode: ReportedMode; call: ToolCall }) {
  return { level: mode, call: loggedCall(call), status: call.status, exitCode: call.exitCode };
}

function loggedCall({ id, kind, action, locations }: ToolCall): LoggedCall {
  const common = { id: clip(id, MAX_NAME), kind: name(kind), type: action.type };
  switch (action.type) {
    case "command":
      return {
        ...common,
        text: commandLine(action.command, MAX_COMMAND),
        targets: targets(action.folder ? [action.folder] : []),
        risk: action.risk && name(action.risk),
      };
    case "edit":
      return { ...common, targets: targets(action.files.map(describeEdit)) };
    case "plan":
      return { ...common, text: action.title && name(action.title) };
    case "subagent":
      return { ...common, text: name(action.name) };
    case "tool": {
      const values = Object(action.details) as Record<string, unknown>;
      const given = { ...values, ...(Object(values.arguments) as object) } as Record<string, unknown>;
      const named = TARGET_ARGUMENTS.map((key) => given[key]).filter((value) => typeof value === "string");
      return {
        ...common,
        // Without a readable input the name is Droid's title, which for a command is the command.
        text: kind === "execute" ? commandLine(action.name, MAX_NAME) : name(action.name),
        targets: targets([...locations.map(({ path }) => path), ...named]),
        server: action.server && name(action.server),
      };
    }
  }
}

function describeEdit(edit: FileEdit): string {
  if (edit.type === "delete") return `${edit.path} (deleted)`;
  return edit.type === "patch" && edit.movedTo ? `${edit.path} → ${edit.movedTo}` : edit.path;
}

function targets(all: readonly string[]): string[] | undefined {
  const distinct = [...new Set(all)];
  const more = distinct.length > MAX_TARGETS ? [`… and ${distinct.length - MAX_TARGETS} more`] : [];
  return distinct.length > 0 ? [...distinct.slice(0, MAX_TARGETS).map(name), ...more] : undefined;
}

function commandLine(line: string, limit: number): string {
  return clip(withoutContents(line.slice(0, MAX_INPUT)), limit, line.length > MAX_INPUT);
}

function name(text: string): string {
  const [first = ""] = text.slice(0, MAX_COMMAND).split("\n", 1);
  return clip(hideSecrets(first), MAX_NAME, first.length < text.trimEnd().length);
}

function clip(text: string, limit: number, cut = false): string {
  return cut || text.length > limit ? `${text.slice(0, limit)} ‹cut short›` : text;
}
