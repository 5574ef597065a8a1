; `-mattr` switches the features that a module declares.
; RUN: llathe compile %s -o out.wasm
; CHECK-NOT: {{.}}
; RUN: cat out.wasm
; COUNT-0: simd128
; COUNT-1: sign-ext
; COUNT-1: processed-by
; RUN: llathe compile %s -o out.wasm -mattr=+simd128
; CHECK-NOT: {{.}}
; RUN: cat out.wasm
; CHECK: simd128
; RUN: llathe compile %s -o out.wasm -mattr=+simd128,-sign-ext
; CHECK-NOT: {{.}}
; RUN: cat out.wasm
; COUNT-0: sign-ext
; RUN: llathe compile %s -o out.wasm -mattr=+sse2
; EXIT: 2
; COUNT-0: {{.}}
; CHECK: sse2
; CHECK: simd128

define i32 @twice(i32 %x) {
  %sum = add i32 %x, %x
  ret i32 %sum
}
