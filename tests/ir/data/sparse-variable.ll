; Only the bytes that are not zero are held, in a finished module and on the way to an object.
; RUN: llathe compile %s -o out.wasm
; RUN: call out.wasm [e.at(0), e.at(5), e.at(1000000004), e.follow()]
; OUT: 1,0,2,1
; RUN: llathe compile -c small.ll -o out.o
; RUN: wasm-ld --no-entry --export=follow out.o -o out.wasm
; RUN: call out.wasm e.follow()
; OUT: 9
target triple = "wasm32-unknown-unknown"

@g = global { i32, [1000000000 x i8], i32, ptr } { i32 1, [1000000000 x i8] zeroinitializer, i32 2, ptr @g }

define i32 @at(i32 %index) {
  %place = getelementptr i8, ptr @g, i32 %index
  %value = load volatile i32, ptr %place, align 1
  ret i32 %value
}

define i32 @follow() {
  %pointer = load volatile ptr, ptr getelementptr (i8, ptr @g, i32 1000000008)
  %value = load volatile i32, ptr %pointer
  ret i32 %value
}
; FILE: small.ll
@g = global { i32, [1000 x i8], ptr, [1000 x i8] } { i32 9, [1000 x i8] zeroinitializer, ptr @g, [1000 x i8] zeroinitializer }

define i32 @follow() {
  %pointer = load ptr, ptr getelementptr (i8, ptr @g, i32 1004)
  %value = load i32, ptr %pointer
  ret i32 %value
}
