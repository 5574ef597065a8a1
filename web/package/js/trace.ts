// What each step of a pipeline did. A trace holds its input and some counts, and has the service make the rest again.
import type { Control, OptimizeResult, Send } from "./api.js";
import type { CallGraph, CallGraphNode, CallLogs, History, Recording, Snapshot, TracedFunction, TraceStep } from "./bindings.js";
import type { Job } from "./engine/service.js";
import { usageError } from "./errors.js";

/**
 * A run of a pipeline, step by step. There is nothing to free.
 *
 * A `step` is an index of `steps` and means the moment after that step; -1 is the input. A function is given by its
 * name, or by its index of `functions`.
 */
export interface Trace extends OptimizeResult {
  steps: TraceStep[];
  functions: TracedFunction[];
  /** A function's text and graphs, unless it has no body then. The first of a function runs the pipeline again. */
  snapshot(fn: number | string, step: number, control?: Control): Promise<Snapshot | undefined>;
  /** Which step made and which removed each instruction of a function, and how long each step took on it. */
  history(fn: number | string, control?: Control): Promise<History>;
  callGraph(step: number, control?: Control): Promise<CallGraph>;
  /** The text of the whole module. This runs the pipeline again each time. */
  module(step: number, control?: Control): Promise<string>;
}

const INPUT = -1;
let traceCount = 0;

/** @internal */
export async function createTrace(send: Send, job: Job, control: Control): Promise<Trace> {
  const { statistics = true, timings = true, remarks = true, ...quiet } = job.options;
  const recording = await send("trace", { ...job, options: { ...quiet, statistics, timings, remarks } }, control);
  const { summary, ir, steps, functions, calls } = recording;
  const replay = { inputs: job.inputs, options: quiet, trace: traceCount++ };

  const checked = (step: number) => {
    if (Number.isInteger(step) && step >= INPUT && step < steps.length) return step;
    throw usageError(`the trace has no step ${step}`);
  };
  const find = (fn: number | string) => {
    const index = typeof fn === "string" ? functions.findIndex(({ name }) => name === fn) : fn;
    const [traced, log] = [functions[index], calls[index]];
    if (!traced || !log) throw usageError(`the trace has no function ${JSON.stringify(fn)}`);
    return { traced, symbol: log.symbol };
  };
  return {
    ir,
    ...summary,
    steps,
    functions,
    async snapshot(fn, step, control) {
      const { traced, symbol } = find(fn);
      if (!hasBody(traced, checked(step))) return undefined;
      const version = traced.changes.findLast((change) => change.step <= step)?.step ?? INPUT;
      return send("snapshot", { ...replay, symbol, step: version }, control);
    },
    history: async (fn, control) => send("history", { ...replay, symbol: find(fn).symbol, step: INPUT }, control),
    async callGraph(step, control) {
      control?.signal?.throwIfAborted();
      return callGraph(recording, checked(step));
    },
    module: async (step, control) => send("traceModule", { ...replay, step: checked(step) }, control),
  };
}

function hasBody({ createdBy = INPUT, removedBy = Infinity }: TracedFunction, step: number): boolean {
  return createdBy <= step && step < removedBy;
}

function callGraph({ functions, calls, aliases, names }: Recording & CallLogs, step: number): CallGraph {
  const nodes: CallGraphNode[] = [];
  const indexes = new Map<number, number>();
  const add = (symbol: number, node: CallGraphNode) => {
    indexes.set(symbol, nodes.length);
    return nodes.push(node) - 1;
  };
  const callers = calls.flatMap(({ symbol, versions }, index) => {
    const [traced, version] = [functions[index], versions.findLast((it) => it.step <= step)];
    if (!traced || !version || !hasBody(traced, step)) return [];
    const node: CallGraphNode = { name: traced.name, function: index, callees: [], callsIndirectly: version.indirect };
    add(symbol, node);
    return [{ node, callees: version.callees }];
  });
  const bodiless = (symbol: number): CallGraphNode => ({ name: names[symbol] ?? "", callees: [], callsIndirectly: false });
  for (const { symbol, versions } of aliases) {
    const callees = versions.findLast((it) => it.step <= step)?.callees;
    if (!callees?.length) continue;
    const node = { ...bodiless(symbol), isAlias: true };
    add(symbol, node);
    callers.push({ node, callees });
  }
  for (const { node, callees } of callers) {
    node.callees = callees.map((symbol) => indexes.get(symbol) ?? add(symbol, bodiless(symbol)));
  }
  return { nodes };
}
