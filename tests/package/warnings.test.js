import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { check, compile, Module, optimize, PassBuilder, run, trace } from "llathe";
import { createWorker } from "llathe/worker";
import { native, SQUARE } from "./support.js";

const FOREIGN = `target triple = "x86_64-pc-linux-gnu"\n${SQUARE}`;
const optnone = (text) => text.replace("%x) {", "%x) noinline optnone {");
const passes = "default<O2>";
const invoked = { invoke: "square", args: [3], passes };

/** The words of a command, and the calls that do the same. */
const CALLS = [
  ["opt -O2 in.ll", (text) => optimize(text)],
  ["opt -O2 in.ll", (text) => trace(text)],
  ["opt -O2 in.ll", (text) => createWorker().optimize(text)],
  ["opt -O2 in.ll", async (text) => new PassBuilder({ level: "O2" }).modulePassManager(passes).run(await Module.parse(text))],
  ["opt -O2 --ignore-optnone in.ll", (text) => optimize(text, { ignoreOptnone: true })],
  ["compile in.ll -o -", (text) => compile(text)],
  ["compile -c in.ll -o -", (text) => compile(text, { output: "object" })],
  ["check -O2 in.ll", (text) => check(text, { passes })],
  ["run in.ll --invoke square -- 3", (text) => run(text, invoked)],
  ["run -O2 --interpret in.ll --invoke square -- 3", (text) => run(text, { ...invoked, interpret: true })],
];

for (const [name, text, expected] of [
  ["nothing to warn of", SQUARE, []],
  ["optnone", optnone(SQUARE), [/^nothing was optimized/]],
  ["another target", FOREIGN, [/retargeted from x86_64-pc-linux-gnu/]],
  ["both", optnone(FOREIGN), [/^nothing was optimized/, /retargeted/]],
]) {
  test(`each call gives the warnings of its command: ${name}`, async () => {
    writeFileSync(`${name}.ll`, text);
    for (const [line, call] of CALLS) {
      const { status, stderr } = native(line.split(" ").map((word) => (word === "in.ll" ? `${name}.ll` : word)));
      assert.equal(status, 0, stderr);
      const notes = Array.from(stderr.matchAll(/^(?:note|warning): (.*)/gm), ([, message]) => message);
      assert.deepEqual((await call(text)).warnings.map(({ message }) => message), notes, line);
    }
    const { warnings } = await compile(text);
    assert.equal(warnings.length, expected.length);
    expected.forEach((pattern, at) => assert.match(warnings[at].message, pattern));
  });
}

test("a warning's help names the package's option", async () => {
  assert.match((await optimize(optnone(SQUARE))).warnings[0].help, /`ignoreOptnone`/);
});
