; A `long double` is read, computed with and printed in all its 113 bits.
; RUN: llathe run %s
; OUT: 0.100000000000000000000000000000 1.414213562373095048801688724210 0x1.9ap-4
; RUN: llathe run --interpret %s
; OUT: 0.100000000000000000000000000000 1.414213562373095048801688724210 0x1.9ap-4
@tenth = constant [4 x i8] c"0.1\00"
@format = constant [21 x i8] c"%.30Lf %.30Lf %.2La\0A\00"

define i32 @main() {
  %tenth = call fp128 @strtold(ptr @tenth, ptr null)
  %root = call fp128 @sqrtl(fp128 0xL00000000000000004000000000000000)
  call i32 (ptr, ...) @printf(ptr @format, fp128 %tenth, fp128 %root, fp128 %tenth)
  ret i32 0
}

declare fp128 @strtold(ptr, ptr)
declare fp128 @sqrtl(fp128)
declare i32 @printf(ptr, ...)
