; A throw that is inlined still reaches its handler.
; RUN: llathe opt -passes=inline %s
; CHECK: invoke void @llvm.wasm.throw
; RUN: llathe compile -passes=inline -mattr=+exception-handling %s -o out.wasm
; CHECK-NOT: {{.}}
; RUN: call out.wasm e.f(5)
; OUT: 5

declare void @llvm.wasm.throw(i32, ptr)

define internal void @thrower() {
  call void @llvm.wasm.throw(i32 0, ptr null)
  unreachable
}

define i32 @f(i32 %x) personality ptr null {
entry:
  invoke void @thrower() to label %returned unwind label %dispatch
dispatch:
  %r = phi i32 [%x, %entry]
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %catch = catchpad within %switch [ptr null]
  catchret from %catch to label %caught
caught:
  ret i32 %r
returned:
  ret i32 0
}
