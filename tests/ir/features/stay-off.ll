; No helper that is added switches a feature back on.
; RUN: llathe compile -mattr=-simd128 %s -o out.wasm
; RUN: wat out.wasm
; CHECK-NOT: {{v128|simd128}}
; A file without functions has the features that were asked for.
; RUN: llathe compile -c -mattr=+atomics,-sign-ext data.ll -o out.o
; RUN: cat out.o
; CHECK: atomics
; CHECK-NOT: sign-ext
target triple = "x86_64-unknown-linux-gnu"

declare ptr @malloc(i64)

define ptr @get() {
  ret ptr @malloc
}

define void @copy(ptr %a, ptr %b) {
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 32, i1 false)
  ret void
}
; FILE: data.ll
@g = global i32 1
