; Initializers have the layout of their types.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm new Uint8Array(e.memory.buffer, e.f(), 28)
; OUT: 255,0,0,0,2,1,0,0,133,0,0,0,254,255,255,0,3,0,0,0,0,60,0,0,5,0,0,0

%record = type { i8, i32, <8 x i1>, [2 x i24], half, ptr }
@record = global %record { i8 -1, i32 258, <8 x i1> <i1 1, i1 0, i1 1, i1 0, i1 0, i1 0, i1 0, i1 1>,
                           [2 x i24] [i24 -2, i24 3], half 1.0, ptr inttoptr (i32 5 to ptr) }

define ptr @f() {
  ret ptr @record
}
