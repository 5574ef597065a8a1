; Stores of one repeated byte to consecutive elements become a `memset`.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=loop-rotate,loop-idiom -pass-remarks=. %s
; CHECK: call void @llvm.memset
; CHECK-SAME: i8 -1
; COUNT-0: store
; CHECK: replaced the stores of a loop

; So do stores that go backwards.
; RERUN: ptr %p, i32 %i => ptr %p, i32 %back
; EDIT: %to = => %back = sub i32 %n, %i  %to =
; CHECK: call void @llvm.memset
; COUNT-0: store

; The bytes differ.
; RERUN: store i32 -1 => store i32 1
; COUNT-1: store

; The stride leaves gaps.
; RERUN: store i32 -1 => store i16 -1
; COUNT-1: store

; The store is volatile.
; RERUN: store i32 => store volatile i32
; COUNT-1: store

; The loop reads what may be the array, or may stop half way.
; RERUN: ; other => %v = load i32, ptr %q
; COUNT-1: store
; RERUN: ; other => call void @may_exit()
; COUNT-1: store

; Four stores are quicker than a bulk operation, and five are not.
; RERUN: %i, %n => %i, 4
; COUNT-1: store
; RERUN: %i, %n => %i, 5
; COUNT-0: store

; The function is `memset` itself.
; RERUN: @f( => @memset(
; COUNT-1: store

target triple = "wasm32"
declare void @may_exit() memory(none)

define void @f(ptr %p, ptr %q, i6 noundef %count) {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %to = getelementptr inbounds i32, ptr %p, i32 %i
  store i32 -1, ptr %to
  ; other
  %next = add nsw i32 %i, 1
  br label %loop
exit:
  ret void
}
