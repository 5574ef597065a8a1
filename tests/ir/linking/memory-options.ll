; The size of a finished module's memory can be chosen and limited.
; RUN: llathe compile --stack-size=64K --initial-memory=256K --max-memory=320K %s -o out.wasm
; RUN: call out.wasm [e.memory.buffer.byteLength, e.heap_end(), e.grow(2), e.grow(1)].join()
; OUT: 262144,262144,-1,4
; RUN: llathe compile --initial-memory=64K %s -o out.wasm
; EXIT: 1
; CHECK: the initial memory of 65536 bytes is too small; it needs 1114112
; RUN: llathe compile --max-memory=2000K %s -o out.wasm
; EXIT: 1
; CHECK: no multiple of 64 KiB
; RUN: llathe compile -c --import-memory %s -o out.o
; EXIT: 2
; CHECK: --import-memory

; An imported memory may hold anything, so the zeros are written too.
; RUN: llathe compile --import-memory --export=sum %s -o out.wasm
; RUN: call-with out.wasm { memory: (m => (new Uint8Array(m.buffer).fill(9), m))(new WebAssembly.Memory({ initial: 17 })) } => e.sum(99)
; OUT: 3
; RUN: llathe compile --import-memory --export=sum -mattr=-bulk-memory-opt %s -o out.wasm
; RUN: call-with out.wasm { memory: (m => (new Uint8Array(m.buffer).fill(9), m))(new WebAssembly.Memory({ initial: 17 })) } => e.sum(99)
; OUT: 3

; RUN: llathe compile %s -o out.wasm
; RUN: call out.wasm WebAssembly.Module.customSections(module, "name").length
; OUT: 1
; RUN: llathe compile --strip-names %s -o out.wasm
; RUN: call out.wasm WebAssembly.Module.customSections(module, "name").length
; OUT: 0
@zeros = global [100 x i32] zeroinitializer
@short = global i32 3
@__heap_end = external global i8

define i32 @sum(i32 %index) {
  %place = getelementptr i32, ptr @zeros, i32 %index
  %zero = load volatile i32, ptr %place
  %three = load volatile i32, ptr @short
  %sum = add i32 %zero, %three
  ret i32 %sum
}

define ptr @heap_end() {
  ret ptr @__heap_end
}

define i32 @grow(i32 %pages) {
  %old = call i32 @llvm.wasm.memory.grow.i32(i32 0, i32 %pages)
  ret i32 %old
}

declare i32 @llvm.wasm.memory.grow.i32(i32, i32)
