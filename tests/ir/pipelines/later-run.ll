; A later run of a pass looks only near what has changed, and still finds what the change has opened up.
; RUN: llathe opt -passes=instcombine,simplifycfg,instcombine,simplifycfg %s
; CHECK: call void @note
; RUN: llathe opt -passes=instcombine,simplifycfg,early-cse,instcombine,simplifycfg %s
; COUNT-0: {{br }}
; COUNT-0: call

declare void @note()

define i32 @f(i32 %x, ptr %p) {
  %low = and i32 %x, 3
  store i32 %low, ptr %p
  %same = load i32, ptr %p
  %doubled = shl i32 %same, 1
  %more = or i32 %doubled, 1
  %small = icmp ult i32 %more, 8
  br i1 %small, label %yes, label %no
no:
  call void @note()
  br label %yes
yes:
  ret i32 0
}
