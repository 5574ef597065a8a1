import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { counts, eventually, file, lacks, LOOP, manyFunctions, shows, SITE, TWICE, visit } from "./support.js";

const EXPORTS = { Result: ["Copy", "Download .ll"], Graphs: ["Export SVG", "Export DOT"], Wasm: ["Download .wasm"] };
const ENDLESS = Array(400).fill("gvn,instcombine").join();

async function offersNothing(it, isBusy = false) {
  for (const [tab, names] of Object.entries(EXPORTS)) {
    await it.role("tab", tab).click();
    // A graph waits for the worker that is optimizing.
    if (tab !== "Graphs" || !isBusy) await it.page.locator("#view .fill [aria-busy]").first().waitFor({ state: "detached" });
    for (const name of names) assert.equal(await it.role("button", name).and(it.page.locator(":enabled")).count(), 0, name);
  }
  await it.role("tab", "Compare").click();
  await it.page.getByText("The first pipeline has no result").waitFor();
  await counts(it.diff, 0);
  await lacks(it.role("table", "Comparison"), /\d/);
}

visit("after an error, the last result is not downloaded, exported or compared", async (it) => {
  await it.enter(TWICE);
  await it.enter("nonsense");
  await offersNothing(it);
  await it.enter(LOOP, "nonsense");
  await offersNothing(it);

  await it.enter(LOOP, "dce");
  await shows(it.diff, /@count/);
  await it.role("textbox", "Second pipeline").fill("nonsense");
  await shows(it.alert, /nonsense/);
  await counts(it.diff, 0);
  await it.tab("Result");
  assert.match(String((await it.download("Download .ll")).bytes), /@count/);
});

visit("nor is it while work is under way, and another document shows none of it", async (it) => {
  await it.enter(TWICE, ENDLESS);
  await it.input.fill(manyFunctions(8000));
  await it.role("progressbar", "Optimizing").waitFor();
  await offersNothing(it, true);

  await it.role("tab", "Result").click();
  await shows(it.output, /@twice/);
  await it.page.locator("[type=file]").setInputFiles(file("broken.ll", "nonsense"));
  await shows(it.role("region", "Results"), /There is no result yet/);
  await counts(it.output.or(it.role("button", "Download .ll")), 0);
});

visit("a diff shows a change of attributes, whatever their numbers", async (it) => {
  const returning = (name, attributes) => `define void @${name}() ${attributes} {\n  ret void\n}\n`;
  await it.enter(returning("f", "nounwind"), "function-attrs");
  await it.tab("Passes");
  for (const scope of ["f", "Whole module"]) {
    await it.choose("Function", scope);
    await it.step(1);
    await shows(it.diff.locator(".added").first(), /Function Attrs: .*memory\(none\)/);
    await shows(it.diff.locator(".added").nth(1), /define .*@f/);
    await shows(it.diff.locator(".added").last(), /attributes #0 = .*memory\(none\)/);
  }

  // `@g` moves to a group that is there already, and `@h` keeps the old one.
  const [, inferred] = /\{ (.*) \}/.exec(await it.diff.locator(".added").last().innerText());
  await it.enter(`${returning("f", inferred)}${returning("g", "nounwind")}declare void @h() nounwind\n`);
  await shows(it.diff.locator(".added").last(), /define .*@g/);
  await counts(it.diff.locator(".added").filter({ hasText: /@f|@h|attributes/ }), 0);
});

visit("a diff shows a change far along a line", async (it) => {
  const call = `call void (...) @many(${"i32 1, ".repeat(300)}i32 %sum, ${"i32 2, ".repeat(300)}i32 3)`;
  await it.enter(`declare void @many(...)\ndefine void @f() {\n  %sum = add i32 4000, 242\n  ${call}\n  ret void\n}\n`, "sccp");
  await it.tab("Passes");
  await shows(it.diff.locator(".added"), /call void.*….*4242.*…/);
  const [mark, frame] = [await it.diff.locator(".added mark").boundingBox(), await it.diff.boundingBox()];
  assert.ok(mark.x + mark.width < frame.x + frame.width);
  await shows(it.diff.locator(".removed mark"), /^%sum$/);
});

visit("the command that is shown gives the same bytes, with all the tuning", async (it, { t }) => {
  const folder = mkdtempSync(path.join(tmpdir(), "llathe-command"));
  t.after(() => rmSync(folder, { recursive: true }));
  const command = it.role("group", "Command");
  const reproduces = async (button) => {
    const [input, result] = [await it.download("Save the input as a file"), await it.download(button)];
    writeFileSync(path.join(folder, input.name), input.bytes);
    const env = { ...process.env, MAIN: path.join(SITE, "../package/command/main.js") };
    execFileSync("sh", ["-c", `llathe() { node "$MAIN" "$@"; }; ${await command.innerText()}`], { cwd: folder, env });
    assert.deepEqual(readFileSync(path.join(folder, result.name)), result.bytes);
    return String(result.bytes);
  };
  await it.enter(`${LOOP}${TWICE}`);
  await it.click("Documents");
  await it.click("Rename untitled");
  await it.page.keyboard.type("-my primes/it's\n");
  await shows(command, /^llathe opt -passes='default<O2>' 'my primes_it_s\.ll' -o 'my primes_it_s\.opt\.ll'$/);
  const untuned = await reproduces("Download .ll");

  await it.pipeline.fill("internalize,default<O2>");
  await it.tab("Options");
  await it.role("textbox", "Inline threshold").fill("-20000");
  await it.role("textbox", "Alias analyses").fill("basic-aa");
  await it.role("textbox", "Public symbols").fill("tw*, it's");
  for (const name of ["Unroll loops", "Vectorize loops", "Simplify library calls"]) await it.choose(name, "Off");
  for (const name of ["Interleave loops", "Vectorize straight-line code"]) await it.choose(name, "On");
  for (const name of ["Ignore optnone", "Verify the IR after each pass"]) await it.role("checkbox", name).check();
  await eventually(async () => assert.equal((await command.innerText()).match(/ --\w/g).length, 10));
  assert.notEqual(await reproduces("Download .ll"), untuned);
  await it.tab("Wasm");
  await reproduces("Download .wasm");
  await it.pipeline.fill("");
  await it.tab("Result");
  await reproduces("Download .ll");
});

visit("the Wasm of IR for another target comes with the command's note", async (it) => {
  await it.enter(`target triple = "x86_64-pc-linux-gnu"\n${TWICE}`);
  await it.tab("Wasm");
  await shows(it.role("region", "Results"), /Note: the module was retargeted from x86_64-pc-linux-gnu to wasm32/);
});
