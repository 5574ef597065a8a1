import assert from "node:assert/strict";
import { counts, holds, lacks, shows, TWICE, visit } from "./support.js";

visit("remarks are listed, filtered, and shown at their lines", async (it) => {
  await it.choose("Example", "C: what restrict buys");
  const list = it.role("group", "List of remarks");
  await shows(list, /passed · gvn in cannot_alias/);
  await it.click("Missed");
  await lacks(list, /passed ·/);
  await shows(list, /missed · gvn in may_alias/);

  const message = await list.getByRole("listitem").first().locator("p").first().innerText();
  await list.getByRole("button", { name: /^Line/ }).first().click();
  await shows(it.page.locator(".cm-activeLine"), /load i32/);
  assert.ok((await it.page.locator(".remark-note").innerText()).includes(message));
  assert.ok((await it.page.locator(".remark-gutter .remark-dot").count()) > 1);
  await it.role("searchbox", "Search remarks").fill("no such words");
  await counts(list.getByRole("listitem"), 0);
});

visit("statistics chart the time and the instructions, and list the counters", async (it) => {
  await it.enter(TWICE, "sroa,instcombine,sroa");
  await it.tab("Statistics");
  await shows(it.role("table", "Time by pass"), /sroa\s+2\s+<?[\d.]+ ms/);
  await counts(it.role("table", "Time by pass").locator(".bar"), 2);
  await shows(it.role("table", "Counters"), /sroa\.\S+\s+1/);
  const chart = it.role("table", "Instructions after each change");
  await shows(chart, /Input\s+5\s+0\s+sroa\s+2\s+1\s+instcombine\s+2\s*$/);
  await chart.getByRole("button", { name: "instcombine" }).click();
  await shows(it.diff, /shl i32/);
});

visit("two pipelines are compared by a diff, instructions and size", async (it) => {
  await it.enter(TWICE, "sroa,instcombine");
  await it.tab("Compare");
  const [second, table] = [it.role("textbox", "Second pipeline"), it.role("table", "Comparison")];
  await second.fill("dce");
  await shows(table, /Instructions\s+2\s+5\s+\+3 \(\+150\.0%\)\s+Bytes of Wasm\s+\d+\s+\d+\s+\+\d+/);
  await shows(it.diff.locator(".added").first(), /alloca/);
  await it.click("Swap");
  await holds(it.pipeline, "dce");
  await shows(table, /Instructions\s+5\s+2\s+−3/);
  await second.fill("dce,dce");
  await it.page.getByText("No difference").waitFor();
  await second.fill("nonsense");
  await shows(it.alert, /nonsense/);
});

visit("remarks name functions as the menus do, and the search finds all that a row shows", async (it) => {
  await it.enter(`${TWICE.replace("twice", "_ZN3geo5twiceEi")}define i32 @_ZN3geo4fourEi(i32 %x) !dbg !1 {
  %y = call i32 @_ZN3geo5twiceEi(i32 %x), !dbg !4
  %z = call i32 @_ZN3geo5twiceEi(i32 %y), !dbg !5
  ret i32 %z
}
!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DISubprogram(name: "four", file: !3, unit: !2, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition)
!2 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !3, emissionKind: FullDebug)
!3 = !DIFile(filename: "geo.cpp", directory: ".")
!4 = !DILocation(line: 40, column: 3, scope: !1)
!5 = !DILocation(line: 41, column: 9, scope: !1)
`, "inline");
  await it.tab("Remarks");
  const [rows, search] = [it.role("group", "List of remarks").getByRole("listitem"), it.role("searchbox", "Search remarks")];
  await shows(rows.first(), /'geo::twice\(int\)' inlined into 'geo::four\(int\)'/);
  await it.click("Line 9");
  await shows(it.page.locator(".remark-note"), /'geo::twice\(int\)' inlined/);
  for (const [query, count] of [["GEO::twice", 2], ["geo.cpp:41", 1], ["_ZN3geo4four", 2], ["line 1", 0], ["Line 10", 1]]) {
    await search.fill(query);
    await counts(rows, count);
  }

  await it.click("Passed");
  await it.tab("Result");
  await it.tab("Remarks");
  await holds(search, "Line 10");
  assert.equal(await it.role("button", "Passed").getAttribute("aria-pressed"), "true");
  await it.choose("Example", "C: what restrict buys");
  await holds(search, "");
});

visit("remarks and the check name unnamed functions by their numbers in the input", async (it) => {
  const calls = (name, callee) => `define i32 @${name}(i32 %x) {\n  %y = call i32 @${callee}(i32 %x)\n  ret i32 %y\n}\n`;
  await it.enter(`@0 = internal global i8 0\n${TWICE.replace("twice", "1")}${calls("2", "1")}${calls('"2"', "2")}`, "globaldce,inline");
  await it.tab("Remarks");
  await shows(it.role("group", "List of remarks"), /'@1' inlined into '@2'[^]*inline in @2[^]*'@2' inlined into '"2"'/);
  await it.tab("Check");
  await it.checked();
  await it.role("table", "Changes").getByRole("row").filter({ hasText: "@2" }).getByRole("button").click();
  await holds(it.role("combobox", "Function"), "@2");
});
