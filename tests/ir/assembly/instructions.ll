; Straight-line inline assembly on operands, immediates, memory and globals.
; RUN: llathe compile -O0 -mattr=+simd128 %s -o out.wasm
; RUN: call out.wasm [e.add(1), e.both(7, 2), e.narrow(0x1ff), e.scale(2), e.second(), e.lanes(5), e.count(), e.count()].join()
; OUT: 6,31,0,3,22,8,1,2
; RUN: call out.wasm [e.set_stack(4096), e.stack()].join()
; OUT: ,4096
; RUN: llathe compile -c -mattr=+simd128 %s -o out.o
; RUN: wasm-ld --no-entry --export-dynamic out.o -o out.wasm
; RUN: call out.wasm [e.add(1), e.both(7, 2), e.narrow(0x1ff), e.scale(2), e.second(), e.lanes(5), e.count(), e.count()].join()
; OUT: 6,31,0,3,22,8,1,2
; RUN: call out.wasm [e.set_stack(4096), e.stack()].join()
; OUT: ,4096

; A finished module keeps what only assembly names.
; RUN: llathe compile -mattr=+simd128 %s -o out.wasm
; RUN: call out.wasm e.second()
; OUT: 22
; RUN: llathe compile -mattr=+simd128 %s -o out.wasm
; EDIT: i32.const pair+2 => global.get __memory_base; i32.const pair@MBREL+2; i32.add
; RUN: call out.wasm e.second()
; OUT: 22

; RUN: llathe compile %s -o out.wasm
; EXIT: 1
; CHECK: `i32x4.splat` in inline assembly needs the target feature +simd128
; RUN: llathe compile -mattr=+simd128 %s -o out.wasm
; EDIT: f64.mul => i64.mul
; EXIT: 1
; CHECK: `i64.mul` in inline assembly does not fit the types of its operands
; RUN: llathe compile -mattr=+simd128 %s -o out.wasm
; EDIT: f64.mul => nop
; EXIT: 1
; CHECK: leaves values on the stack
; RUN: llathe compile -mattr=+simd128 %s -o out.wasm
; EDIT: f64.mul => br 0
; EXIT: 1
; CHECK: `br` in inline assembly cannot be compiled
; RUN: llathe compile -mattr=+simd128 %s -o out.wasm
; EDIT: counter: => helper:
; EXIT: 1
; CHECK: `helper:` in `module asm` cannot be compiled
module asm ".globaltype counter, i32"
module asm "counter:"

@pair = global [2 x i32] [i32 11, i32 22]

define i32 @add(i32 %x) {
  %sum = call i32 asm "local.get $0\0Ai32.const $1 # the step\0Ai32.add\0Alocal.set $0", "=r,i,0"(i32 5, i32 %x)
  ret i32 %sum
}

define i32 @both(i32 %a, i32 %b) {
  %both = call { i32, i32 } asm "local.get $2; local.get $3; i32.div_u; local.set $0; local.get $2; local.get $3; i32.rem_u; local.set $1", "=&r,=r,r,r"(i32 %a, i32 %b)
  %quotient = extractvalue { i32, i32 } %both, 0
  %rest = extractvalue { i32, i32 } %both, 1
  %tens = mul i32 %quotient, 10
  %digits = add i32 %tens, %rest
  ret i32 %digits
}

define i32 @narrow(i8 %x) {
  %next = call i8 asm "local.get $1; i32.const 1; i32.add; local.set $0", "=r,r"(i8 %x)
  %wide = zext i8 %next to i32
  ret i32 %wide
}

define double @scale(double %x) {
  %scaled = call double asm "local.get $1; f64.const 1.5; f64.mul; local.set $0", "=r,r"(double %x)
  ret double %scaled
}

define i32 @second() {
  %word = call i32 asm sideeffect "i32.const pair+2; i32.load 2; local.set $0", "=r,~{memory}"()
  ret i32 %word
}

define i32 @lanes(i32 %x) {
  %lane = call i32 asm "local.get $1; i32x4.splat; v128.const 1, 2, 3, 4; i32x4.add; i32x4.extract_lane 2; local.set $0", "=r,r"(i32 %x)
  ret i32 %lane
}

define i32 @count() {
  %count = call i32 asm sideeffect "global.get counter; i32.const 1; i32.add; local.tee $0; global.set counter", "=r"()
  ret i32 %count
}

define ptr @stack() {
  %top = call ptr asm sideeffect ".globaltype __stack_pointer, i32\0Aglobal.get __stack_pointer\0Alocal.set $0", "=r"()
  ret ptr %top
}

define void @set_stack(ptr %top) {
  call void asm sideeffect "local.get $0\0Aglobal.set __stack_pointer", "r"(ptr %top)
  ret void
}
