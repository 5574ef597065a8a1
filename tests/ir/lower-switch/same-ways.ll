; A switch becomes branches.
; RUN: llathe opt -passes=lower-switch %s
; COUNT-0: switch

; They lead where the switch did: for each case, between cases, and on either side.
; RUN: llathe opt -passes=lower-switch,inline,instcombine,simplifycfg %s
; CHECK: @use(i32 1, i32 2, i32 3, i32 1, i32 2, i32 1)

define i32 @f(i32 %0) {
entry:
  %1 = add i32 %0, 1
  switch i32 %0, label %join [ i32 1, label %one  i32 2, label %one  i32 7, label %seven ]
one:
  ret i32 %1
seven:
  br label %join
join:
  %r = phi i32 [1, %entry], [2, %seven]
  ret i32 %r
}

declare void @use(i32, i32, i32, i32, i32, i32)

define void @g() {
  %a = call i32 @f(i32 0)
  %b = call i32 @f(i32 1)
  %c = call i32 @f(i32 2)
  %d = call i32 @f(i32 3)
  %e = call i32 @f(i32 7)
  %f = call i32 @f(i32 -1)
  call void @use(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f)
  ret void
}
