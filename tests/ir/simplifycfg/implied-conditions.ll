; A branch is decided by what the branch before it implies, and not only by the same condition.
; RUN: llathe opt -passes=simplifycfg %s
; CHECK: define void @narrower(
; CHECK-NOT: @never
; CHECK: define void @part_of_a_true_conjunction(
; CHECK-NOT: @never
; CHECK: define void @threaded(
; CHECK: br i1 %less, label %last, label %large
; CHECK: define void @other_order(
; CHECK: @maybe()
; CHECK: define void @part_of_a_false_conjunction(
; CHECK: @maybe()
declare void @small()
declare void @always()
declare void @maybe()

define void @narrower(i32 %x) {
  %below4 = icmp ult i32 %x, 4
  br i1 %below4, label %inside, label %end
inside:
  call void @small()
  %above9 = icmp sgt i32 %x, 9
  br i1 %above9, label %rare, label %end
rare:
  call void @never()
  br label %end
end:
  ret void
}

define void @part_of_a_true_conjunction(i1 %a, i1 %b) {
  %both = select i1 %a, i1 %b, i1 false
  br i1 %both, label %inside, label %end
inside:
  call void @small()
  br i1 %b, label %end, label %rare
rare:
  call void @never()
  br label %end
end:
  ret void
}

; The edge from the first branch settles the second, so only the way through `large` still tests it.
define void @threaded(i32 %x, i32 %y) {
  %less = icmp slt i32 %x, %y
  br i1 %less, label %join, label %large
large:
  call void @small()
  br label %join
join:
  %differs = icmp ne i32 %y, %x
  br i1 %differs, label %last, label %end
last:
  call void @always()
  br label %end
end:
  ret void
}

; -1 is less than 0, and above it.
define void @other_order(i32 %x, i32 %y) {
  %less = icmp slt i32 %x, %y
  br i1 %less, label %inside, label %end
inside:
  call void @small()
  %above = icmp ugt i32 %x, %y
  br i1 %above, label %rare, label %end
rare:
  call void @maybe()
  br label %end
end:
  ret void
}

define void @part_of_a_false_conjunction(i1 %a, i1 %b) {
  %both = select i1 %a, i1 %b, i1 false
  br i1 %both, label %end, label %inside
inside:
  call void @small()
  br i1 %b, label %rare, label %end
rare:
  call void @maybe()
  br label %end
end:
  ret void
}

declare void @never()
