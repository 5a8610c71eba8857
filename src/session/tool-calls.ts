import { higher, type ReportedMode } from "../permissions/levels";
import type { ToolCall } from "./agent";
import type { ChatEvent } from "./events";
import type { Verdict } from "./items";
import type { Transcript } from "./transcript";
import { type Answer, verdictWithoutRequest } from "./verdicts";

interface Context {
  readonly transcript: Transcript;
  mode(): ReportedMode;
  hookMayRewrite(mode: ReportedMode): boolean;
  emit(event: ChatEvent): void;
}

/** A class, so that all have one shape from the start. This code runs for every update of every call. */
class Tracked {
  readonly index: number;
  call: ToolCall;
  verdict?: Verdict;
  /** The highest mode in force before it began. */
  mode: ReportedMode;
  /** Its verdict is the answer to a request of its own, or comes from history. */
  settled?: boolean;
  beside?: Answer;
  /** It was still pending when a request was cancelled. */
  heldUp?: boolean;
  /** It was refused, and has not been marked as running since. */
  refused?: boolean;
  mayBeRewritten?: boolean;
  startedAt?: number;
  endedAt?: number;
  /** The outcome that the last event about it gave. */
  announced?: string;

  constructor(index: number, call: ToolCall, mode: ReportedMode) {
    this.index = index;
    this.call = call;
    this.mode = mode;
  }
}

const SAVED_VERDICTS = 1000;

const unfinished = ({ status }: ToolCall) => status === "pending" || status === "running";

/** Keeps each tool call's card current, and works out who let the call run. */
export class ToolCalls {
  readonly #context: Context;
  readonly #all = new Map<string, Tracked>();
  readonly #open = new Set<Tracked>();
  /** Droid's history does not hold who allowed what, so the chat saves it. */
  readonly #verdicts: Map<string, Verdict>;

  /** This Droid has been seen to mark a call as running. */
  #marksStart = false;
  /** It has asked about a call that it had marked as running, so that mark does not show that a call has begun. */
  #marksEarly = false;

  constructor(saved: readonly (readonly [string, Verdict])[], context: Context) {
    this.#context = context;
    this.#verdicts = new Map(saved);
  }

