; References pass through locals, phis, selects and calls, with and without the passes.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: node check.js
; OUT: true 4 true null 1 0 7 -1 42 true null
; RUN: llathe compile -O3 %s -o out.wasm
; RUN: node check.js
; OUT: true 4 true null 1 0 7 -1 42 true null
; RUN: llathe compile -c %s -o out.o
; RUN: wasm-ld --no-entry --export-all --allow-undefined out.o -o out.wasm
; RUN: node check.js
; OUT: true 4 true null 1 0 7 -1 42 true null

; RUN: llathe compile -mattr=-reference-types %s -o out.wasm
; EXIT: 1
; CHECK: needs the target feature +reference-types
declare ptr addrspace(10) @make(i32)

define ptr addrspace(10) @either(ptr addrspace(10) %own, i32 %n) {
  %slot = alloca ptr addrspace(10)
  store ptr addrspace(10) %own, ptr %slot
  %wanted = icmp ne i32 %n, 0
  br i1 %wanted, label %new, label %end
new:
  %made = call ptr addrspace(10) @make(i32 %n)
  store volatile ptr addrspace(10) %made, ptr %slot
  br label %end
end:
  %result = load ptr addrspace(10), ptr %slot
  ret ptr addrspace(10) %result
}

define ptr addrspace(10) @unless(ptr addrspace(10) %value, i1 %drop) {
  %null = call ptr addrspace(10) @llvm.wasm.ref.null.extern()
  %result = select i1 %drop, ptr addrspace(10) %null, ptr addrspace(10) %value
  ret ptr addrspace(10) %result
}

define i32 @is_null(ptr addrspace(10) %value) {
  %result = call i32 @llvm.wasm.ref.is_null.extern(ptr addrspace(10) %value)
  ret i32 %result
}

define i32 @apply(ptr addrspace(20) %f, i32 %x) {
  %is_there = icmp ne ptr addrspace(20) %f, null
  br i1 %is_there, label %call, label %none
call:
  %result = call addrspace(20) i32 %f(i32 %x)
  ret i32 %result
none:
  ret i32 -1
}

define i32 @next(i32 %x) {
  %result = add i32 %x, 1
  ret i32 %result
}

define internal i32 @twice(i32 %x) {
  %result = add i32 %x, %x
  ret i32 %result
}

; No table in memory may take the place of this switch.
define ptr addrspace(20) @pick(i32 %n) {
entry:
  switch i32 %n, label %end [i32 0, label %a  i32 1, label %b  i32 2, label %c  i32 3, label %d]
a:
  br label %end
b:
  br label %end
c:
  br label %end
d:
  br label %end
end:
  %f = phi ptr addrspace(20) [addrspacecast (ptr @twice to ptr addrspace(20)), %a], [null, %b],
    [addrspacecast (ptr @next to ptr addrspace(20)), %c], [addrspacecast (ptr @twice to ptr addrspace(20)), %d],
    [null, %entry]
  ret ptr addrspace(20) %f
}

declare ptr addrspace(10) @llvm.wasm.ref.null.extern()
declare i32 @llvm.wasm.ref.is_null.extern(ptr addrspace(10))

; FILE: check.js
const module_ = new WebAssembly.Module(require("fs").readFileSync("out.wasm"));
const e = new WebAssembly.Instance(module_, { env: { make: (n) => ({ n }) } }).exports;
const mine = {};
console.log(e.either(mine, 0) === mine, e.either(mine, 4).n, e.unless(mine, 0) === mine, e.unless(mine, 1),
  e.is_null(null), e.is_null(mine), e.apply(e.next, 6), e.apply(null, 6), e.pick(3)(21), e.pick(2) === e.next, e.pick(1));
