import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import axe from "axe-core";
import { counts, eventually, file, lacks, shows, TWICE, visit } from "./support.js";

const program = (name) => readFileSync(new URL(`../programs/${name}`, import.meta.url), "utf8");
const MATRIX = "C: nested loops, with debug records";

const lit = (pane, relation) => pane.locator(relation ? `[data-lit="${relation}"]` : "[data-lit]");
const line = (pane, text) => pane.locator(".cm-line", { hasText: text }).first();
const status = (it) => it.role("status", "Chosen line");

/** Waits until these are all the lit lines that a pane has rendered. */
const lights = (lines, ...patterns) => eventually(async () => {
  const texts = await lines.allTextContents();
  assert.ok(texts.length === patterns.length && texts.every((text, at) => patterns[at].test(text)), texts.join("\n"));
});

/** Waits until a line is within the frame that scrolls it. */
const inView = (row) => eventually(async () => assert.ok(await row.evaluate((node) => {
  const [box, frame] = [node, node.closest(".cm-scroller, .scroll, .diff-body")].map((it) => it.getBoundingClientRect());
  return box.top >= frame.top - 1 && box.bottom <= frame.bottom + 1;
})));

async function open(it, name, text, pipeline = "default<O2>") {
  await it.page.locator('input[type="file"]').setInputFiles(file(name, text));
  await shows(it.name, new RegExp(name.replace(/\.ll$/, "")));
  await it.pipeline.fill(pipeline);
  await it.pipeline.blur();
  await it.tab("Result");
  await status(it).waitFor();
}

/** Functions of one instruction that has a remark, the first on line 1 of `many.c` and so on. */
function manyLines(count) {
  const each = (text) => Array.from({ length: count }, (_, at) => text(at, 10 + 2 * at, 11 + 2 * at)).join("");
  return `define internal i32 @same(i32 %x) {\n  ret i32 %x\n}
${each((at, scope, location) => `define i32 @f${at}(i32 %x) !dbg !${scope} {\n  %v${at} = call i32 @same(i32 %x), !dbg !${location}\n  ret i32 %v${at}\n}\n`)}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!4 = !DIFile(filename: "a.h", directory: "/src", source: "// A header")
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "many.c", directory: "/src", source: "${each((at) => `call${at}();\\0A`)}")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
${each((at, scope, location) => `!${scope} = distinct !DISubprogram(name: "line: 1", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)\n!${location} = !DILocation(line: ${at + 1}, scope: !${scope})\n`)}`;
}

