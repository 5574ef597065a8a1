; With the module flag `PIC Level`, an object links into a shared library, and also into a plain module.
; RUN: llathe compile -c %s -o library.o
; RUN: llathe compile -c main.ll -o main.o
; RUN: wasm-ld -shared --experimental-pic --allow-undefined library.o -o library.wasm
; RUN: node load.js library.wasm
; OUT: 20 30 5 0 6 8 30
; RUN: wasm-ld -pie --experimental-pic --no-entry --export-dynamic library.o main.o -o whole.wasm
; RUN: node load.js whole.wasm
; OUT: 20 30 5 0 6 8 30
; RUN: wasm-ld --no-entry --export-dynamic library.o main.o -o static.wasm
; RUN: call static.wasm [e.own(1), e.shared_last(), e.foreign(), e.has_optional(), e.call(0, 3), e.call(1, 7), e.stored()].join(" ")
; OUT: 20 30 5 0 6 8 30
@table = internal global [3 x i32] [i32 10, i32 20, i32 30]
@shared = global [3 x i32] [i32 10, i32 20, i32 30]
@pointer = hidden global ptr getelementptr (i32, ptr @table, i32 2)
@outside = external global i32
@optional = extern_weak hidden global i32

define i32 @own(i32 %index) {
  %place = getelementptr inbounds nuw i32, ptr @table, i32 %index
  %value = load i32, ptr %place
  ret i32 %value
}

define i32 @shared_last() {
  %value = load i32, ptr getelementptr (i32, ptr @shared, i32 2)
  ret i32 %value
}

define i32 @foreign() {
  %value = load i32, ptr @outside
  ret i32 %value
}

define zeroext i1 @has_optional() {
  %is_there = icmp ne ptr @optional, null
  ret i1 %is_there
}

define i32 @stored() {
  %place = load ptr, ptr @pointer
  %value = load i32, ptr %place
  ret i32 %value
}

define internal i32 @twice(i32 %x) {
  %result = add i32 %x, %x
  ret i32 %result
}

define i32 @next(i32 %x) {
  %result = add i32 %x, 1
  ret i32 %result
}

define i32 @call(i1 %is_shared, i32 %x) {
  %f = select i1 %is_shared, ptr @next, ptr @twice
  %result = call i32 %f(i32 %x)
  ret i32 %result
}

!llvm.module.flags = !{!0}
!0 = !{i32 8, !"PIC Level", i32 2}

; FILE: main.ll
@outside = global i32 5

; FILE: load.js
const { Global, Instance, Memory, Module, Table } = WebAssembly;
const library = new Module(require("fs").readFileSync(process.argv[2]));
const cell = (value) => new Global({ value: "i32", mutable: true }, value);
const [memory, table] = [new Memory({ initial: 2 }), new Table({ element: "anyfunc", initial: 16 })];
const env = { memory, __indirect_function_table: table, __stack_pointer: cell(1024), __memory_base: 4096, __table_base: 8 };
const imports = { env, "GOT.mem": {}, "GOT.func": {} };
for (const { module, name } of Module.imports(library).filter(({ module }) => module !== "env")) imports[module][name] = cell(0);
const e = new Instance(library, imports).exports;
new Int32Array(memory.buffer)[4] = 5;
for (const [name, entry] of Object.entries(imports["GOT.mem"])) {
  entry.value = name in e ? env.__memory_base + e[name].value : { outside: 16, optional: 0 }[name];
}
Object.entries(imports["GOT.func"]).forEach(([name, entry], index) => table.set((entry.value = 1 + index), e[name]));
e.__wasm_apply_data_relocs();
console.log(e.own(1), e.shared_last(), e.foreign(), e.has_optional(), e.call(0, 3), e.call(1, 7), e.stored());
