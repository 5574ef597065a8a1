; A function without a prototype takes the type of its call.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call-with out.wasm { old: (...a) => ((globalThis.calls ??= []).push(`old(${a})`), a[0]) } => \
; RUN:   [e.f(), calls]
; OUT: 7,old(7,0.5)

declare i32 @old(...) "no-prototype"

define i32 @f() {
  %r = call i32 @old(i32 7, double 0.5)
  ret i32 %r
}
