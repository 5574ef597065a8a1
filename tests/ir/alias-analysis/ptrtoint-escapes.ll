; An address that became an integer has escaped: a callee may read there, and `inttoptr` may lead there.
; RUN: llathe opt -passes=dse %s
; CHECK: store i32 1
; COUNT-0: store i32 2
; CHECK: store i32 4
; CHECK: load i32, ptr %slot
; RUN: llathe opt -passes=gvn %s
; CHECK: store i32 4
; CHECK: load i32, ptr %slot
; RUN: llathe opt -passes=newgvn %s
; CHECK: store i32 4
; CHECK: load i32, ptr %slot
; RUN: llathe opt -passes=early-cse<memssa> %s
; CHECK: store i32 4
; CHECK: load i32, ptr %slot

declare void @take(i32)

define void @f() {
  %slot = alloca i32
  store i32 1, ptr %slot
  %address = ptrtoint ptr %slot to i32
  call void @take(i32 %address)
  store i32 2, ptr %slot
  ret void
}

define i32 @g(i32 %other) {
  %slot = alloca i32
  store i32 3, ptr %slot
  %address = ptrtoint ptr %slot to i32
  %same = xor i32 %address, %other
  %back = inttoptr i32 %same to ptr
  store i32 4, ptr %back
  %r = load i32, ptr %slot
  ret i32 %r
}
