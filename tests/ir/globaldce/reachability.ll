; Only discardable globals that nothing reaches go. A comdat stays or goes as a whole.
; RUN: llathe opt -passes=globaldce %s
; CHECK: @in_table =
; CHECK: @member =
; CHECK: @weak =
; CHECK: void @group() comdat
; COUNT-0: lost
; COUNT-0: @ping
; COUNT-0: @undeclared_use

$group = comdat any
$lost = comdat any
@table = global [1 x ptr] [ptr getelementptr (i8, ptr @in_table, i32 1)]
@in_table = internal global i8 0
@member = linkonce_odr global i8 0, comdat($group)
@lost = linkonce_odr global i8 0, comdat
@weak = weak global i8 0
declare void @undeclared_use()

define linkonce_odr void @group() comdat {
  ret void
}

define internal void @ping() {
  call void @pong()
  ret void
}

define internal void @pong() {
  call void @ping()
  ret void
}

define void @root() {
  call void @group()
  ret void
}
