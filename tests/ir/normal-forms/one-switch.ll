; The passes that put a function into a normal form, each on the same graph.
; RUN: llathe opt -passes=break-crit-edges %s
; COUNT-4: br label
; RUN: llathe opt -passes=mergereturn %s
; COUNT-1: ret i32
; RUN: llathe opt -passes=instnamer %s
; COUNT-0: %0
; COUNT-0: %1
; CHECK: %r = phi
; RUN: llathe opt -passes=reg2mem %s
; COUNT-0: phi
; COUNT-2: alloca
; RUN: llathe opt -passes=reg2mem,mem2reg %s
; COUNT-1: phi
; COUNT-0: alloca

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
