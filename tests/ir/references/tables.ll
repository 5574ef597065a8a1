; Tables of the module's own and of its host, beside that of function pointers.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: node check.js
; OUT: 2 5 a,b,b,a,b null host 9
; RUN: llathe compile %s -o out.wasm
; RUN: node check.js
; OUT: 2 5 a,b,b,a,b null host 9
; RUN: llathe compile --side-module %s -o out.wasm
; RUN: node check.js
; OUT: 2 5 a,b,b,a,b null host 9
; RUN: llathe compile -c %s -o out.o
; RUN: wasm-ld --no-entry --export-dynamic --allow-undefined out.o -o out.wasm
; RUN: node check.js
; OUT: 2 5 a,b,b,a,b null host 9
@own = internal addrspace(1) global [2 x ptr addrspace(10)] zeroinitializer
@hosts = external addrspace(1) global [0 x ptr addrspace(10)]
@functions = internal addrspace(1) global [1 x ptr addrspace(20)] undef

define i32 @arrange(ptr addrspace(10) %a, ptr addrspace(10) %b) {
  %old = call i32 @llvm.wasm.table.grow.externref(ptr addrspace(1) @own, ptr addrspace(10) %a, i32 3)
  call void @llvm.wasm.table.set.externref(ptr addrspace(1) @own, i32 0, ptr addrspace(10) %a)
  call void @llvm.wasm.table.fill.externref(ptr addrspace(1) @own, i32 1, ptr addrspace(10) %b, i32 2)
  call void @llvm.wasm.table.copy(ptr addrspace(1) @own, ptr addrspace(1) @own, i32 4, i32 1, i32 1)
  ret i32 %old
}

define i32 @size() {
  %size = call i32 @llvm.wasm.table.size(ptr addrspace(1) @own)
  ret i32 %size
}

; The two calls must not become one that takes its table from a phi.
define ptr addrspace(10) @at(i1 %is_own, i32 %index) {
  br i1 %is_own, label %own, label %hosts
own:
  %a = call ptr addrspace(10) @llvm.wasm.table.get.externref(ptr addrspace(1) @own, i32 %index)
  br label %end
hosts:
  %b = call ptr addrspace(10) @llvm.wasm.table.get.externref(ptr addrspace(1) @hosts, i32 %index)
  br label %end
end:
  %result = phi ptr addrspace(10) [%a, %own], [%b, %hosts]
  ret ptr addrspace(10) %result
}

define internal i32 @nine() {
  ret i32 9
}

define i32 @through_both_tables() {
  %slot = alloca ptr
  store volatile ptr @nine, ptr %slot
  %pointer = load volatile ptr, ptr %slot
  %first = call i32 %pointer()
  %reference = addrspacecast ptr %pointer to ptr addrspace(20)
  call void @llvm.wasm.table.set.funcref(ptr addrspace(1) @functions, i32 0, ptr addrspace(20) %reference)
  %f = call ptr addrspace(20) @llvm.wasm.table.get.funcref(ptr addrspace(1) @functions, i32 0)
  %second = call addrspace(20) i32 %f()
  %both = and i32 %first, %second
  ret i32 %both
}

declare i32 @llvm.wasm.table.grow.externref(ptr addrspace(1), ptr addrspace(10), i32)
declare void @llvm.wasm.table.set.externref(ptr addrspace(1), i32, ptr addrspace(10))
declare void @llvm.wasm.table.set.funcref(ptr addrspace(1), i32, ptr addrspace(20))
declare ptr addrspace(10) @llvm.wasm.table.get.externref(ptr addrspace(1), i32)
declare ptr addrspace(20) @llvm.wasm.table.get.funcref(ptr addrspace(1), i32)
declare void @llvm.wasm.table.fill.externref(ptr addrspace(1), i32, ptr addrspace(10), i32)
declare void @llvm.wasm.table.copy(ptr addrspace(1), ptr addrspace(1), i32, i32, i32)
declare i32 @llvm.wasm.table.size(ptr addrspace(1))

; FILE: check.js
const { Global, Instance, Memory, Module, Table } = WebAssembly;
const hosts = new Table({ element: "externref", initial: 2 }, null);
hosts.set(1, "host");
const env = {
  hosts, memory: new Memory({ initial: 1 }), __indirect_function_table: new Table({ element: "anyfunc", initial: 4 }),
  __stack_pointer: new Global({ value: "i32", mutable: true }, 4096), __memory_base: 4096, __table_base: 2,
};
const e = new Instance(new Module(require("fs").readFileSync("out.wasm")), { env }).exports;
console.log(e.arrange("a", "b"), e.size(), [0, 1, 2, 3, 4].map((index) => e.at(1, index)).join(), e.at(0, 0), e.at(0, 1),
  e.through_both_tables());
