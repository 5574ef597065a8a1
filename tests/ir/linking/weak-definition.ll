; A strong definition replaces a weak one, in either order.
; RUN: llathe compile %s strong.ll --export main -o out.wasm -verify-each
; CHECK-NOT: {{.}}
; RUN: call out.wasm e.main()
; OUT: 2
; RUN: llathe compile strong.ll %s --export main -o out.wasm -verify-each
; CHECK-NOT: {{.}}
; RUN: call out.wasm e.main()
; OUT: 2

define weak i32 @pick() {
  ret i32 1
}

define i32 @main() {
  %x = call i32 @pick()
  ret i32 %x
}

; FILE: strong.ll
define i32 @pick() {
  ret i32 2
}
