; The second load is known on one of its two edges, and the third on both.
; RUN: llathe opt -passes=gvn %s
; CHECK: other:
; CHECK-NEXT: load
; CHECK: join:
; CHECK-NOT: load
; RUN: llathe opt -passes=gvn<no-load-pre> %s
; CHECK: join:
; CHECK-NEXT: load
; CHECK-NOT: load
; RUN: llathe opt -passes=gvn<no-memdep> %s
; CHECK: join:
; CHECK-NEXT: load
; CHECK-NEXT: load
define i32 @f(ptr %p, i1 %c) {
  br i1 %c, label %write, label %other
write:
  store i32 1, ptr %p
  br label %join
other:
  br label %join
join:
  %a = load i32, ptr %p
  %b = load i32, ptr %p
  %sum = add i32 %a, %b
  ret i32 %sum
}
