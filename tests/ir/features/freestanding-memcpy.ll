; Without bulk memory, neither an inline copy nor one in freestanding code calls the library, which may be itself.
; RUN: llathe compile %s -o out.wasm
; RUN: call out.wasm e.memcpy(1000, 2000, 0), e.fill(2000), e.memcpy(1000, 2000, 0), new Uint8Array(e.memory.buffer).slice(1198, 1202)
; OUT: 7,7,0,0
; RUN: llathe compile -c %s -o out.o
; RUN: wasm-ld --no-entry --export=fill --export=copy out.o -o out.wasm
define ptr @memcpy(ptr %to, ptr %from, i32 %len) "target-cpu"="mvp" {
  call void @llvm.memcpy.inline.p0.p0.i32(ptr %to, ptr %from, i32 200, i1 false)
  ret ptr %to
}

define void @fill(ptr %to) "target-cpu"="mvp" {
  call void @llvm.memset.inline.p0.i32(ptr %to, i8 7, i32 300, i1 false)
  ret void
}

define void @copy(ptr %to, ptr %from, i32 %len) "target-cpu"="mvp" "no-builtins" {
  call void @llvm.memmove.p0.p0.i32(ptr %to, ptr %from, i32 %len, i1 false)
  ret void
}
