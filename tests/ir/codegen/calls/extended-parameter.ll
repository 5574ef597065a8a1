; A parameter that comes extended is not extended again.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: wat out.wasm
; CHECK: (func $f (;0;)
; CHECK-NEXT: local.get 0
; CHECK-NEXT: {{^ *\)$}}

define i32 @f(i8 zeroext %x) {
  %r = zext i8 %x to i32
  ret i32 %r
}
