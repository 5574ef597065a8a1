; An object lists its data so that none is lost to padding, and a constant of zeros takes no room in the file.
; RUN: llathe compile -O0 -c %s -o out.o
; RUN: wasm-ld --no-entry --export-all out.o -o out.wasm
; RUN: call out.wasm [e.second.value - e.first.value, e.byte.value - e.first.value, e.zeros.value > e.changing.value]
; OUT: 8,16,true

@first = constant i64 1, align 8
@byte = constant i8 2
@zeros = constant [1000 x i8] zeroinitializer
@second = constant i64 3, align 8
@changing = global i8 4
