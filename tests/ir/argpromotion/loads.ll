; A load moves to the caller if it is safe there and sees the same memory.
; RUN: llathe opt -passes=cgscc(argpromotion) %s
; CHECK-LABEL: @f(
; CHECK: load

; The call may write it.
; RERUN: ; before => call void @other()
; CHECK-LABEL: @f(
; COUNT-0: load

; The second iteration may see a write.
; RERUN: ; before => br label %loop  loop:
; EDIT: ret i32 %x => call void @other()  br i1 %c, label %loop, label %end  end: ret i32 %x
; CHECK-LABEL: @f(
; COUNT-0: load

; The load is volatile.
; RERUN: load => load volatile
; CHECK-LABEL: @f(
; COUNT-0: load

; Any pointer will do, as the callee is certain to load from it.
; RERUN: @g(ptr %slot => @g(ptr %any
; CHECK-LABEL: @f(
; CHECK: load

; A load under a condition needs a pointer that is known to be dereferenceable.
; RUN: llathe opt -passes=cgscc(argpromotion) %s
; EDIT: ; before => br i1 %c, label %read, label %skip  skip: ret i32 0  read:
; CHECK-LABEL: @f(
; CHECK: load
; RERUN: @g(ptr %slot => @g(ptr %any
; CHECK-LABEL: @f(
; COUNT-0: load

declare void @other()

define internal i32 @g(ptr %p, i1 %c) {
  ; before
  %q = getelementptr i8, ptr %p, i32 4
  %x = load i32, ptr %q
  ret i32 %x
}

define i32 @f(ptr %any, i1 %c) {
  %slot = alloca i64
  %r = call i32 @g(ptr %slot, i1 %c)
  ret i32 %r
}
