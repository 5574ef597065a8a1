; RUN: llathe compile -O0 %s -o out.wasm -print-stages=locals,flow
; A dense switch becomes a table, and each block that it leads to gets a scope that ends there.
; CHECK: *** After locals: @choice ***
; CHECK: switch 0: b{{\d}}, 1: b{{\d}}, 2: b{{\d}}, 3: b{{\d}}, default: b{{\d}}
; CHECK: *** After flow: @choice ***
; CHECK: br_table 0 1 0 1 2
; CHECK-NEXT: end
; CHECK-NEXT: i32.const 10
; An irreducible cycle becomes one loop, whose header branches on a new local that says which entry is meant.
; CHECK: *** After locals: @two_entries ***
; CHECK-NEXT: func (param i32){{$}}
; CHECK: *** After flow: @two_entries ***
; CHECK-NEXT: func (param i32) (local i32)
; CHECK: loop
; CHECK-NEXT: local.get 1
; CHECK-NEXT: if

declare i32 @step(i32)

define i32 @choice(i32 %x) {
  switch i32 %x, label %other [i32 0, label %zero  i32 1, label %one  i32 2, label %zero  i32 3, label %one]
zero:
  ret i32 10
one:
  ret i32 20
other:
  ret i32 30
}

define void @two_entries(i1 zeroext %start) {
  br i1 %start, label %a, label %b
a:
  call i32 @step(i32 1)
  br label %b
b:
  call i32 @step(i32 2)
  br label %a
}
