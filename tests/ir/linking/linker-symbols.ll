; A finished module has the symbols that `wasm-ld` defines, and can export them.
; RUN: llathe compile --stack-size 64K --export all --export __data_end --export __stack_pointer %s -o out.wasm
; RUN: call out.wasm [...[0, 1, 2, 3].map(e.all), e.__data_end.value, e.__stack_pointer.value]
; OUT: 65536,0,1,0,65552,65536
target triple = "wasm32-unknown-unknown"

@__wasm_first_page_end = external global i8
@__memory_base = external global i8
@__table_base = external global i8
@__tls_base = external global i8
@list = constant [4 x ptr] [ptr @__wasm_first_page_end, ptr @__memory_base, ptr @__table_base, ptr @__tls_base]

define ptr @all(i32 %index) {
  %place = getelementptr ptr, ptr @list, i32 %index
  %address = load ptr, ptr %place
  ret ptr %address
}
