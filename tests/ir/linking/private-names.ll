; Each module keeps its own internal names, in either order.
; RUN: llathe compile %s other.ll --export main -o out.wasm -verify-each
; CHECK-NOT: {{.}}
; RUN: call out.wasm e.main()
; OUT: 123
; RUN: llathe compile other.ll %s --export main -o out.wasm -verify-each
; CHECK-NOT: {{.}}
; RUN: call out.wasm e.main()
; OUT: 123

@n = internal global i32 100
declare i32 @other()

define internal i32 @get() {
  %n = load i32, ptr @n
  ret i32 %n
}

define i32 @main() {
  %a = call i32 @get()
  %b = call i32 @other()
  %sum = add i32 %a, %b
  ret i32 %sum
}

; FILE: other.ll
@n = global i32 23

define internal i32 @get() {
  %n = load i32, ptr @n
  ret i32 %n
}

define i32 @other() {
  %n = call i32 @get()
  ret i32 %n
}
