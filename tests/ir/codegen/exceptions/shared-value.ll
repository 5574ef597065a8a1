; What both ways out of a call need is computed before it.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm [e.f(0, 2), e.f(1, 2)]
; OUT: 2000008,2000006

declare void @llvm.wasm.throw(i32, ptr)
declare ptr @llvm.wasm.get.exception(token)

define internal i32 @fail.if(i1 %fails, i32 %x) {
  br i1 %fails, label %throw, label %return
throw:
  %payload = inttoptr i32 %x to ptr
  call void @llvm.wasm.throw(i32 0, ptr %payload)
  unreachable
return:
  ret i32 %x
}

define i32 @f(i1 %fails, i32 %x) "target-features"="+exception-handling" personality ptr null {
entry:
  %shared = mul i32 %x, 1000003
  %result = invoke i32 @fail.if(i1 %fails, i32 %x) to label %returned unwind label %cleanup
returned:
  %sum = add i32 %result, %shared
  ret i32 %sum
cleanup:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %catch = catchpad within %switch [ptr null]
  catchret from %catch to label %caught
caught:
  ret i32 %shared
}
