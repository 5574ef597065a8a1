; What the reports say of one function. None of them changes it.
; RUN: llathe opt %s
; SNAPSHOT: analyses.expected
; RUN: llathe opt -passes=instcount %s
; CHECK: @f: 3 blocks, 9 instructions
; CHECK: 2 store
; SNAPSHOT: analyses.expected
; RUN: llathe opt -passes=print<lazy-value-info> %s
; CHECK: %next is in [1, 10]
; RUN: llathe opt -passes=print<lazy-value-info> %s
; CHECK: here %x is in [0, 9]
; SNAPSHOT: analyses.expected
; RUN: llathe opt -passes=print<regions> %s
; CHECK: [1] %entry => %join (2 blocks)
; SNAPSHOT: analyses.expected
; RUN: llathe opt -passes=aa-eval<pairs> %s
; CHECK: 1 no alias (100%)
; RUN: llathe opt -passes=aa-eval<pairs> %s
; CHECK: untouched: call void @other() | store i8 %next, ptr %slot
; SNAPSHOT: analyses.expected

; `lint` has nothing to say about it.
; RUN: llathe opt -passes=lint --disable-output %s
; CHECK-NOT: {{.}}

declare void @other()

define i8 @f(i8 %x, ptr %p) {
entry:
  %slot = alloca i8
  %small = icmp ult i8 %x, 10
  br i1 %small, label %then, label %join
then:
  %next = add i8 %x, 1
  store i8 %next, ptr %slot
  store i8 %next, ptr %p
  call void @other()
  br label %join
join:
  ret i8 %x
}
