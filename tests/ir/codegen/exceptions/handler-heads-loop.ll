; A handler can head a loop, and be entered from it.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm [e.f(0, 4), e.f(1, 4)]
; OUT: -1,10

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
  invoke i32 @fail.if(i1 %fails, i32 %x) to label %done unwind label %dispatch
dispatch:
  %total = phi i32 [0, %entry], [%sum, %again]
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %catch = catchpad within %switch [ptr null]
  %payload = call ptr @llvm.wasm.get.exception(token %catch)
  catchret from %catch to label %again
again:
  %number = ptrtoint ptr %payload to i32
  %sum = add i32 %total, %number
  %less = sub i32 %number, 1
  %goes.on = icmp ne i32 %less, 0
  invoke i32 @fail.if(i1 %goes.on, i32 %less) to label %done unwind label %dispatch
done:
  %r = phi i32 [-1, %entry], [%sum, %again]
  ret i32 %r
}
