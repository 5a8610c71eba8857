// The real Droid tries to reach Factory. Where the system allows it, it runs with loopback as its only network.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import { droidBinary, ip } from "./tools.mjs";

const NAMESPACE = ["--map-root-user", "--net"];
const unshare = which.sync("unshare", { nothrow: true });

export const canConfine = unshare !== null && spawnSync(unshare, [...NAMESPACE, "true"]).status === 0;

export const shellQuote = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** The command line that runs `argv` confined, after the shell command `first`. The process id stays the same. */
export function confined(argv, first = ":") {
  if (!canConfine) return argv;
  const script = `${shellQuote(ip())} link set lo up && ${first} && exec "$@"`;
  return [unshare, ...NAMESPACE, "/bin/sh", "-c", script, "sh", ...argv];
}

/** What keeps Droid away from the user's own settings, keyring and sign-in. */
export const scratchEnvironment = (home) => ({
  HOME: home,
  USERPROFILE: home,
  FACTORY_DISABLE_KEYRING: "1",
  FACTORY_DROID_AUTO_UPDATE_ENABLED: "false",
  // Optimizing code costs more than it saves in a process that lives for seconds.
  BUN_JSC_useDFGJIT: "0",
});

/** Writes a `droid` into `folder` that runs `argv` confined, with `home` as its home and without the user's key. */
export function confinedLauncher(folder, argv, home, env) {
  // With the variables that Vitest sets, Droid does not apply the deny list in its home's settings.
  const ofVitest = Object.keys(process.env).filter((name) => /^(VITEST.*|NODE_ENV|TEST|MODE|DEV|PROD|SSR)$/.test(name));
  const unset = Object.fromEntries(["FACTORY_API_KEY", "FACTORY_HOME_OVERRIDE", ...ofVitest].map((name) => [name]));
  return writeLauncher(folder, confined(argv), { ...scratchEnvironment(home), ...unset, ...env });
}

/** Writes a launcher for the real, signed-out Droid into `home`, and resolves to its path for `droid.path`. */
export const realDroidPath = async (home) => confinedLauncher(home, [droidBinary], home);

/** Writes a `droid` into `folder` that runs `argv` plus its own arguments. An undefined variable is unset. */
export function writeLauncher(folder, argv, env = {}) {
  const variables = Object.entries(env);
  if (process.platform === "win32") {
    const path = join(folder, "droid.cmd");
    const lines = variables.map(([name, value]) => `set "${name}=${value ?? ""}"`);
    writeFileSync(path, ["@echo off", ...lines, `${argv.map((word) => `"${word}"`).join(" ")} %*`, ""].join("\r\n"));
    return path;
  }
  const path = join(folder, "droid");
  const lines = variables.map(([name, value]) =>
    value === undefined ? `unset ${name}` : `export ${name}=${shellQuote(value)}`,
  );
  writeFileSync(path, ["#!/bin/sh", ...lines, `exec ${argv.map(shellQuote).join(" ")} "$@"`, ""].join("\n"), {
    mode: 0o755,
  });
  return path;
}
