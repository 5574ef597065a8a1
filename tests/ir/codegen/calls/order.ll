; Calls keep their order, whatever uses their results.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call-with out.wasm { note: (...a) => ((globalThis.calls ??= []).push(`note(${a})`), a[0]) } => \
; RUN:   [e.f(), calls]
; OUT: 0,note(1),note(2),note(3),note(4)

declare i32 @note(i32)

define i32 @f() {
  %a = call i32 @note(i32 1)
  %b = call i32 @note(i32 2)
  %c = call i32 @note(i32 3)
  %d = sub i32 %c, %b
  %e = call i32 @note(i32 4)
  %r = sub i32 %a, %d
  ret i32 %r
}
