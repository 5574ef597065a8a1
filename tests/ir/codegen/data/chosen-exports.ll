; Only what the chosen exports reach is kept, so the module imports nothing.
; RUN: llathe compile -O0 --export=wanted --export=counter --stack-size=4096 %s -o out.wasm
; RUN: call out.wasm Object.keys(e).sort()
; OUT: __heap_base,counter,memory,wanted
; RUN: call out.wasm [e.counter.value, e.__heap_base.value, new Int32Array(e.memory.buffer)[e.counter.value / 4]]
; OUT: 4096,4112,41
; RUN: wat out.wasm
; CHECK: (func $wanted

@counter = global i32 41
declare void @missing()

define void @unwanted() {
  call void @missing()
  ret void
}

define i32 @wanted() {
  ret i32 1
}
