; `u0x` and `s0x` can stand wherever a decimal number can.
; RUN: llathe opt %s
; CHECK: @a = addrspace(3) global [2 x i8] c"\FE\FF", align 16
; CHECK: declare void @f(i32 range(i32 -2, 255), ptr dereferenceable(32), target("t", <4 x i8>, 10))
@a = addrspace(u0x3) global [u0x2 x i8] [i8 u0xFE, i8 s0x3], align u0x10
declare void @f(i32 range(i32 s0x2, u0xff), ptr dereferenceable(u0x20), target("t", <u0x4 x i8>, u0xA))
