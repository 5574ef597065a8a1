; An internal function is `norecurse` if all its callers are.
; RUN: llathe opt -passes=rpo-function-attrs %s
; CHECK: @g() #0
; RERUN: define void @main => define void @h() { call void @g()  ret void }  define void @main
; CHECK: @g() {

declare void @other()

define internal void @g() {
  call void @other()
  ret void
}

define void @main() norecurse {
  call void @g()
  ret void
}
