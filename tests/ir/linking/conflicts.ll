; Two definitions of a name are an error that shows both.
; RUN: llathe compile a.ll b.ll -o out.wasm
; EXIT: 1
; COUNT-0: {{.}}
; CHECK: `@f` is defined twice
; CHECK: b.ll:2:
; CHECK: a.ll:1:

; Different targets are an error at the triple.
; RUN: llathe compile %s arm.ll -o out.wasm
; EXIT: 1
; COUNT-0: {{.}}
; CHECK: aarch64
; CHECK-SAME: wasm32
; CHECK: arm.ll:2:1

target triple = "wasm32-wasip1"

; FILE: a.ll
define void @f() {
  ret void
}

; FILE: b.ll
; The second definition.
define void @f() {
  ret void
}

; FILE: arm.ll
; Another target.
target triple = "aarch64-linux"
