; The pads of other personalities are refused.
; RUN: llathe compile -O0 %s -o out.wasm
; EXIT: 1
; CHECK: only one handler
; RUN: llathe compile -O0 flags.ll -o out.wasm
; EXIT: 1
; CHECK: constant pointer

declare void @work()

define void @f() "target-features"="+exception-handling" personality ptr null {
  invoke void @work() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %first, label %second] unwind to caller
first:
  %a = catchpad within %switch [ptr null]
  catchret from %a to label %done
second:
  %b = catchpad within %switch [ptr null]
  catchret from %b to label %done
done:
  ret void
}

; FILE: flags.ll
declare void @work()

define void @f() "target-features"="+exception-handling" personality ptr null {
  invoke void @work() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %first, label %second] unwind to caller
first:
  %a = catchpad within %switch [ptr null, i32 64]
  catchret from %a to label %done
second:
  %b = catchpad within %switch [ptr null]
  catchret from %b to label %done
done:
  ret void
}
