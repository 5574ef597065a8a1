; The constructors of all modules run by priority. Each appends a digit.
; RUN: llathe compile %s earlier.ll --export main -o out.wasm -verify-each
; CHECK-NOT: {{.}}
; RUN: call out.wasm (e._initialize?.(), e.main())
; OUT: 21

@digits = global i32 0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 200, ptr @init, ptr null }]

define internal void @init() {
  %old = load i32, ptr @digits
  %shifted = mul i32 %old, 10
  %new = add i32 %shifted, 1
  store i32 %new, ptr @digits
  ret void
}

define i32 @main() {
  %x = load i32, ptr @digits
  ret i32 %x
}

; FILE: earlier.ll
@digits = external global i32
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 100, ptr @init, ptr null }]

define internal void @init() {
  %old = load i32, ptr @digits
  %shifted = mul i32 %old, 10
  %new = add i32 %shifted, 2
  store i32 %new, ptr @digits
  ret void
}
