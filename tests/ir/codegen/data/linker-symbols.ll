; A finished module has the symbols that a linker would define.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm [e.heap() - e.__heap_base.value, e.size()]
; OUT: 0,8

@__heap_base = external global i8
@__start_list = external global i32
@__stop_list = external global i32
@a = internal global i32 1, section "list"
@b = internal global i32 2, section "list"

define ptr @heap() {
  ret ptr @__heap_base
}

define i32 @size() {
  ret i32 sub (i32 ptrtoint (ptr @__stop_list to i32), i32 ptrtoint (ptr @__start_list to i32))
}
