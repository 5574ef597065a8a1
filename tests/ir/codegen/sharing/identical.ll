; Functions of different types have the same code, and then so have their callers. Addresses that matter stay apart.
; RUN: llathe compile -O0 %s -o out.wasm --export=f --export=same
; RUN: wat out.wasm
; COUNT-1: i32.const 1234
; COUNT-1: i32.const 99
; RUN: call out.wasm [e.f(1), e.same()]
; OUT: 244530,1

; RUN: llathe compile -O0 %s -o out.wasm --export=f --export=same
; EDIT: unnamed_addr => local_unnamed_addr
; RUN: call out.wasm [e.f(1), e.same()]
; OUT: 244530,0

; In an object, the calls reach this very copy, whichever definition the linker takes for the name.
; RUN: llathe compile -O0 -c %s -o own.o
; EDIT: define internal => define linkonce_odr
; RUN: llathe compile -O0 -c other.ll -o other.o
; RUN: wasm-ld --no-entry --export=f other.o own.o -o out.wasm
; RUN: call out.wasm e.f(1)
; OUT: 244530

; A definition that may be replaced is called by its name.
; RUN: llathe compile -O0 -c %s -o own.o
; EDIT: define internal i32 @number => define weak i32 @number
; RUN: wasm-ld --no-entry --export=f other.o own.o -o out.wasm
; RUN: call out.wasm e.f(1)
; OUT: 122265

; So is one that the linker may wrap, and no other call comes to reach the wrapper.
; RUN: llathe compile -O0 -c %s -o own.o
; EDIT: define internal i32 @number => define i32 @number
; RUN: llathe compile -O0 -c wrapper.ll -o wrapper.o
; RUN: wasm-ld --no-entry --export=f --wrap=number wrapper.o own.o -o out.wasm
; RUN: call out.wasm e.f(1)
; OUT: 122265

define internal i32 @number(i32 %x) unnamed_addr {
  %r = add nsw i32 %x, 1234
  ret i32 %r
}

define internal ptr @pointer(ptr %p) unnamed_addr {
  %r = getelementptr i8, ptr %p, i32 1234
  ret ptr %r
}

define internal i32 @first(i32 %x) {
  %sum = call i32 @number(i32 %x)
  %r = mul i32 %sum, 99
  ret i32 %r
}

define internal i32 @second(ptr %p) {
  %end = call ptr @pointer(ptr %p)
  %sum = ptrtoint ptr %end to i32
  %r = mul i32 %sum, 99
  ret i32 %r
}

define i32 @f(i32 %x) {
  %p = inttoptr i32 %x to ptr
  %a = call i32 @first(i32 %x)
  %b = call i32 @second(ptr %p)
  %r = add i32 %a, %b
  ret i32 %r
}

define i1 @same() {
  %r = icmp eq ptr @number, @pointer
  ret i1 %r
}

; FILE: wrapper.ll
define i32 @__wrap_number(i32 %x) {
  ret i32 0
}

; FILE: other.ll
define weak i32 @number(i32 %x) {
  ret i32 0
}
