; What several blocks end with is written once.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: wat out.wasm
; CHECK: call $note
; CHECK: call $note
; CHECK: call $note
; CHECK: call $note
; CHECK-NOT: call $
; RUN: call-with out.wasm { note: (...a) => ((globalThis.calls ??= []).push(`note(${a})`), a[0]) } => \
; RUN:   [e.f(2), calls]
; OUT: 2,note(2),note(1000000)

declare void @note(i32)

define i32 @f(i32 %x) {
  switch i32 %x, label %c0 [i32 1, label %c1 i32 2, label %c2]
c0:
  call void @note(i32 0)
  call void @note(i32 1000000)
  ret i32 %x
c1:
  call void @note(i32 1)
  call void @note(i32 1000000)
  ret i32 %x
c2:
  call void @note(i32 2)
  call void @note(i32 1000000)
  ret i32 %x
}
