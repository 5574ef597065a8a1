; A number that travels as a pointer through indirect, weak and `musttail` calls, and between objects.
; RUN: llathe compile -O0 %s other.ll -o out.wasm
; RUN: call out.wasm [e.indirect, e.weak, e.tail, e.pair, e.across].map((f) => f(0x3ff0000000000000n).toString(16))
; OUT: 3ff0000000000000,3ff0000000000000,3ff0000000000000,3ff0000000000000,3ff0000000000000
; The host still passes an `i32`, and nothing of an earlier call sticks to it.
; RUN: call out.wasm [e.indirect(1n << 32n), e.unbox(0), e.unbox(5)]
; OUT: 4294967296,0,5
; RUN: llathe compile -c %s -o main.o
; RUN: llathe compile -c other.ll -o other.o
; RUN: wasm-ld --no-entry --export=across main.o other.o -o out.wasm
; RUN: call out.wasm e.across(0x123456789abn).toString(16)
; OUT: 123456789ab
target triple = "x86_64-unknown-linux-gnu"

@callback = global ptr @unbox
@swapper = global ptr @swap

declare ptr @same(ptr)

define i64 @unbox(ptr %boxed) {
  %n = ptrtoint ptr %boxed to i64
  ret i64 %n
}

define i64 @indirect(i64 %n) {
  %boxed = inttoptr i64 %n to ptr
  %callee = load volatile ptr, ptr @callback
  %back = call i64 %callee(ptr %boxed)
  ret i64 %back
}

define weak ptr @replaceable(ptr %boxed) {
  ret ptr %boxed
}

define i64 @weak(i64 %n) {
  %boxed = inttoptr i64 %n to ptr
  %same = call ptr @replaceable(ptr %boxed)
  %back = ptrtoint ptr %same to i64
  ret i64 %back
}

define internal ptr @hands_on(ptr %boxed) {
  %same = musttail call ptr @replaceable(ptr %boxed)
  ret ptr %same
}

define i64 @tail(i64 %n) {
  %boxed = inttoptr i64 %n to ptr
  %same = call ptr @hands_on(ptr %boxed)
  %back = ptrtoint ptr %same to i64
  ret i64 %back
}

define internal { i32, ptr } @swap([2 x ptr] %both) {
  %second = extractvalue [2 x ptr] %both, 1
  %result = insertvalue { i32, ptr } zeroinitializer, ptr %second, 1
  ret { i32, ptr } %result
}

define i64 @pair(i64 %n) {
  %boxed = inttoptr i64 %n to ptr
  %both = insertvalue [2 x ptr] zeroinitializer, ptr %boxed, 1
  %callee = load volatile ptr, ptr @swapper
  %result = call { i32, ptr } %callee([2 x ptr] %both)
  %same = extractvalue { i32, ptr } %result, 1
  %back = ptrtoint ptr %same to i64
  ret i64 %back
}

define i64 @across(i64 %n) {
  %boxed = inttoptr i64 %n to ptr
  %same = call ptr @same(ptr %boxed)
  %back = ptrtoint ptr %same to i64
  ret i64 %back
}
; FILE: other.ll
target triple = "x86_64-unknown-linux-gnu"

define ptr @same(ptr %boxed) {
  ret ptr %boxed
}
