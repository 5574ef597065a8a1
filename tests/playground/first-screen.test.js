import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { counts, lacks, shows, SITE, TWICE, visit } from "./support.js";

visit("the page says what llathe is, how to get IR, and where the manual is", async (it, { context, server }) => {
  const about = it.role("region", "About llathe");
  await shows(about, /^llathe optimizes LLVM IR/);
  for (const [name, command] of [["C", /clang -S -emit-llvm .* app\.c$/], ["Rust", /rustc app\.rs .*--emit=llvm-ir/], ["Numba", /inspect_llvm/]]) {
    await it.click(name);
    await shows(it.role("group", `IR from ${name}`).locator("pre"), command);
  }
  await it.click("Copy this");
  await it.role("button", "Copied").waitFor();
  assert.match(await it.page.evaluate(() => navigator.clipboard.readText()), /^open\("app\.ll"/);
  assert.deepEqual(server.requests.filter((name) => name.startsWith("manual/")), []);

  const [manual] = await Promise.all([context.waitForEvent("page"), it.role("link", "Manual").click()]);
  await manual.setViewportSize({ width: 320, height: 640 });
  await manual.getByRole("table").getByRole("link", { name: "Command line" }).click();
  await shows(manual.getByRole("heading", { level: 1 }), /Command line/i);
  await manual.evaluate(axe.source);
  assert.deepEqual(await manual.evaluate(async () => (await globalThis.axe.run()).violations.map(({ id }) => id)), []);
  assert.equal(await manual.evaluate(() => document.documentElement.scrollWidth), 320);
  await manual.getByRole("navigation").getByRole("link", { name: "Playground" }).click();
  await manual.getByRole("region", { name: "Results" }).waitFor();
}, { permissions: ["clipboard-read", "clipboard-write"] });

test("every link of the manual leads to a file, and to a heading of it", () => {
  const pages = readdirSync(`${SITE}/manual`, { recursive: true }).filter((name) => name.endsWith(".html"));
  assert.ok(pages.includes("docs/playground.html") && pages.includes("LICENSE-MIT.html"));
  const dead = pages.flatMap((name) => {
    const page = pathToFileURL(`${SITE}/manual/${name}`);
    const links = Array.from(readFileSync(page, "utf8").matchAll(/ (?:href|src)="([^"]*)"/g), ([, link]) => new URL(link, page));
    const isAlive = (url) => existsSync(url) && (!url.hash || readFileSync(url, "utf8").includes(` id="${url.hash.slice(1)}"`));
    return links.filter((url) => url.protocol === "file:" && !isAlive(url)).map((url) => `${name}: ${url}`);
  });
  assert.deepEqual(dead, []);
});

visit("source code that is pasted or dropped gets the command that makes IR of it", async (it) => {
  for (const [text, expected] of [
    ["int twice(int x) {\n  return 2 * x;\n}\n", /looks like C,[^]*clang -S -emit-llvm/],
    ["/* Please\n use this */\n#include <stdio.h>\nint f() {\n  ret = 1;\n  target = 2;\n}\n", /looks like C,/],
    ["#include <vector>\nint size(std::vector<int> &v);\n", /looks like C\+\+,[^]*clang\+\+ -S/],
    ["int* f(int*p){return p;}", /looks like C,/],
    ["/*\n use with care\n*/\nint\nf(int from)\n{\n  return(1 +\n    from + 1);\n}\n", /looks like C,/],
    ["#include <cstdio>\nint f();\n", /looks like C\+\+,/],
    ["pub fn twice(x: u32) -> u32 { 2 * x }\n", /looks like Rust,[^]*rustc /],
    ["@njit\ndef f(x):\n    return 2 * x\n", /looks like Python,[^]*inspect_llvm/],
    [TWICE.replace("ret", "return"), /^Line 6/],
  ]) {
    await it.enter(text);
    await shows(it.alert, expected);
  }
  await it.enter(TWICE);
  await counts(it.alert, 0);
  await it.drop("-it's $(mine).h", "int twice(int x);\n");
  await shows(it.alert, /cannot be opened: it is source code/);
  assert.match(await it.alert.locator("pre").innerText(), /^clang .* -x c \.\/'-it'\\''s \$\(mine\)\.h'$/);
  await it.drop("lib.rs", "");
  await shows(it.alert, /rustc lib\.rs /);
  await lacks(it.input, /int twice/);
});
