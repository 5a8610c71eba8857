import { modeFromId } from "../permissions/levels";
import type { SessionInfo, Todo, ToolCall, AgentUpdate } from "../session/agent";
import { readConfig } from "./config-options";
import { type Fields, fields, list, number, string } from "./json";
import { readPromptChunk } from "./replayed-prompt";

const info = (info: Partial<SessionInfo>): AgentUpdate[] => [{ type: "info", info }];

/** Reads a `session/update` other than a tool call. Returns undefined for a kind that this version does not know. */
export function readUpdate(update: Fields): AgentUpdate[] | undefined {
  switch (update.sessionUpdate) {
    case "agent_message_chunk":
      return [{ type: "text", ...readChunk(update) }];
    case "agent_thought_chunk":
      return [{ type: "thought", ...readChunk(update) }];
    case "user_message_chunk":
      return readPromptChunk(update);
    case "current_mode_update":
      return [{ type: "mode", mode: modeFromId(update.currentModeId) }];
    case "config_option_update":
      return readConfig(update);
    case "plan":
      return info({ todos: list(update.entries).map(fields).map(readTodo) });
    case "available_commands_update":
      return info({ commands: list(update.availableCommands).map(fields).flatMap(readCommand) });
    case "session_info_update":
      return "title" in update ? info({ title: string(update.title) }) : [];
    case "usage_update":
      return info({ usage: readUsage(update) });
    default:
      return undefined;
  }
}

const readChunk = ({ content, messageId }: Fields) => ({ text: blockText(content), messageId: string(messageId) });

function blockText(content: unknown): string {
  const { type, text, name, uri, resource } = fields(content);
  if (typeof text === "string") return text;
  return `\n[${string(name) ?? string(uri) ?? string(fields(resource).uri) ?? string(type) ?? "unreadable content"}]\n`;
}

function readTodo({ content, status }: Fields): Todo {
  return {
    text: string(content) ?? "",
    status: status === "completed" ? "done" : status === "in_progress" ? "running" : "pending",
  };
}

/** TodoWrite's input is one string, with a line such as `2. [in_progress] Fix the parser` for each entry. */
export function readTodoWrite({ action }: ToolCall): AgentUpdate[] {
  if (action.type !== "tool" || action.server) return [];
  const entries = [...(string(fields(action.details).todos) ?? "").matchAll(/^[-\d. \t]*\[(\w+)\](.*)$/gm)];
  const todos = entries.map(([, status, content]) => readTodo({ status, content: content?.trim() }));
  return todos.length > 0 ? info({ todos }) : [];
}

function readCommand({ name, description, input }: Fields): SessionInfo["commands"] {
  return typeof name === "string"
    ? [{ name, description: string(description) ?? "", hint: string(fields(input).hint) }]
    : [];
}

function readUsage({ used, size, cost }: Fields): SessionInfo["usage"] {
  if (typeof used !== "number" || typeof size !== "number") return undefined;
  const amount = number(fields(cost).amount)?.toFixed(2);
  return { used, size, cost: amount && `${amount} ${string(fields(cost).currency) ?? ""}`.trim() };
}
