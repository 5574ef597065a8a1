; A constructor is evaluated into the initializers.
; RUN: llathe opt -passes=globalopt %s
; CHECK: { i32 0, i32 7 }
; CHECK: ptr @opaque
; COUNT-0: @simple

; An unknown constructor runs before it.
; RERUN: 200 => 50
; CHECK: zeroinitializer
; CHECK: @simple

@pair = global { i32, i32 } zeroinitializer
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 200, ptr @opaque, ptr null }, { i32, ptr, ptr } { i32 100, ptr @simple, ptr null }]
declare void @opaque()

define internal void @simple() {
  store i32 7, ptr getelementptr (i8, ptr @pair, i32 4)
  ret void
}
