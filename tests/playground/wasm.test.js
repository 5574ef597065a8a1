import assert from "node:assert/strict";
import { counts, manyFunctions, shows, TWICE, visit } from "./support.js";

const outcome = (it) => it.role("group", "Optimized");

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
