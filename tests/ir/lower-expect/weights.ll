; The expected edge gets the weight, and the call goes.
; RUN: llathe opt -passes=lower-expect %s
; CHECK: br i1 %set, label %yes, label %no, !prof !0
; CHECK: ], !prof !1
; CHECK: !0 = !{!"branch_weights", !"expected", i32 1, i32 2000}
; CHECK: !1 = !{!"branch_weights", !"expected", i32 250, i32 250, i32 1501}
; COUNT-0: call

; RERUN: icmp ne => icmp eq
; CHECK: !0 = !{!"branch_weights", !"expected", i32 2000, i32 1}

; An order says nothing about which edge is taken.
; RERUN: icmp ne => icmp sgt
; COUNT-1: call
; COUNT-1: !prof

define i32 @branch(i32 %x) {
  %hinted = call i32 @llvm.expect.i32(i32 %x, i32 0)
  %set = icmp ne i32 %hinted, 0
  br i1 %set, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}

define i32 @cases(i32 %x) {
  %hinted = call i32 @llvm.expect.with.probability.i32(i32 %x, i32 7, double 0.75)
  switch i32 %hinted, label %other [i32 3, label %three i32 7, label %seven]
three:
  ret i32 1
seven:
  ret i32 2
other:
  ret i32 3
}
