; A counted loop has no copies, and one branch.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: wat out.wasm
; CHECK: (func $f (;0;)
; CHECK-NEXT: (local i32)
; CHECK-NEXT: loop
; CHECK-NEXT: local.get
; CHECK-NEXT: local.get
; CHECK-NEXT: i32.store
; CHECK-NEXT: local.get
; CHECK-NEXT: i32.const
; CHECK-NEXT: i32.add
; CHECK-NEXT: local.tee
; CHECK-NEXT: local.get
; CHECK-NEXT: i32.ne
; CHECK-NEXT: br_if
; CHECK-NEXT: end
; CHECK-NEXT: {{^ *\)$}}

define void @f(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  store i32 %i, ptr %p
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
