; Exceptions from an inlined body reach the handler of the invoke.
; RUN: llathe opt -passes=inline %s
; CHECK-LABEL: @f(
; COUNT-2: invoke void @throws
; COUNT-2: catch ptr null
; COUNT-0: resume

declare void @throws()
declare i32 @personality(...)

define i32 @g() personality ptr @personality {
  call void @throws()
  invoke void @throws() to label %done unwind label %inner
done:
  ret i32 1
inner:
  %e = landingpad {ptr, i32} cleanup
  resume {ptr, i32} %e
}

define i32 @f() personality ptr @personality {
entry:
  %r = invoke i32 @g() to label %ok unwind label %outer
ok:
  ret i32 %r
outer:
  %code = phi i32 [9, %entry]
  %e = landingpad {ptr, i32} catch ptr null
  ret i32 %code
}
