; Definitions are marked, unless they state another goal.
; RUN: llathe opt -passes=size-attrs<minsize> %s
; CHECK: define void @plain() #0
; CHECK: attributes #0 = { minsize optsize }
; CHECK-NEXT: attributes #1 = { hot }
; CHECK-NEXT: attributes #2 = { noinline optnone }
; RUN: llathe opt -passes=size-attrs %s
; CHECK: attributes #0 = { optsize }

define void @plain() {
  ret void
}

define void @busy() hot {
  ret void
}

define void @untouched() noinline optnone {
  ret void
}