visit("a line of an example lights up in each view, by pointer and by keyboard", async (it) => {
  const { keyboard } = it.page;
  await it.choose("Example", MATRIX);
  await it.tab("Result");
  const source = it.role("textbox", "Source of matrix.c");
  await line(source, "int i = 0").hover();
  await shows(lit(it.input).nth(1), /store i32 0, ptr %i,/);
  await it.pipeline.hover();
  await counts(lit(it.page), 0);

  await line(source, "] = sum").click();
  await it.pipeline.hover();
  await shows(status(it), /^matrix.c:7 has 9 lines of input, \d+ lines of the result$/);
  await inView(lit(it.input).filter({ hasText: "load float, ptr %sum" }));
  await inView(lit(it.output).first());
  await lit(it.output).filter({ hasText: "store float" }).first().waitFor();
  await keyboard.press("ArrowUp");
  await keyboard.press("ArrowUp");
  await lights(lit(it.input), /#dbg_declare\(ptr %sum/, /store float 0\.0+e\+00, ptr %sum/);
  await counts(it.page.locator(".dock .arrow"), 1);

  await line(it.input, "store float 0.0").click();
  await keyboard.press("ArrowDown");
  await lights(lit(source), /sum \+= a/);
  await it.tab("Wasm");
  await lit(it.role("textbox", "Wasm text")).filter({ hasText: "f32.mul" }).first().waitFor();
  await it.tab("Remarks");
  await shows(lit(it.role("group", "List of remarks")).first(), /matrix.c:6:/);
  await it.tab("matrix.c");
  await lights(lit(it.role("textbox", "Source")), /sum \+= a/);
  await it.role("textbox", "Source").press("Escape");
  await counts(lit(it.page), 0);
});

visit("code that clang's IR has inlined lights up for its own line and for its call", async (it) => {
  await open(it, "places.ll", program("places.ll"));
  const [source, wasm] = [it.role("textbox", "Source of places.c"), it.role("textbox", "Wasm text")];
  await line(it.output, "sdiv").click();
  await lights(lit(source, "own"), /return a \/ b/);
  await lights(lit(source, "inlined"), /return ratio/);
  await lights(lit(it.input), /load/, /load/, /sdiv/, /ret/);
  await shows(it.role("region", "Source lines"), /places.c:5\s+inlined at\s+places.c:12/);
  await it.click("places.c:12");
  await lights(lit(it.output, "own"), /ret i32/);
  await shows(lit(it.output, "inlined").last(), /sdiv/);

  await it.tab("Wasm");
  await shows(lit(wasm, "inlined").last(), /i32.div_s/);
  await line(wasm, "unreachable").click();
  await lights(lit(source), /__builtin_trap/);
  await lights(lit(wasm), /unreachable/, /end/);
  const { bytes } = await it.download("Download .wasm");
  assert.ok(WebAssembly.validate(bytes) && !bytes.includes("sourceMappingURL"));

  await it.tab("Remarks");
  await it.role("group", "List of remarks").getByRole("button", { name: "places.c:12:10" }).focus();
  await lights(lit(source), /return ratio/);
  await shows(lit(it.role("group", "List of remarks")), /ratio.*inline/s);

  await it.pipeline.fill("sroa");
  await it.pipeline.blur();
  await it.tab("Passes");
  await line(source, "a > 100").click();
  await lights(lit(it.diff), /load i32/, /icmp sgt/, /icmp sgt/, /br i1/, /br i1/);
  await it.diff.getByRole("option").filter({ hasText: "br i1" }).click();
  await it.page.keyboard.press("ArrowDown");
  await counts(lit(source), 0);
  await it.page.keyboard.press("ArrowDown");
  await it.page.keyboard.press("ArrowDown");
  await lights(lit(source), /__builtin_trap/);
  await it.choose("Function", "Whole module");
  await line(source, "return a / b").click();
  await inView(lit(it.diff).first());
  await counts(lit(it.diff).filter({ hasText: "sdiv" }), 2);

  await it.tab("Wasm");
  await it.choose("wasm-opt", "-O1");
  await shows(it.page.getByRole("note"), /wasm-opt has moved the code/);
  await counts(lit(wasm), 0);
  await it.choose("wasm-opt", "Off");
  await lit(wasm, "own").filter({ hasText: "i32.div_s" }).waitFor();
  await counts(it.page.getByRole("note"), 0);
});

visit("rustc's IR shows its source, and the library's code at its call, on a phone", async (it) => {
  await open(it, "mean.ll", program("mean.ll"));
  const source = it.role("textbox", "Source of mean.rs");
  await shows(source, /^\/\/ Größe: "half" of a sum, with a \\ in a comment\.\n/);
  await line(source, "match sum").getByText("match").tap();
  await lights(lit(it.input), /switch/, /i32 0,/, /i32 1,/, /\]/);

  const add = line(it.output, "= add i32").getByText("add", { exact: true });
  await add.tap();
  await shows(status(it), /^uint_macros.rs:2457 has 1 line of input/);
  await lights(lit(source, "inlined"), /a.wrapping_add/);
  await inView(lit(it.input));
  const { y } = await add.boundingBox();
  assert.ok(y > 0 && y < 640, "the page has scrolled");

  await it.page.evaluate(axe.source);
  assert.deepEqual((await it.page.evaluate(() => globalThis.axe.run())).violations.filter(({ impact }) => ["serious", "critical"].includes(impact)), []);
  assert.equal(await it.page.evaluate(() => document.documentElement.scrollWidth), 320);
}, { viewport: { width: 320, height: 640 }, hasTouch: true, colorScheme: "dark" });

visit("without source the lines are named, edits are followed, and without debug information nothing is loaded", async (it) => {
  const loaded = () => it.page.evaluate(() => performance.getEntriesByType("resource").filter(({ name }) => /\/link-/.test(name)).length);
  await it.enter(TWICE);
  await line(it.input, "mul").click();
  await it.page.waitForTimeout(400);
  assert.equal(await loaded(), 0);

  await it.enter(program("places.ll").replace(/, source: "[^"]*"/, ""), "default<O2>");
  const dock = it.role("region", "Source lines");
  await shows(dock, /-gembed-source/);
  assert.ok((await loaded()) > 0);
  await line(it.output, "icmp sgt").click();
  await shows(status(it), /^places.c:9 has 3 lines of input/);
  await line(it.input, "icmp sgt").click();
  await it.page.keyboard.press("Home");
  await it.page.keyboard.insertText("; not code, !dbg !17\n");
  await it.pipeline.hover();
  await lights(lit(it.input), /load/, /icmp/, /br i1/);
  await it.click("Clear");
  await counts(lit(it.page), 0);

  // A cycle of inlined calls is an error, and no endless loop.
  await it.enter(program("places.ll").replace("column: 7, scope: !16", "column: 7, scope: !16, inlinedAt: !15"));
  await it.input.press("Control+Home");
  await line(it.input, "%6 = load i32, ptr %3").click();
  await shows(status(it), /^places.c:9/);
  await it.enter(TWICE);
  await counts(dock, 0);
  await counts(it.page.locator(".lit-gutter"), 0);
});

visit("in a long module, far lines are scrolled to, and remarks beyond the first page are listed", async (it) => {
  await open(it, "many.ll", manyLines(2000), "inline");
  await it.tab("Remarks");
  const [source, list] = [it.role("textbox", "Source of many.c"), it.role("group", "List of remarks")];
  await lacks(list, /f1999/);
  await source.press("Control+End");
  await it.page.keyboard.press("ArrowUp");
  await shows(status(it), /^many.c:2000 has 1 line of input, 1 remark$/);
  await lights(lit(it.input), /%v1999 = call/);
  await lights(lit(list), /f1999/);
  await inView(lit(it.input));
  await inView(lit(list));

  await it.choose("Source file", "a.h");
  await shows(it.role("textbox", "Source of a.h"), /A header/);
  await lit(list).click();
  await inView(lit(source));
});
