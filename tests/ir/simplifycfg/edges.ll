; Rules that thread edges, merge cases and share code.
; RUN: llathe opt -passes=simplifycfg %s

declare void @use(i32)
declare void @other()

; Each edge into %test decides its branch.
; CHECK-LABEL: @flag(
; COUNT-1: {{br }}
; COUNT-1: @use(i32 10)
; COUNT-1: ret i32 %x
define i32 @flag(i1 %c, i32 %x) {
  br i1 %c, label %a, label %b
a:
  call void @other()
  br label %test
b:
  call void @use(i32 0)
  br label %test
test:
  %flag = phi i32 [1, %a], [0, %b]
  %carried = phi i32 [10, %a], [%x, %b]
  %set = icmp ne i32 %flag, 0
  br i1 %set, label %yes, label %no
yes:
  call void @use(i32 %carried)
  ret i32 1
no:
  ret i32 %carried
}

; The empty block stays, as its edge carries another value than the direct one.
; CHECK-LABEL: @empty_block(
; CHECK: [ 2, %empty ]
define i32 @empty_block(i32 %x) {
entry:
  switch i32 %x, label %end [i32 1, label %empty i32 5, label %far]
empty:
  br label %end
far:
  call void @other()
  br label %end
end:
  %r = phi i32 [1, %entry], [2, %empty], [3, %far]
  ret i32 %r
}

; CHECK-LABEL: @run_of_cases(
; CHECK: add i32 %x, 1
; CHECK-NEXT: icmp ule i32 %{{.*}}, 2
define i32 @run_of_cases(i32 %x) {
  switch i32 %x, label %no [i32 -1, label %yes i32 0, label %yes i32 1, label %yes]
yes:
  call void @other()
  ret i32 1
no:
  ret i32 0
}

; CHECK-LABEL: @common_code(
; COUNT-1: store
; COUNT-1: @use
; COUNT-1: phi
define i32 @common_code(i1 %c, i32 %x, ptr %p) {
  br i1 %c, label %a, label %b
a:
  store i32 %x, ptr %p
  call void @other()
  call void @use(i32 1)
  br label %end
b:
  store i32 %x, ptr %p
  call void @use(i32 2)
  br label %end
end:
  ret i32 0
}
