// A user's program, which `tsc --strict` checks against the package's types and which is then run.
import { check, compile, type FunctionPass, LlatheError, Module, optimize, PassBuilder, reduce, trace } from "llathe";
import { createWorker } from "llathe/worker";

const text = "define i32 @twice(i32 %x) {\n  %y = add i32 %x, %x\n  ret i32 %y\n}";

const { ir, changed } = await optimize(text, { passes: "default<O2>", tuning: { inlineThreshold: 100 } });
const { wasm } = await compile([{ name: "twice.ll", text: ir }], { output: "module" });
const { instance } = await WebAssembly.instantiate(wasm);
const snapshot = await (await trace(text)).snapshot("twice", -1);

const opcodes: string[] = [];
const list: FunctionPass = {
  name: "list",
  runOnFunction: (fn) => void opcodes.push(...fn.instructions.map(({ opcode }) => opcode)),
};
new PassBuilder({ level: "O1" }).modulePassManager().add(list).run(await Module.parse(text));

const line = await createWorker()
  .verify("nonsense", { signal: new AbortController().signal })
  .catch((error: unknown) => (error instanceof LlatheError ? error.line : undefined));

// @ts-expect-error There is no such output.
await compile(text, { output: "executable" }).catch(() => undefined);

const [change] = (await check(text, { passes: "instcombine", proofSteps: 100_000, iterations: 4 })).changes;
const verdict = change.verdict === "bounded" ? change.iterations : change.verdict;

const sizes: number[] = [];
await reduce(text, { passes: "instcombine", maxTries: 9, onProgress: (best) => sizes.push(best.instructions) }).catch(() => undefined);

const twice = instance.exports.twice as (x: number) => number;
console.log(JSON.stringify([changed, twice(21), snapshot?.blocks.length, opcodes, line, verdict]));
