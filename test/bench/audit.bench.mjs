// What the approval log and the start check cost the extension host.
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { run } from "../support/processes.mjs";
import { removeFolder, scratchFolder, writeFiles } from "../support/scratch.mjs";

async function bundle(scratch, name, modules) {
  const outfile = join(scratch, `${name}.cjs`);
  const contents = modules.map((module) => `export * from "./${module}";`).join("\n");
  const resolveDir = fileURLToPath(new URL("../../src", import.meta.url));
  const options = { bundle: true, minify: true, platform: "node", mainFields: ["module", "main"] };
  await build({ ...options, stdin: { contents, resolveDir }, outfile });
  return outfile;
}

const middle = (values) => values.sort((a, b) => a - b)[values.length >> 1];

async function median(runs, task) {
  const times = [];
  while (times.length < runs) {
    const start = performance.now();
    await task();
    times.push(performance.now() - start);
  }
  return middle(times);
}

async function startCheck(scratch) {
  const file = await bundle(scratch, "check", ["rules/survey", "rules/findings"]);
  const machine = { org: join(scratch, "org"), user: join(scratch, "user") };
  const [plain, ruled] = [join(scratch, "plain"), join(scratch, "ruled")];
  const commandAllowlist = Array.from({ length: 100 }, (_, index) => `npm run task-${index}`);
  writeFiles(plain, { ".git/HEAD": "" });
  writeFiles(ruled, { ".git/HEAD": "", ".factory/settings.json": { commandAllowlist } });

  const cold = `const start = performance.now();
    require(${JSON.stringify(file)}).survey(${JSON.stringify([plain])}, ${JSON.stringify(machine)});
    console.log(String(performance.now() - start))`;
  const colds = [];
  while (colds.length < 9) colds.push(Number(await run(process.execPath, ["-e", cold])));

  const { survey, fromRepository } = createRequire(import.meta.url)(file);
  const warm = (folder) => median(200, () => fromRepository(survey([folder], machine).findings));
  return [
    { measure: "Start check, first use", value: middle(colds), unit: "ms", note: "includes loading its code" },
    { measure: "Start check, no rules", value: (await warm(plain)) * 1000, unit: "µs" },
    { measure: "Start check, 100 rules", value: await warm(ruled), unit: "ms" },
  ];
}

async function approvalLog(scratch) {
  const file = await bundle(scratch, "log", [
    "approval-log/files",
    "approval-log/entries",
    "approval-log/page",
    "view/report",
  ]);
  const { LogFiles, LogView, NO_FILTER, toLogEntry } = createRequire(import.meta.url)(file);
  const log = new LogFiles(join(scratch, "log"));
  let count = 0;
  const record = () => {
    const action = { type: "command", command: `npm test -- test/case-${count++}.test.mjs 2>&1 | tail`, risk: "low" };
    const call = { id: `call-${count}`, kind: "execute", status: "done", action, locations: [], exitCode: 0 };
    const event = { type: "ranUnasked", mode: "auto-low", call };
    log.append(toLogEntry({ event, time: Date.now(), folder: scratch, session: "session" }));
  };
  const append = await median(40_000, record);

  let view;
  const open = await median(5, async () => (view = new LogView(await log.reader()())));
  const note = `${view.page(NO_FILTER, []).total.toLocaleString("en")} entries`;
  const filter = await median(20, () => view.page({ ...NO_FILTER, text: "case-123 tail" }, []));
  return [
    { measure: "Approval log, recording a command", value: append * 1000, unit: "µs" },
    { measure: "Approval log, reading a full log", value: open, unit: "ms", note },
    { measure: "Approval log, filtering a full log", value: filter, unit: "ms", note },
  ];
}

export default async function measure() {
  const scratch = scratchFolder();
  try {
    return [...(await startCheck(scratch)), ...(await approvalLog(scratch))];
  } finally {
    removeFolder(scratch);
  }
}
