import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { check, reduce } from "llathe";
import { createWorker } from "llathe/worker";
import { checkout, native, run, SQUARE } from "./support.js";

const [WRONG_PASS, WRONG_REWRITE] = ["wrong-pass", "wrong-rewrite"].map((name) => readFileSync(`${checkout}/web/playground/examples/${name}.ll`, "utf8"));
const REPLACING = { passes: "sroa,replace-calls<from=divide;to=shift>", onlyPass: "replace-calls" };
const COMMAND = "node_modules/.bin/llathe";

test("reduce gives what the commands give, and tells of each gain", async () => {
  const told = [];
  const result = await reduce(WRONG_REWRITE, { onProgress: (best) => told.push(best) });
  assert.deepEqual([result.instructionsBefore, result.instructions, result.isFinished], [10, 4, true]);
  assert.equal((await check(result.ir)).counterexamples.length, 1);
  assert.deepEqual([told[0].tries, told.at(-1).ir, new Set(told.map((it) => it.ir)).size], [0, result.ir, result.gains + 1]);
  for (const command of [(...given) => run(COMMAND, ...given), native]) {
    rmSync("pair.ll", { force: true });
    assert.match(command(["reduce", "-o", "pair.ll"], { input: WRONG_REWRITE }).stderr, new RegExp(`Done after try ${result.tries}:`));
    assert.equal(readFileSync("pair.ll", "utf8"), result.ir);
  }
});

test("it refuses what has no fault, and wrong options", async () => {
  await assert.rejects(reduce(SQUARE, { passes: "sroa" }), { kind: "input", message: /^there is nothing to reduce/ });
  await assert.rejects(reduce(SQUARE, { passes: "sroa", onlyPass: "gvn" }), { kind: "usage", message: /`onlyPass`/ });
  await assert.rejects(reduce(SQUARE, { onlyPasses: "gvn" }), { kind: "usage" });
});

test("a worker can be stopped, and the last progress still has the fault", async () => {
  const [worker, stop] = [createWorker(), new AbortController()];
  let best;
  const onProgress = (state) => (best = state).gains === 3 && stop.abort("enough");
  await assert.rejects(worker.reduce(WRONG_PASS, { ...REPLACING, signal: stop.signal, onProgress }), (reason) => reason === "enough");
  assert.ok(best.ir.length < best.bytesBefore && !best.isFinished);
  assert.match((await worker.reduce(best.ir, REPLACING)).ir, /sdiv i32 %0, 2[^]*ashr i32 %0, 1/);
});

/** The words that reduce `SQUARE` by a shell script, into a file of that name. */
function byScript(name, script) {
  writeFileSync(`${name}-in.ll`, SQUARE);
  return ["reduce", `${name}-in.ll`, "-o", `${name}.ll`, "--test", "sh", "--test-arg", "-c", "--test-arg", script, "--test-arg", name];
}

async function until(holds) {
  for (let waited = 0; !holds(); waited += 20) {
    assert.ok(waited < 30_000, String(holds));
    await setTimeout(20);
  }
}

const hasEnded = (file) => /^(Z.*)?$/.test(run("ps", ["-o", "stat=", "-p", readFileSync(file, "utf8").trim()]).stdout.toString().trim());

test("the command runs a test, kills one that hangs, and says why one cannot start", async () => {
  const script = 'grep -q mul "$1" && exit 0; [ -e hung ] && exit 1; sleep 100 & echo $! > hung; wait';
  const { status, stderr } = run(COMMAND, [...byScript("hanging", script), "--timeout", "1.5", "--max-tries", "4"]);
  assert.deepEqual([status, /out of time on 1 of/.test(stderr), readFileSync("hanging.ll", "utf8").includes("load")], [0, true, false], stderr);
  await until(() => hasEnded("hung"));
  for (const words of [byScript("refusing", "echo no luck; exit 7"), ["reduce", "refusing-in.ll", "--test", "./absent"], ["reduce", "refusing-in.ll", "--test", "true", "-o", "."]]) {
    const ours = run(COMMAND, words);
    assert.deepEqual([ours.status, ours], [1, native(words)]);
  }
});

test("an interrupt leaves the best so far, and nothing else", async () => {
  const script = '[ ! -e stopped.ll ] || grep -q alloca stopped.ll && exec grep -q mul "$1"; echo "$1" > candidate; sleep 100 & echo $! > id; mv id sleeper; wait';
  const child = spawn(COMMAND, byScript("stopped", script), { stdio: "ignore" });
  await until(() => existsSync("sleeper"));
  child.kill("SIGINT");
  assert.deepEqual(await once(child, "exit"), [null, "SIGINT"]);
  assert.match(readFileSync("stopped.ll", "utf8"), /mul/);
  await until(() => hasEnded("sleeper") && !existsSync(readFileSync("candidate", "utf8").trim()));
});
