; Loop strength reduction (LSR): accesses a constant apart share one pointer that steps. The exit test moves to it,
; and the old induction variable goes.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=loop-rotate,simplifycfg,loop-reduce %s
; COUNT-1: phi ptr
; CHECK: getelementptr nuw i8
; COUNT-0: %next

; The induction variable has another use.
; RERUN: xor i32 %v, %w => xor i32 %v, %i
; COUNT-1: phi ptr
; CHECK: %next

; The offset is `nuw` only if the lower access is certain to happen, and here a call may exit before it.
; RERUN: %v = load => call void @may_exit()  %v = load
; COUNT-1: phi ptr
; COUNT-0: getelementptr nuw

target triple = "wasm32"
declare void @may_exit()

define i32 @f(ptr %q, i6 noundef %count) {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %s = phi i32 [ 0, %entry ], [ %t, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %from = getelementptr inbounds i32, ptr %q, i32 %i
  %second = getelementptr i32, ptr %from, i32 1
  %w = load i32, ptr %second
  %v = load i32, ptr %from
  %x = xor i32 %v, %w
  %t = add i32 %s, %x
  %next = add nsw i32 %i, 1
  br label %loop
exit:
  ret i32 %s
}
