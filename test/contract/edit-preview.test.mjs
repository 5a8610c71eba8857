import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { ToolCallReader } from "../../src/droid/tool-calls";
import { applyEdit } from "../../src/requests/apply-edit";
import { startEngine } from "../support/engine.mjs";
import { writeFiles } from "../support/scratch.mjs";

const SEED = 20270102;
const text = (maxLength) =>
  fc
    .array(fc.constantFrom("a", "b", "ab", " ", "é", "$&", "\t", "\n", "\n", "\r\n", "\r\n"), {
      maxLength,
      size: "max",
    })
    .map((parts) => parts.join(""));
const content = fc.tuple(fc.constantFrom("", "", "\ufeff"), text(14)).map((parts) => parts.join(""));

/** Has the real engine make each edit, and returns what it wrote beside what Review would have shown. */
async function compare(engine, cases) {
  const rows = cases.map(({ before, call }, index) => {
    const name = `file-${index}.txt`;
    if (before !== undefined) writeFiles(engine.cwd, { [name]: before });
    const path = join(engine.cwd, name);
    return { before, path, call: call(path) };
  });
  await engine.turn([{ calls: rows.map(({ call }) => call) }]);

  return rows.map(({ before, path, call: [, input] }) => {
    const { action } = new ToolCallReader().read("request", { toolCallId: "1", kind: "edit", rawInput: input });
    const result = applyEdit(action.files[0], before);
    return {
      before,
      input,
      shown: result.after ?? before,
      written: existsSync(path) ? readFileSync(path, "utf8") : undefined,
      result,
    };
  });
}

const mismatches = (rows) =>
  rows
    .filter(({ shown, written }) => shown !== written)
    .map(({ before, input, shown, written }) => JSON.stringify({ before, input, shown, written }));

test("Create and Edit write exactly what Review shows", async () => {
  const engine = await startEngine({ mode: "auto-low" });
  onTestFinished(engine.stop);
  const creates = fc.tuple(fc.option(content, { nil: undefined }), text(8)).map(([before, content]) => ({
    before,
    call: (file_path) => ["Create", { file_path, content }],
  }));
  const edits = fc
    .tuple(content, fc.nat(8), fc.nat(5), text(4), fc.boolean())
    .map(([before, at, length, new_str, change_all]) => ({
      before,
      call: (file_path) => [
        "Edit",
        { file_path, old_str: before.slice(1 + at, 2 + at + length) || "a", new_str, change_all },
      ],
    }));

  const rows = await compare(engine, [
    ...fc.sample(creates, { seed: SEED, numRuns: 60 }),
    ...fc.sample(edits, { seed: SEED, numRuns: 300 }),
  ]);
  expect(mismatches(rows)).toEqual([]);
  expect(rows.filter(({ before, written }) => before !== written).length).toBeGreaterThan(100);
});

test("ApplyPatch writes exactly what Review shows, wherever Review claims to know", async () => {
  const engine = await startEngine({ mode: "auto-low", model: { model: "gpt-5" } });
  onTestFinished(engine.stop);
  const lines = fc.array(fc.constantFrom("one", "two", "  two", "three", "four", "five", ""), {
    minLength: 3,
    maxLength: 9,
  });
  const patches = fc
    .record({
      lines,
      end: fc.constantFrom("\n", "\r\n"),
      ended: fc.boolean(),
      at: fc.nat(6),
      anchored: fc.boolean(),
      added: fc.array(fc.constantFrom("new", "  new"), { maxLength: 2 }),
    })
    .map(({ lines, end, ended, at, anchored, added }) => {
      const start = at % (lines.length - 1);
      const hunk = [
        anchored && start > 0 ? `@@ ${lines[start - 1]}` : "@@",
        ` ${lines[start]}`,
        `-${lines[start + 1]}`,
        ...added.map((line) => `+${line}`),
      ];
      return {
        before: lines.join(end) + (ended ? end : ""),
        call: (path) => [
          "ApplyPatch",
          ["*** Begin Patch", `*** Update File: ${path}`, ...hunk, "*** End Patch"].join("\n"),
        ],
      };
    });

  const rows = (await compare(engine, fc.sample(patches, { seed: SEED, numRuns: 120 }))).filter(
    ({ result }) => "after" in result,
  );
  expect(mismatches(rows)).toEqual([]);
  expect(rows.length).toBeGreaterThan(60);
});
