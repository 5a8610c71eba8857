import { isDeepStrictEqual } from "node:util";
import { Lull } from "../base/lull";
import type { BackgroundProcess } from "../session/agent";
import { LedgerEntry } from "./ledger";
import { endProcesses, type Lineage, membersOf, nameOf, withDescendants } from "./lineage";
import { type ProcessRow, readProcesses } from "./process-table";

export interface OffspringListener {
  isCommandRunning(): boolean;
  backgroundChanged(processes: readonly BackgroundProcess[]): void;
}

/** While anything is running, it is looked at this often. So no group's number is remembered long enough to be reused. */
const WATCH_MS = 2000;
const COMMAND_CHARACTERS = 500;
/** Droid watches over each command with a loop of these, and the last one outlives the command. */
const WATCHDOG = "sleep 2";

/** Follows the processes that come from one Droid, lists those in the background, and ends them. */
export class Offspring {
  /** Droid leads this group. Its launcher and its MCP servers are in it too. */
  readonly #droid: number | undefined;
  readonly #listener: OffspringListener | undefined;
  readonly #entry: LedgerEntry | undefined;
  #lineage: Lineage;
  #groups: readonly number[];
  #members: readonly ProcessRow[] = [];
  #background: readonly BackgroundProcess[] = [];
  #looking = Promise.resolve();
  readonly #soon = new Lull(() => void this.refresh());
  #watch: NodeJS.Timeout | undefined;
  #signingIn = false;
  #over = false;

  constructor(options: { droid?: number; marker: string; ledger?: string }, listener?: OffspringListener) {
    const { droid, marker, ledger } = options;
    this.#droid = droid;
    this.#listener = listener;
    this.#groups = droid === undefined ? [] : [droid];
    this.#lineage = { marker, seen: [], spared: [] };
    this.#entry = ledger === undefined ? undefined : new LedgerEntry(ledger);
    this.#entry?.write(this.#lineage);
  }

  /** One look at a time, so that an older one never replaces a newer. */
  refresh(): Promise<void> {
    return (this.#looking = this.#looking.then(async () => this.#see(await readProcesses())));
  }

  refreshSoon(): void {
    if (!this.#over) this.#soon.note();
  }

  /** What Droid starts during `work` outlives it. For signing in, since the browser belongs to the person. */
  async sparing(work: Promise<unknown>): Promise<void> {
    this.#signingIn = true;
    this.#entry?.write({ marker: "", seen: [], spared: [] });
    await work.finally(async () => {
      await this.refresh();
      this.#lineage = { ...this.#lineage, spared: [...this.#lineage.spared, ...this.#groups] };
      this.#signingIn = false;
      await this.refresh();
    });
  }

  async endBackground(id: number): Promise<void> {
    await this.refresh();
    const chosen = new Set(this.#members.filter(({ pid }) => pid === id && this.#isListed(pid)).map(nameOf));
    await endProcesses(async () => {
      await this.refresh();
      const tree = withDescendants(
        this.#members,
        this.#members.filter((row) => chosen.has(nameOf(row))),
      );
      for (const row of tree) chosen.add(nameOf(row));
      return tree;
    });
    await this.refresh();
    this.refreshSoon();
  }

  async endAll(): Promise<void> {
    if (!this.#signingIn) await endProcesses(() => this.refresh().then(() => this.#members));
    this.#over = true;
    this.#soon.cancel();
    clearTimeout(this.#watch);
    this.#entry?.remove();
  }

  #see(table: readonly ProcessRow[]): void {
    if (this.#over) return;
    const members = (this.#members = membersOf(table, this.#lineage, this.#groups));
    this.#groups = [...new Set(members.map(({ group }) => group))];
    this.#lineage = { ...this.#lineage, seen: members.map(nameOf) };
    if (this.#signingIn) return;
    this.#entry?.write(this.#lineage);

    const background = members
      .filter((row) => this.#isBackground(row, table))
      .sort((a, b) => a.pid - b.pid)
      .map(({ pid, command }) => ({ id: pid, command: command.slice(0, COMMAND_CHARACTERS) }));
    if (!isDeepStrictEqual(background, this.#background)) this.#listener?.backgroundChanged(background);
    this.#background = background;
    clearTimeout(this.#watch);
    if (background.length > 0 || this.#groups.some((group) => group !== this.#droid))
      this.#watch = setTimeout(() => void this.refresh(), WATCH_MS).unref();
  }

  /** Only the top of each tree counts: what was left by a command that has ended, or what Droid does not wait for. */
  #isBackground({ pid, parent, group, command }: ProcessRow, table: readonly ProcessRow[]): boolean {
    if (pid === this.#droid || isDroid(command) || command === WATCHDOG) return false;
    const above = table.find((row) => row.pid === parent);
    if (!above || (above.group !== this.#droid && !this.#members.includes(above))) return true;
    const isCommand = group !== above.group && (above.group === this.#droid || isDroid(above.command));
    return isCommand && (this.#isListed(pid) || !this.#listener?.isCommandRunning());
  }

  #isListed(pid: number): boolean {
    return this.#background.some(({ id }) => id === pid);
  }
}

/** A launcher may give Droid a group of its own. */
const isDroid = (command: string) => command.endsWith("exec --output-format acp");
