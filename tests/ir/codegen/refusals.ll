; What cannot be compiled is named.
; RUN: llathe compile -O0 %s -o out.wasm
; EXIT: 1
; CHECK: {{@f.*riscv64-pc-linux-gnu}}
; RUN: llathe compile -O0 undefined.ll -o out.wasm
; EXIT: 1
; CHECK: @elsewhere
; RUN: llathe compile -O0 --export=absent empty.ll -o out.wasm
; EXIT: 1
; CHECK: absent
; RUN: llathe compile -O0 variable.ll -o out.wasm
; EXIT: 1
; CHECK: @huge
; RUN: llathe compile -O0 variables.ll -o out.wasm
; EXIT: 1
; CHECK: 4 GiB
; RUN: llathe compile -O0 alloca.ll -o out.wasm
; EXIT: 1
; CHECK: frame

target triple = "riscv64-pc-linux-gnu"
define void @f() { ret void }

; FILE: undefined.ll
@elsewhere = external global i32
define ptr @f() { ret ptr @elsewhere }

; FILE: empty.ll

; FILE: variable.ll
@huge = global [5000000000 x i8] zeroinitializer

; FILE: variables.ll
@a = global [3000000000 x i8] zeroinitializer
@b = global ptr @a
@c = global [3000000000 x i8] zeroinitializer
define ptr @f() {
  store ptr @c, ptr @b
  ret ptr null
}

; FILE: alloca.ll
define ptr @f() {
  %p = alloca [3000000000 x i8]
  ret ptr %p
}
