; The size and alignment of a thread's variables are the linker's, and those of nothing where there are no threads.
; RUN: llathe compile -c -mattr=+atomics,+bulk-memory %s -o out.o
; RUN: wasm-ld --no-entry --export-dynamic --shared-memory --max-memory=1048576 out.o -o out.wasm
; RUN: call out.wasm [e.size(), e.align(), e.read()].join()
; OUT: 24,8,7
; RUN: llathe compile %s -o out.wasm
; RUN: call out.wasm [e.size(), e.align(), e.read()].join()
; OUT: 0,1,7

; A position-independent object has them too.
; RUN: llathe compile -c -mattr=+atomics,+bulk-memory %s -o out.o
; EDIT: wchar_size => PIC Level
; RUN: wasm-ld --no-entry --export-dynamic --shared-memory --max-memory=1048576 out.o -o out.wasm
; RUN: call out.wasm [e.size(), e.align(), e.read()].join()
; OUT: 24,8,7
@own = thread_local global [3 x i64] [i64 0, i64 7, i64 0]

define i32 @read() {
  %value = load volatile i32, ptr getelementptr (i64, ptr @own, i32 1)
  ret i32 %value
}

define i32 @size() {
  %size = call i32 @llvm.wasm.tls.size.i32()
  ret i32 %size
}

define i32 @align() {
  %align = call i32 @llvm.wasm.tls.align.i32()
  ret i32 %align
}

declare i32 @llvm.wasm.tls.size.i32()
declare i32 @llvm.wasm.tls.align.i32()

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"wchar_size", i32 2}