  get verdicts(): [string, Verdict][] {
    return [...this.#verdicts].slice(-SAVED_VERDICTS);
  }

  /** Subagents that may be at work. */
  get subagents(): ToolCall[] {
    const works = ({ call, verdict, refused }: Tracked) =>
      call.action.type === "subagent" && verdict?.type !== "waiting" && !refused;
    return [...this.#open].filter(works).map(({ call }) => call);
  }

  /** Pending calls with no request of their own: an answer to another request may cover them. */
  get unrequested(): ToolCall[] {
    const waits = ({ status, output, action }: ToolCall) =>
      status === "pending" || (this.#marksEarly && output === "" && action.type !== "subagent");
    return [...this.#open].filter(({ settled, call }) => !settled && waits(call)).map(({ call }) => call);
  }

  /** In the order in which Droid announced them. */
  get inOrder(): ToolCall[] {
    return Array.from(this.#all.values(), ({ call }) => call);
  }

  get(id: string): ToolCall | undefined {
    return this.#all.get(id)?.call;
  }

  update(call: ToolCall): void {
    const tracked = this.#track(call);
    if (tracked.startedAt === undefined) tracked.mode = higher(tracked.mode, this.#context.mode());
    if (call.status === "running") {
      this.#marksStart = true;
      tracked.refused = false;
      tracked.startedAt ??= Date.now();
    }
    this.#judge(tracked);
  }

  replay(call: ToolCall): void {
    // History tells that a background task was launched, but not always how it ended.
    const launched = call.status === "running" && call.action.type === "subagent" && call.action.background;
    const verdict = this.#verdicts.get(call.id) ?? { type: "earlier" };
    const tracked = this.#track(unfinished(call) ? { ...call, status: launched ? "done" : "stopped" } : call);
    this.#show(Object.assign(tracked, { verdict, settled: true }));
  }

  asked(call: ToolCall): void {
    this.#marksEarly ||= call.status === "running" || this.get(call.id)?.status === "running";
    this.#show(Object.assign(this.#track(call), { settled: true, startedAt: undefined, verdict: { type: "waiting" } }));
  }

  answered(id: string, answer: Answer, others: readonly ToolCall[]): void {
    const refused = answer !== "allowed";
    if (answer === "cancelled") for (const tracked of this.#open) tracked.heldUp = true;
    for (const other of others) {
      const tracked = this.#all.get(other.id);
      if (!tracked || tracked.beside === "allowed") continue;
      Object.assign(tracked, { beside: answer, refused, startedAt: undefined, verdict: undefined });
      this.#show(tracked);
    }
    const tracked = this.#all.get(id);
    if (!tracked) return;
    const startedAt = !refused && tracked.call.status === "running" ? Date.now() : undefined;
    this.#show(Object.assign(tracked, { verdict: { type: answer }, refused, startedAt }));
  }

  /** Follows the rejection of an edit whose files the person has written themselves. */
  replacedByOwnVersion(id: string): void {
    const tracked = this.#all.get(id);
    if (tracked) this.#show(Object.assign(tracked, { verdict: { type: "ownVersion" } }));
  }

  /** The turn is over. Calls stay open for as long as a subagent or a request outlives it. */
  endTurn(): void {
    if (this.subagents.length === 0 && ![...this.#open].some(({ verdict }) => verdict?.type === "waiting"))
      this.#stopAll();
  }

  /** The process is gone, and the next one may use the same ids for other calls. */
  forget(): void {
    // It may have begun a call and died before it could say so.
    this.#marksStart = false;
    this.#stopAll();
    this.#all.clear();
    this.#marksEarly = false;
  }

  /** The chat has another session now, in which the same ids mean other calls. */
  dropVerdicts(): void {
    this.#verdicts.clear();
  }

  #stopAll(): void {
    for (const { call } of this.#open) this.#judge(this.#track({ ...call, status: "stopped" }));
  }

  #track(call: ToolCall): Tracked {
    let tracked = this.#all.get(call.id);
    if (!tracked) {
      const index = this.#context.transcript.add({ kind: "tool", call });
      this.#all.set(call.id, (tracked = new Tracked(index, call, this.#context.mode())));
    }
    tracked.call = call;
    if (unfinished(call)) this.#open.add(tracked);
    else this.#open.delete(tracked);
    return tracked;
  }

  /** Shows the call with what is now known of it, and once it has ended says how. Until then Droid may still ask. */
  #judge(tracked: Tracked): void {
    const { mode, settled } = tracked;
    const byScript = this.#isInAllowedScript(tracked.call);
    if (!settled) tracked.verdict = this.#verdictOf(tracked, byScript);
    if (tracked.startedAt !== undefined)
      tracked.endedAt = unfinished(tracked.call) ? undefined : (tracked.endedAt ?? Date.now());
    this.#show(tracked);
    // By now a long result has left the call, so an event that waits to be logged does not hold it in memory.
    const { call, verdict } = tracked;
    const outcome = verdict?.type ?? "unknown";
    if (settled || unfinished(call) || tracked.announced === outcome) return;
    tracked.announced = outcome;
    if (verdict?.type === "unasked") {
      this.#context.emit({ type: "ranUnasked", call, mode, mayBeRewritten: verdict.mayBeRewritten });
    } else if (outcome === "blocked" || outcome === "refusedInPlan" || outcome === "notRun" || outcome === "unknown") {
      this.#context.emit({ type: "endedUnasked", call, mode, outcome });
    } else if (outcome === "covered" && byScript) {
      this.#context.emit({ type: "endedUnasked", call, mode, outcome });
    }
  }

  #verdictOf(tracked: Tracked, byScript: boolean): Verdict | undefined {
    const { call, mode, heldUp, startedAt } = tracked;
    const verdict = verdictWithoutRequest({
      call,
      mode,
      begun: startedAt !== undefined,
      beside: byScript ? "allowed" : tracked.beside,
      wouldKnow: this.#marksStart || heldUp === true,
    });
    if (verdict?.type !== "unasked" || call.action.type !== "command") return verdict;
    tracked.mayBeRewritten ??= this.#context.hookMayRewrite(mode);
    return tracked.mayBeRewritten ? { ...verdict, mayBeRewritten: true } : verdict;
  }

  #isInAllowedScript({ parentId }: ToolCall): boolean {
    const answer = parentId && this.#all.get(parentId)?.verdict?.type;
    return answer === "allowed" || answer === "covered";
  }

  #show(tracked: Tracked): void {
    const { index, call, verdict, startedAt, endedAt } = tracked;
    const { transcript } = this.#context;
    const timed = startedAt === undefined ? call : { ...call, startedAt, endedAt };
    transcript.replace(index, { kind: "tool", call: timed, verdict });
    const item = transcript.items[index];
    // The transcript has moved the result out of memory, so it must not live on here.
    if (item?.kind === "tool" && item.stored) tracked.call = item.call;
    // An id can come again, as after Edit and Retry, and the new call must not inherit the old one's verdict.
    if (!verdict || verdict.type === "waiting" || verdict.type === "earlier") this.#verdicts.delete(call.id);
    else this.#verdicts.set(call.id, verdict);
  }
}
