; A variable that never changes is folded, and one that is never read goes. One whose address escapes stays.
; RUN: llathe opt -passes=globalopt %s
; CHECK: @leaked = internal global i32 1
; CHECK: store i32 %x, ptr @counter
; CHECK: ret i32 5
; COUNT-0: @fixed
; COUNT-0: @unread

@fixed = internal global i32 5
@unread = internal global i32 0
@counter = internal global i32 0
@leaked = internal global i32 1
declare void @use(i32)

define i32 @f(i32 %x) {
  store i32 %x, ptr @unread
  store i32 %x, ptr @counter
  store i32 5, ptr @fixed
  call void @use(i32 ptrtoint (ptr @leaked to i32))
  %a = load i32, ptr @fixed
  %b = load i32, ptr @counter
  %c = load i32, ptr @leaked
  ret i32 %a
}
