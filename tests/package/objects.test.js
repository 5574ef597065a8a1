import assert from "node:assert/strict";
import { test } from "node:test";
import { CallVisitor, compile, Module, PassBuilder } from "llathe";
import { BROKEN, example, exportsOf, SQUARE } from "./support.js";

const exportsOfModule = async (module, imports) => exportsOf((await compile(String(module))).wasm, imports);

test("a module is parsed, inspected and printed", async () => {
  const module = await Module.parse(example("primes.ll"));
  assert.deepEqual(module.functions.map(({ name }) => name), ["divides", "is_prime", "count_primes"]);
  const divides = module.getFunction("divides");
  const [rest, exact] = divides.instructions;
  assert.deepEqual([divides.linkage, rest.opcode, rest.type, exact.predicate], ["internal", "urem", "i32", "eq"]);
  assert.equal(rest.operands[0], divides.parameters[1]);
  assert.equal(rest.users[0], exact);
  assert.equal(exact.operands[1].integer, 0n);
  assert.match(String(module), /define i32 @count_primes/);
  await assert.rejects(Module.parse(BROKEN), { line: 2 });
});

test("a function is built from nothing", async () => {
  const module = await Module.parse("");
  const sum = module.addFunction("sum", "i32 (i32)");
  const [entry, loop, done] = ["entry", "loop", "done"].map((name) => sum.addBlock(name));
  entry.atEnd().emit`br label ${loop}`;
  const body = loop.atEnd();
  const left = body.emit`phi i32 [ ${sum.parameters[0]}, ${entry} ]`;
  const total = body.emit`phi i32 [ 0, ${entry} ]`;
  const [added, fewer] = [body.emit`add i32 ${total}, ${left}`, body.emit`sub i32 ${left}, 1`];
  body.emit`br i1 ${body.emit`icmp eq i32 ${fewer}, 0`}, label ${done}, label ${loop}`;
  assert.throws(() => new PassBuilder().modulePassManager().run(module), { kind: "input" });
  left.addIncoming(fewer, loop);
  total.addIncoming(added, loop);
  done.atEnd().emit`ret i32 ${added}`;
  module.verify();
  assert.equal((await exportsOfModule(module)).sum(100), 5050);
});

test("an edit that is refused changes nothing", async () => {
  const [module, other] = [await Module.parse(SQUARE), await Module.parse(SQUARE)];
  const before = String(module);
  const product = module.getFunction("square").instructions[3];
  assert.throws(() => product.erase(), /still used/);
  assert.throws(() => product.setOperand(0, module.constant("i64 1")), /type `i32`/);
  assert.throws(() => product.setOperand(9, product), /no such operand/);
  assert.throws(() => product.setOperand(0, other.constant("i32 1")), /another module/);
  assert.throws(() => product.before().emit`add i32 ${product}`, { kind: "input" });
  assert.throws(() => module.addFunction("square", "void ()"), /already has/);
  assert.equal(String(module), before);
});

test("a stale handle is an error", async () => {
  const module = await Module.parse(SQUARE);
  const square = module.getFunction("square");
  const [slot, store] = square.instructions;
  store.erase();
  assert.throws(() => store.opcode, { kind: "stale" });
  assert.ok(new PassBuilder().functionPassManager("sroa").run(square).changed);
  assert.throws(() => slot.opcode, { kind: "stale" });
  square.linkage = "internal";
  new PassBuilder().modulePassManager("globaldce").run(module);
  assert.equal(square.exists, false);
  module.close();
  assert.throws(() => String(module), { kind: "stale" });
});

test("calls are visited and replaced", async () => {
  const module = await Module.parse(example("hello.ll"));
  const callees = [];
  new (class extends CallVisitor {
    visitCall(call) {
      callees.push([this.function.name, call.callee.name]);
    }
  })().visitModule(module);
  assert.deepEqual(callees, [["main", "puts"]]);
  const puts = module.getFunction("puts");
  assert.throws(() => puts.replaceCallsWith(module.addFunction("unlike", "i32 ()")), { kind: "usage" });
  assert.equal(puts.replaceCallsWith(module.addFunction("log", "void (ptr)")).length, 1);
  assert.match(String(module), /call void @log/);
});

test("a pass in JavaScript runs between built-in ones", async () => {
  const report = {
    name: "report-products",
    initialize: (module) => void module.addFunction("report", "void (i32)"),
    runOnFunction(fn, context) {
      for (const product of fn.instructions.filter(({ opcode }) => opcode === "mul")) {
        assert.equal(product.operands[0], fn.parameters[0], "sroa has run");
        product.before().emit`call void @report(i32 ${product.operands[0]})`;
        context.count("products");
        context.remark("passed", product, "reported");
      }
    },
  };
  const module = await Module.parse(SQUARE);
  const manager = new PassBuilder().register(report).modulePassManager("sroa,report-products,instcombine");
  const { statistics, remarks } = manager.run(module, { statistics: true, remarks: true });
  assert.equal(statistics["report-products.products"], 1);
  assert.equal(remarks.find(({ pass }) => pass === "report-products").message, "reported");
  const reported = [];
  assert.equal((await exportsOfModule(module, { env: { report: (x) => reported.push(x) } })).square(7), 49);
  assert.deepEqual(reported, [7]);
});

test("a pass that throws or breaks the IR is named and undone", async () => {
  const thrown = new RangeError("no luck");
  const faults = {
    throws(fn) {
      fn.instructions[1].erase();
      throw thrown;
    },
    breaks: (fn) => fn.instructions.at(-1).erase(),
    waits: async () => undefined,
  };
  for (const [name, runOnFunction] of Object.entries(faults)) {
    const module = await Module.parse(SQUARE);
    const before = String(module);
    const manager = new PassBuilder().modulePassManager("dce").add({ name, runOnFunction });
    const expected = { kind: "pass", pass: name, step: 1, function: "square", message: new RegExp(name) };
    assert.throws(() => manager.run(module), name === "throws" ? { ...expected, cause: thrown } : expected);
    assert.equal(String(module), before);
  }
});
