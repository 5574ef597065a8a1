; Under `eh-asynch` a fault unwinds, even from a `nounwind` function.
; RUN: llathe opt -passes=function(simplifycfg),prune-eh %s
; CHECK: invoke void @g()
target triple = "x86_64-pc-windows-msvc"

define void @f() personality ptr @__CxxFrameHandler3 {
  invoke void @g() to label %done unwind label %cleanup
cleanup:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
done:
  ret void
}

declare void @g() nounwind
declare i32 @__CxxFrameHandler3(...)

!llvm.module.flags = !{!0}
!0 = !{i32 2, !"eh-asynch", i32 1}
