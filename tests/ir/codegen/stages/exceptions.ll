; An `invoke` becomes a call in a block of its own, which ends in a `switch` on `try`. The default is where the call
; returns to, and each case is a handler.
; RUN: llathe compile -O0 %s -o out.wasm -print-stages=exceptions
; CHECK: *** After exceptions: @f ***
; CHECK: call ptr @llvm.stacksave
; CHECK: call void @work()
; CHECK-NEXT: = target i32 try()
; CHECK-NEXT: switch i32
; The cleanup is an ordinary block, which throws the exception again.
; CHECK: pad:
; CHECK-NEXT: call void @clean_up(){{$}}
; CHECK-NEXT: target void rethrow 0()
; Frames that are unwound do not put the stack pointer back, so the handler does.
; CHECK: call void @llvm.stackrestore
; CHECK-NEXT: br label %pad
; Selection makes the `switch` the block's exit.
; RUN: llathe compile -O0 %s -o out.wasm -print-stages=select,flow --exceptions=standard
; CHECK: call @work
; CHECK-NEXT: try b2, catch_all_ref: b4
; CHECK: *** After flow: @f ***
; CHECK: try_table (catch_all_ref 0)
; CHECK-NEXT: call @work
; CHECK-NEXT: end
; CHECK: throw_ref

declare void @work()
declare void @clean_up()

define void @f() personality ptr null {
entry:
  invoke void @work() to label %done unwind label %pad
pad:
  %cleanup = cleanuppad within none []
  call void @clean_up() ["funclet"(token %cleanup)]
  cleanupret from %cleanup unwind to caller
done:
  ret void
}
