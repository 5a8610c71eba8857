import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import subsetFont from "subset-font";

const debug = process.argv.includes("--debug");
const common = {
  bundle: true,
  minify: !debug,
  sourcemap: debug,
  metafile: true,
  outdir: "dist",
  legalComments: "none",
};
// jsonc-parser's `main` is a UMD build that cannot be bundled.
const node = { ...common, platform: "node", target: "node20", mainFields: ["module", "main"] };

/** Each `import * as vscode` would copy the whole API object, at half a millisecond a file. They share the banner's. */
const oneApiObject = {
  name: "one-api-object",
  setup({ onLoad }) {
    onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace('import * as vscode from "vscode";', ""),
      loader: "ts",
    }));
  },
};

/**
 * The ACP SDK builds a schema for every message of the protocol as it loads, and none is ever run here: src/droid gives
 * each handler a parser of its own, and updates do not go through the SDK. This leaves them out.
 */
const withoutAcpSchemas = {
  name: "without-acp-schemas",
  setup({ onLoad }) {
    onLoad({ filter: /@agentclientprotocol.sdk.*zod\.gen\.js$/ }, ({ path }) => {
      const names = readFileSync(path, "utf8").match(/(?<=^export const )\w+/gm);
      const absent = 'const absent = { parse() { throw new Error("The SDK\'s schemas are not in this build."); } };';
      return { contents: `${absent} export { ${names.map((name) => `absent as ${name}`).join()} };` };
    });
  },
};

/** Activation reads only the first of the extension's two files. Imports that match `filter` go to the `other`. */
const buildPart = (entry, filter, other) =>
  build({
    ...node,
    entryPoints: [entry],
    banner: { js: '"use strict"; const vscode = require("vscode");' },
    supported: { "dynamic-import": false },
    plugins: [
      oneApiObject,
      withoutAcpSchemas,
      { name: "other-part", setup: (it) => it.onResolve({ filter }, () => ({ path: other, external: true })) },
    ],
  });

/** The icon font with only the icons in use, inside its style sheet. A page paints glyphs much faster than SVG. */
const usedIcons = {
  name: "used-icons",
  setup({ onLoad }) {
    onLoad({ filter: /codicon\.css$/ }, async ({ path }) => {
      const all = readFileSync(path, "utf8");
      const names = readFileSync("src/webview/icons.ts", "utf8").match(/(?<=\| ")[\w-]+/g);
      const rules = names.map((name) =>
        all.match(new RegExp(String.raw`\.codicon-${name}:before \{ content: "\\(\w+)" }`)),
      );
      const glyphs = String.fromCodePoint(...rules.map(([, code]) => Number.parseInt(code, 16)));
      const font = await subsetFont(readFileSync(join(dirname(path), "codicon.ttf")), glyphs, {
        targetFormat: "woff2",
      });
      const face = `@font-face { font-family: codicon; src: url(data:font/woff2;base64,${font.toString("base64")}) }`;
      return { contents: [face, ...rules.map(([rule]) => rule)].join("\n"), loader: "css" };
    });
  },
};

function notice(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [
    `${name} ${version} (${license})`,
    ...files.map((file) => readFileSync(join(folder, file), "utf8").trim()),
  ].join("\n\n");
}

rmSync("dist", { recursive: true, force: true });
const results = await Promise.all([
  buildPart("src/extension.ts", /\/features$/, "./features.js"),
  buildPart("src/editor/features.ts", /\/(editable-)?documents$/, "./extension.js"),
  build({ ...node, entryPoints: { "rtk-hook": "src/rtk/main.ts" } }),
  build({
    ...common,
    format: "esm",
    target: "chrome120",
    entryPoints: { chat: "src/webview/main.tsx", report: "src/webview/report/main.tsx" },
    plugins: [usedIcons],
  }),
]);
const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const packages = new Set(inputs.flatMap((input) => input.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
const notices = [...packages].map(notice).sort((a, b) => a.localeCompare(b));
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", `${notices.join(`\n\n${"-".repeat(80)}\n\n`)}\n`);
