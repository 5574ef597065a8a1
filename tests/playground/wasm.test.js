import assert from "node:assert/strict";
import { counts, lacks, LOOP, manyFunctions, shows, TWICE, visit } from "./support.js";

const outcome = (it) => it.role("status", "Outcome");
const argument = (it, name) => it.page.getByRole("textbox", { name: new RegExp(`^${name} `) });

visit("the Wasm is shown as text and by size, and downloaded", async (it) => {
  await it.enter(TWICE + manyFunctions(30));
  await it.tab("Wasm");
  const { name, bytes } = await it.download("Download .wasm");
  assert.equal(name, "untitled.wasm");
  assert.equal((await WebAssembly.instantiate(bytes)).instance.exports.twice(21), 42);
  await shows(it.role("status", "Size of the module"), new RegExp(`^${bytes.length.toLocaleString("en")} bytes$`));
  await shows(it.role("table", "Size by function").getByRole("row").last(), /twice\s+\d+/);
  await shows(it.role("table", "Size by section"), /code\s+[\d,]+/);
  await it.click("twice");
  await shows(it.role("textbox", "Wasm text"), /\(func \$twice[^]*i32\.shl/);
});

visit("a module with an undefined variable gives Wasm too, and says what it is and what it imports", async (it) => {
  await it.enter(TWICE);
  await it.tab("Wasm");
  await shows(it.role("status", "Imports of the module"), /^Needs no imports$/);
  await it.enter("@limit = external global i32\ndeclare double @scale(i32)\ndefine double @f() {\n  %n = load i32, ptr @limit\n  %r = call double @scale(i32 %n)\n  ret double %r\n}\n");
  await shows(it.role("note", "Kind of module"), /side module, because nothing defines @limit/);
  await shows(it.role("table", "Imports"), /GOT\.mem\.limit global[^]*env\.scale \(i32\) → f64/);
  await shows(it.role("group", "Command"), / --side-module$/);
  const imports = WebAssembly.Module.imports(new WebAssembly.Module((await it.download("Download .wasm")).bytes));
  await shows(it.role("status", "Imports of the module"), new RegExp(`^Needs ${imports.length} imports$`));

  await it.choose("Example", "Numba: x86-64 IR, run as Wasm");
  await it.tab("Wasm");
  await shows(it.role("note", "Kind of module"), /only some functions[^]*@PyExc_RuntimeError[^]*cpython\.__main__\.example is left out: it passes variadic/);
  await shows(it.role("table", "Size by function"), /__main__\.example/);
  await shows(it.role("table", "Imports"), /env\.printf/);
  await shows(it.role("group", "Command"), / --export=main/);
  await counts(it.alert, 0);
});

visit("what cannot be compiled is an error, and leaves the other views working", async (it) => {
  await it.enter('define void @f() {\n  call void asm sideeffect "cpuid", ""()\n  ret void\n}\n');
  await it.tab("Wasm");
  await shows(it.alert, /assembly/);
  assert.ok(await it.role("button", "Download .wasm").isDisabled());
  await it.tab("Result");
  await shows(it.output, /asm sideeffect/);
});

visit("a function is called with typed arguments, and prints with the C library", async (it) => {
  await it.enter(`@format = constant [12 x i8] c"%s %lld %g\\0A\\00"
declare i32 @printf(ptr, ...)
define internal void @private() {\n  ret void\n}
define i64 @show(ptr noundef align 1 dereferenceable(1) %text, i64 %big, double %real, <2 x i32> %lanes) {
  call i32 (ptr, ...) @printf(ptr @format, ptr %text, i64 %big, double %real)
  %lane = extractelement <2 x i32> %lanes, i32 1
  %wide = sext i32 %lane to i64
  %sum = add i64 %big, %wide
  ret i64 %sum
}
`, "");
  await it.tab("Run");
  assert.deepEqual(await it.role("combobox", "Function").getByRole("option").allInnerTexts(), ["show"]);
  for (const [name, value] of [["ptr %text", "hi"], ["i64 %big", "9007199254740993"], ["double %real", "2.5"], ["<2 x i32> %lanes", "1,2"]]) {
    await argument(it, name).fill(value);
  }
  await it.click("Run");
  await shows(outcome(it), /Result\s+9007199254740995\s+Time\s+<?[\d.]+ m?s\s+Printed\s+hi 9007199254740993 2\.5\s*$/);
  await argument(it, "i64 %big").fill("many");
  await it.page.keyboard.press("Enter");
  await shows(it.alert, /`many` is not a value of the type `i64`/);
});

visit("a result is told apart from output that does not end its line", async (it) => {
  await it.enter("declare i32 @putchar(i32)\ndefine i32 @f() {\n  call i32 @putchar(i32 55)\n  ret i32 12\n}\n");
  await it.tab("Run");
  await it.click("Run");
  await shows(outcome(it), /Result\s+12\s+Time[^]*Printed\s+7$/);
});

visit("main gets its arguments and standard input, and gives an exit code", async (it) => {
  await it.enter(`declare i32 @getchar()\ndeclare i32 @putchar(i32)
define i32 @main(i32 %argc, ptr %argv) {\n  %c = call i32 @getchar()\n  call i32 @putchar(i32 %c)\n  ret i32 %argc\n}\n`);
  await it.tab("Run");
  await argument(it, "argv").fill("one two");
  await it.role("textbox", "Standard input").fill("Q");
  await it.click("Run");
  await shows(outcome(it), /Exit code\s+3[^]*Printed\s+Q$/);
});

visit("a trap is shown with what was printed, and the interpreter tells its line", async (it) => {
  await it.choose("Example", "C: a calculator to run");
  await argument(it, "ptr %expression").fill("1/0");
  await it.click("Run");
  await shows(outcome(it), /trapped: divide by zero[^]*Calculating 1\/0/);
  await it.page.getByRole("checkbox", { name: /^Interpret/ }).check();
  await it.click("Run");
  await outcome(it).getByRole("button", { name: /^Line/ }).click();
  await shows(it.page.locator(".cm-activeLine"), /sdiv/);
});

visit("what Numba made for x86-64 is retargeted, and prints what Numba got", async (it) => {
  await it.choose("Example", "Numba: x86-64 IR, run as Wasm");
  await it.click("Run");
  await shows(outcome(it), /Exit code\s+0[^]*Printed\s+37550402023$/);
});

visit("an endless loop is stopped by the button or by an edit, and the next call works", async (it) => {
  await it.enter(LOOP, "");
  await it.tab("Run");
  await argument(it, "i32 %n").fill("1");
  await it.click("Run");
  await it.page.getByRole("progressbar").waitFor();
  await it.click("Stop");
  await shows(outcome(it), /Stopped/);
  await it.click("Run");
  await shows(outcome(it), /Running/);
  await it.enter(LOOP, "dce");
  await lacks(outcome(it), /Running/);
  await argument(it, "i32 %n").fill("10");
  await it.click("Run");
  await shows(outcome(it), /Result\s+10/);
});

visit("Binaryen is fetched only when asked, and its module is measured, downloaded and run", async (it, { server }) => {
  const isFetched = () => [...server.served.keys()].some((name) => name.includes("binaryen"));
  await it.enter(`${TWICE}define i32 @seven() {\n  %r = call i32 @twice(i32 3)\n  %s = add i32 %r, 1\n  ret i32 %s\n}\n`, "");
  await it.tab("Wasm");
  const plain = await it.download("Download .wasm");
  await counts(it.page.locator("html[data-offline=true]"), 1);
  assert.ok(!isFetched());

  await it.choose("wasm-opt", "-Oz");
  const { bytes } = await it.download("Download .wasm");
  assert.ok(isFetched() && bytes.length < plain.bytes.length);
  await shows(it.role("status", "Size of the module"), new RegExp(`^${plain.bytes.length} bytes before wasm-opt, ${bytes.length} after \\(−`));
  assert.equal((await WebAssembly.instantiate(bytes)).instance.exports.seven(), 7);
  await it.tab("Run");
  await it.choose("Function", "seven");
  await it.click("Run");
  await shows(outcome(it), /Result\s+7\s[^]*wasm-opt -Oz/);
});
