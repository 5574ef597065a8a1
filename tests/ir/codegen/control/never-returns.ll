; A function that never returns validates.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call-with out.wasm { tick() {} } => e.stop()
; EXIT: 1
; CHECK: RuntimeError

declare void @tick()

define i32 @forever() {
  br label %loop
loop:
  call void @tick()
  br label %loop
}

define i32 @idle() {
  br label %loop
loop:
  br label %loop
}

define i32 @stop() {
  call void @llvm.trap()
  unreachable
}
