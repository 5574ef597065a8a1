; Variables in address space 1 are WebAssembly's globals, and an `alloca` there is a local.
; RUN: llathe compile -O0 -mattr=+simd128 --export=count --export=step --export=swap --export=add --export=word %s -o out.wasm
; RUN: node check.js
; OUT: 43 48 48n null a 6,6,6,6,6,6,6,6,0 7
; RUN: llathe compile -O3 -mattr=+simd128 --export=count --export=step --export=swap --export=add --export=word %s -o out.wasm
; RUN: node check.js
; OUT: 43 48 48n null a 6,6,6,6,6,6,6,6,0 7
; RUN: llathe compile -O3 -mattr=+simd128 -c %s -o out.o
; EXIT: 1
; CHECK: an object cannot define @scale
; RUN: llathe compile -O3 -mattr=+simd128 -c %s -o out.o
; EDIT: @scale = internal addrspace(1) => @scale = internal
; EDIT: ptr addrspace(1) @scale => ptr @scale
; RUN: wasm-ld --no-entry --export-dynamic --export=count --allow-undefined out.o -o out.wasm
; RUN: node check.js
; OUT: 43 48 48n null a 6,6,6,6,6,6,6,6,0 7
@count = addrspace(1) global i64 38
@stride = external addrspace(1) global i32
@scale = internal addrspace(1) global <4 x float> splat (float 1.5)
; Clang writes such a variable without the address space.
@held = internal global ptr addrspace(10) undef
@place = internal addrspace(1) global ptr null
@seven = internal global i32 7
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @start, ptr null }]

; No global can start as an address, so this has to stay code.
define internal void @start() {
  store ptr @seven, ptr addrspace(1) @place
  ret void
}

define i32 @word() {
  %place = load ptr, ptr addrspace(1) @place
  %word = load i32, ptr %place
  ret i32 %word
}

define i32 @step() {
  %local = alloca i64, addrspace(1)
  %stride = load i32, ptr addrspace(1) @stride
  %wide = zext i32 %stride to i64
  store i64 %wide, ptr addrspace(1) %local
  %old = load i64, ptr addrspace(1) @count
  %more = load i64, ptr addrspace(1) %local
  %new = add i64 %old, %more
  store i64 %new, ptr addrspace(1) @count
  %low = trunc i64 %new to i32
  ret i32 %low
}

define ptr addrspace(10) @swap(ptr addrspace(10) %new) {
  %old = load ptr addrspace(10), ptr @held
  store ptr addrspace(10) %new, ptr @held
  ret ptr addrspace(10) %old
}

; The vectorizer cannot test whether the array overlaps a global.
define void @add(ptr %array, i32 %len) {
entry:
  %scale = load volatile <4 x float>, ptr addrspace(1) @scale
  %lane = extractelement <4 x float> %scale, i32 3
  %one = fptosi float %lane to i32
  br label %loop
loop:
  %index = phi i32 [0, %entry], [%next, %loop]
  %stride = load i32, ptr addrspace(1) @stride
  %sum = add i32 %stride, %one
  %element = getelementptr inbounds i32, ptr %array, i32 %index
  store i32 %sum, ptr %element
  %next = add nuw nsw i32 %index, 1
  %more = icmp slt i32 %next, %len
  br i1 %more, label %loop, label %end
end:
  ret void
}

; FILE: check.js
const stride = new WebAssembly.Global({ value: "i32", mutable: true }, 5);
const e = new WebAssembly.Instance(new WebAssembly.Module(require("fs").readFileSync("out.wasm")), { env: { stride } }).exports;
e.add(64, 8);
console.log(e.step(), e.step(), e.count.value, e.swap("a"), e.swap("b"), new Int32Array(e.memory.buffer, 64, 9).join(), e.word());
