; Constructors run by priority, and destructors in reverse.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call-with out.wasm { ...(globalThis.calls = [], {}), \
; RUN:   one: () => calls.push("one"), two: () => calls.push("two"), three: (x) => calls.push(`three(${x})`) } => \
; RUN:   calls.push("then"), e.__wasm_call_dtors(), calls
; OUT: one,two,three(0),then,three(0),two,one

@llvm.global_ctors = appending global [3 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 200, ptr @two, ptr null },
  { i32, ptr, ptr } { i32 100, ptr @one, ptr null },
  { i32, ptr, ptr } { i32 200, ptr @three, ptr null }]
@llvm.global_dtors = appending global [3 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 200, ptr @two, ptr null },
  { i32, ptr, ptr } { i32 100, ptr @one, ptr null },
  { i32, ptr, ptr } { i32 200, ptr @three, ptr null }]

declare void @one()
declare void @two()
declare i32 @three(i32)
