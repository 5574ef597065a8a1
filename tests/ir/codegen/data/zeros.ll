; Zeros take no room in the file.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm [fs.statSync("out.wasm").size < 1000, new Uint8Array(e.memory.buffer)[e.f() + 50000001]]
; OUT: true,2
; RUN: call out.wasm e.__heap_base.value > 1e8
; OUT: true

@big = global { i8, [50000000 x i8], i8 } { i8 1, [50000000 x i8] zeroinitializer, i8 2 }
@zeros = global [50000000 x i8] zeroinitializer

define ptr @f() {
  store i8 1, ptr @zeros
  ret ptr @big
}
