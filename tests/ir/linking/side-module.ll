; A side module has the bounds of its sections and the aliases of its variables, and does not store long runs of zeros.
; RUN: llathe compile --side-module %s -o out.so
; RUN: node load.js
; OUT: 8 3 1,0,2 true
target triple = "wasm32-unknown-unknown"

@a = internal constant i32 1, section "tab"
@b = internal constant i32 2, section "tab"
@llvm.compiler.used = appending global [2 x ptr] [ptr @a, ptr @b], section "llvm.metadata"
@__start_tab = external constant i8
@__stop_tab = external constant i8
@real = global i32 3
@other = alias i32, ptr @real
@sparse = global { i8, [100000 x i8], i8, [9000 x i8] } { i8 1, [100000 x i8] zeroinitializer, i8 2, [9000 x i8] zeroinitializer }

define i32 @size() {
  ret i32 sub (i32 ptrtoint (ptr @__stop_tab to i32), i32 ptrtoint (ptr @__start_tab to i32))
}
; FILE: load.js
const file = require("fs").readFileSync("out.so");
const memory = new WebAssembly.Memory({ initial: 4 });
const bytes = new Uint8Array(memory.buffer).fill(255);
const env = {
  memory,
  __indirect_function_table: new WebAssembly.Table({ initial: 1, element: "anyfunc" }),
  __stack_pointer: new WebAssembly.Global({ value: "i32", mutable: true }, 1024),
  __memory_base: 1024,
  __table_base: 1,
};
const e = new WebAssembly.Instance(new WebAssembly.Module(file), { env }).exports;
e.__wasm_apply_data_relocs();
const sparse = bytes.subarray(1024 + e.sparse.value).slice(0, 109002);
const between = sparse.reduce((sum, byte) => sum + byte) - 3;
console.log(e.size(), bytes[1024 + e.other.value], String([sparse[0], between, sparse[100001]]), file.length < 1000);
