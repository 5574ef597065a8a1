; An intrinsic that nothing is known of may unwind, and cannot be invoked. So its caller stays behind an `invoke`.
; RUN: llathe opt -passes=inline %s
; CHECK: invoke void @fail()

; One that cannot unwind is no obstacle.
; RERUN: void @llvm.custom.raise() cold => void @llvm.custom.raise() nounwind
; COUNT-0: invoke

declare void @llvm.custom.raise() cold
declare i32 @personality(...)

define void @fail() {
  call void @llvm.custom.raise()
  ret void
}

define i32 @f() personality ptr @personality {
  invoke void @fail() to label %done unwind label %caught
done:
  ret i32 0
caught:
  %exception = landingpad { ptr, i32 } catch ptr null
  ret i32 1
}
