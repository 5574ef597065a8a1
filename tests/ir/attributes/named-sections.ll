; The members of a section that is walked stay as they are, though nothing names them.
; RUN: llathe opt -passes=globalopt,constmerge,default<Os> %s
; CHECK-NOT: @unused
; CHECK: @first = internal constant i32 1, section "set"
; CHECK-NEXT: @second = internal constant i32 1, section "set"
; CHECK-NEXT: @written = internal global i32 0, section "set"
; CHECK-NEXT: @entry = internal constant ptr @start, section ".init_array"
; CHECK: @through_bound(
; CHECK-NEXT: store i32 1, ptr @written
; CHECK-NEXT: store i32 2, ptr
; CHECK-NEXT: load i32, ptr @written
target triple = "x86_64-unknown-linux-gnu"

@unused = internal constant i32 1, section ".rodata.unused"
@first = internal constant i32 1, section "set"
@second = internal constant i32 1, section "set"
@written = internal global i32 0, section "set"
@entry = internal constant ptr @start, section ".init_array"
@__start_set = external global [3 x i32]

define internal void @start() {
  ret void
}

define i32 @through_bound() {
  store i32 1, ptr @written
  store i32 2, ptr getelementptr (i8, ptr @__start_set, i64 8)
  %r = load i32, ptr @written
  ret i32 %r
}
