; A function that only its module calls returns a small structure as values.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: wat out.wasm
; CHECK: (func $divide {{.*}}(result i32 i32)
; COUNT-0: store
; RUN: call out.wasm e.f(17, 5)
; OUT: 302

; One whose address is taken keeps to the ABI, as does any for an engine without several results.
; RUN: llathe compile -O0 %s -o out.wasm
; EDIT: ptr null => ptr @divide
; RUN: wat out.wasm
; COUNT-0: (result i32 i32)
; RUN: call out.wasm e.f(17, 5)
; OUT: 302
; RUN: llathe compile -O0 -mattr=-multivalue %s -o out.wasm
; RUN: wat out.wasm
; COUNT-0: (result i32 i32)

@pointer = global ptr null

define internal {i32, i32} @divide(i32 %a, i32 %b) {
  %quotient = udiv i32 %a, %b
  %remainder = urem i32 %a, %b
  %half = insertvalue {i32, i32} poison, i32 %quotient, 0
  %both = insertvalue {i32, i32} %half, i32 %remainder, 1
  ret {i32, i32} %both
}

define i32 @f(i32 %a, i32 %b) {
  %both = call {i32, i32} @divide(i32 %a, i32 %b)
  %quotient = extractvalue {i32, i32} %both, 0
  %remainder = extractvalue {i32, i32} %both, 1
  %hundreds = mul i32 %quotient, 100
  %r = add i32 %hundreds, %remainder
  ret i32 %r
}
