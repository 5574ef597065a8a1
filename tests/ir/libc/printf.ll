; The conversions of `printf`.
; RUN: llathe run %s
; OUT:   -42|7   |+005|-0003|1
; OUT: 0xff 10 -9000000000 A% 1  |
; OUT: 2.67 1.234500e+03 1e-05 100 INF
; OUT: 0x1.8p+1 2 1. 3
; OUT: %.|   %
; CHECK-NOT: {{error|warning}}
; RUN: llathe run --interpret %s
; OUT:   -42|7   |+005|-0003|1
; OUT: 0xff 10 -9000000000 A% 1  |
; OUT: 2.67 1.234500e+03 1e-05 100 INF
; OUT: 0x1.8p+1 2 1. 3
; OUT: %.|   %
; CHECK-NOT: {{error|warning}}
@integers = constant [26 x i8] c"%5d|%-4d|%+.3d|%05d|%hhu\0A\00"
@bases = constant [23 x i8] c"%#x %o %lld %c%% %*d|\0A\00"
@decimals = constant [18 x i8] c"%.2f %e %g %g %G\0A\00"
@others = constant [19 x i8] c"%a %.0f %#.0f %Lg\0A\00"
@strings = constant [12 x i8] c"%.2s|%4.1s\0A\00"

declare i32 @printf(ptr, ...)

define i32 @main() {
  call i32 (ptr, ...) @printf(ptr @integers, i32 -42, i32 7, i32 5, i32 -3, i32 257)
  call i32 (ptr, ...) @printf(ptr @bases, i32 255, i32 8, i64 -9000000000, i32 65, i32 -3, i32 1)
  call i32 (ptr, ...) @printf(ptr @decimals, double 2.675, double 1234.5, double 1.0e-5, double 100.0, double 0x7FF0000000000000)
  call i32 (ptr, ...) @printf(ptr @others, double 3.0, double 2.5, double 1.0, fp128 0xL00000000000000004000800000000000)
  call i32 (ptr, ...) @printf(ptr @strings, ptr @strings, ptr @strings)
  ret i32 0
}
