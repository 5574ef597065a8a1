import assert from "node:assert/strict";
import { test } from "node:test";
import { optimize, trace, verify } from "llathe";
import { example } from "./support.js";

const primes = example("primes.ll");
const passes = "function(sroa,dce),cgscc(inline),globaldce";
const traced = await trace(primes, { passes });

test("a trace tells which step changed which function", async () => {
  assert.equal(traced.ir, (await optimize(primes, { passes })).ir);
  assert.deepEqual(traced.steps.map(({ pass }) => pass), ["sroa", "dce", "inline", "globaldce"]);
  const changed = (step) => traced.steps[step].functions.map((index) => traced.functions[index].name);
  assert.deepEqual([changed(0), changed(1)], [["is_prime", "count_primes"], []]);
  assert.equal(traced.steps.at(-1).instructions, traced.instructionsAfter);
});

test("a snapshot has the text and the graphs", async () => {
  const [before, after] = [await traced.snapshot("is_prime", -1), await traced.snapshot("is_prime", 1)];
  assert.match(before.text, /alloca/);
  assert.match(after.text, /phi/);
  assert.deepEqual(after.blocks.map(({ name }) => name), ["entry", "test", "try", "done"]);
  assert.deepEqual(after.blocks[1].successors, [{ block: 3, label: "true" }, { block: 2, label: "false" }]);
  assert.deepEqual([after.blocks[3].dominator, after.blocks[2].postDominator], [1, 3]);
  assert.deepEqual(after.loops, [{ header: 1, depth: 1 }]);
  assert.equal(await traced.snapshot("is_prime", 3), undefined);
  await assert.rejects(traced.snapshot("is_prime", 4), { kind: "usage" });
  await assert.rejects(traced.snapshot("nonesuch", 0), { kind: "usage" });
});

test("a history tells which step made and removed an instruction", async () => {
  const { instructions } = await traced.history("count_primes");
  const find = async (step, pattern) => {
    const snapshot = await traced.snapshot("count_primes", step);
    const { id } = snapshot.instructions.find(({ line }) => pattern.test(snapshot.text.split("\n")[line - 1]));
    return instructions.find((instruction) => instruction.id === id);
  };
  const [slot, phi] = [await find(-1, /alloca/), await find(0, /phi/)];
  assert.deepEqual([slot.createdBy, slot.removedBy, phi.createdBy, phi.removedBy], [undefined, 0, 0, undefined]);
  assert.match(primes.split("\n")[slot.line - 1], /%n.slot = alloca/);
});

test("the call graph and the module are there at every step", async () => {
  const edges = async (step) => {
    const { nodes } = await traced.callGraph(step);
    return nodes.flatMap(({ name, callees }) => callees.map((callee) => `${name} ${nodes[callee].name}`));
  };
  assert.deepEqual(await edges(-1), ["is_prime divides", "count_primes is_prime"]);
  assert.deepEqual(await edges(3), []);
  assert.equal(await traced.module(0), (await optimize(primes, { passes: "sroa" })).ir);
});

test("every step of a preset has a valid module and a snapshot that fits its counts", async () => {
  const full = await trace(primes, { passes: "default<O3>" });
  for (const [index, { changes }] of full.functions.entries()) {
    for (const { step, instructions } of changes) {
      assert.equal((await full.snapshot(index, step))?.instructions.length ?? 0, instructions);
      await verify(await full.module(step));
    }
  }
});

test("a step that changes only attributes is a change, and a snapshot defines them", async () => {
  const text = "define i32 @f(i32 %x) nounwind {\n  ret i32 %x\n}\n@unused = internal global i32 0\n";
  const run = await trace(text, { passes: "function-attrs,globaldce" });
  assert.deepEqual(run.steps.map(({ changed, functions }) => [changed, functions]), [[true, [0]], [true, []]]);
  assert.equal((await run.snapshot("f", -1)).definitions, "attributes #0 = { nounwind }\n");
  assert.match((await run.snapshot("f", 0)).definitions, /^attributes #0 = .*memory\(none\)/);
});

test("a snapshot numbers only the debug information that its own text names", async () => {
  const run = await trace(example("../web/playground/examples/matrix.ll"), { passes: "sroa" });
  const numbers = new Set((await run.snapshot(0, 0)).text.match(/(?<=!)\d+/g).map(Number));
  assert.deepEqual([numbers.size > 10, Math.max(...numbers) < 2 * numbers.size], [true, true]);
});
