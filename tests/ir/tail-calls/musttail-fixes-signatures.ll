; No pass changes the signature on either side of a `musttail` call.
; RUN: llathe opt -passes=deadargelim %s
; CHECK: internal i32 @inner(ptr %p)
; CHECK: internal i32 @outer(ptr %p)
; RUN: llathe opt -passes=argpromotion %s
; CHECK: internal i32 @inner(ptr %p)
; CHECK: internal i32 @outer(ptr %p)
; RUN: llathe opt -passes=globalopt %s
; CHECK: internal i32 @inner(ptr %p)
; CHECK: internal i32 @outer(ptr %p)

define internal i32 @inner(ptr %p) {
  ret i32 0
}

define internal i32 @outer(ptr %p) {
  %r = musttail call i32 @inner(ptr %p)
  ret i32 %r
}

define void @f() {
  %r = call i32 @outer(ptr null)
  ret void
}
