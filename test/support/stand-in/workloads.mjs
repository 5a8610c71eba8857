// The benchmark's prompts:
//   stream N   N chunks of Markdown, 20 characters each, as fast as the pipe drains
//   paced N    the same, one every 5 ms
//   tools N    N commands, each with six lines of output
//   output N   N commands that print 500 MB between them, which the session does not keep
// Each ends with the text ENDMARK<turn>Z, and logs "first" before its first write and "last" after its last.
import { setTimeout as sleep } from "node:timers/promises";
import { log } from "./folder.mjs";
import { flush } from "./wire.mjs";

const CHUNK = 20;

// The published figures were measured with exactly this text.
const section = (n) =>
  [
    `## Step ${n}: tighten the parser`,
    `The **tokenizer** in \`src/parse${n}.ts\` drops the last field when a line ends without a newline, so the *caller* sees one row too few. The fix keeps the remainder between reads.`,
    "- keep the tail in `pending`\n- flush it on `end`\n- add a regression test",
    `\`\`\`ts\nexport function split${n}(input: string): string[] {\n  const rows = input.split("\\n");\n  return rows.filter((row) => row.length > 0);\n}\n\`\`\``,
    `That covers case ${n}; the remaining callers need no change.\n\n`,
  ].join("\n\n");

function markdown(length) {
  let text = "";
  for (let n = 1; text.length + section(n).length <= length; n++) text += section(n);
  return text.padEnd(length, "and so on. ");
}

async function stream({ session, signal }, chunks, interval) {
  const text = markdown(chunks * CHUNK);
  const start = Date.now();
  for (let index = 0; index < chunks; index++) {
    signal.throwIfAborted();
    const early = start + index * interval - Date.now();
    if (early > 0) await sleep(early);
    await session.say(text.slice(index * CHUNK, (index + 1) * CHUNK));
  }
}

const WORKLOADS = {
  stream: (context, count) => stream(context, count, 0),
  paced: (context, count) => stream(context, count, 5),
  async tools({ session, signal }, count, turn) {
    for (let index = 0; index < count; index++) {
      signal.throwIfAborted();
      const toolCallId = `tool-${turn}-${index}`;
      const command = `npm test -- case${index}`;
      const call = { toolCallId, title: command, kind: "execute", status: "in_progress", rawInput: { command } };
      const text = `case${index}\n${"  ok - parses a row without a newline\n".repeat(5)}`;
      const content = [{ type: "content", content: { type: "text", text } }];
      await session.update({ sessionUpdate: "tool_call", ...call });
      await session.update({ sessionUpdate: "tool_call_update", toolCallId, status: "completed", content });
    }
  },
  async output({ session }, count) {
    const lines = "a line of output from a build"
      .padEnd(49)
      .concat("\n")
      .repeat(10_000_000 / count);
    for (let index = 0; index < count; index++) {
      const call = { toolCallId: `output-${index}`, kind: "execute", rawInput: { command: `make part${index}` } };
      const rawOutput = `start of output ${index}\n${lines}\n[Process exited with code 0]`;
      await session.notify({ sessionUpdate: "tool_call", ...call, status: "completed", rawOutput });
    }
  },
};

let turns = 0;

/** Resolves to false if the prompt names no workload. */
export async function runWorkload(prompt, context) {
  const [, name, count] = prompt.match(/^(stream|paced|tools|output) (\d+)$/m) ?? [];
  if (!name) return false;
  const turn = ++turns;
  log("first", { turn });
  await WORKLOADS[name](context, Number(count), turn);
  await context.session.say(`\n\nENDMARK${turn}Z\n`);
  await flush();
  log("last", { turn });
  return true;
}
