; A pointer argument may be an array or a struct, and what has changed there is printed in the same form.
; RUN: llathe run %s --invoke double -- 'i32[1, -2, 0x10, 5 x 9]' 3
; OUT: arg1 = i32[2, -4, 32, 5 x 9]
; RUN: llathe run --interpret %s --invoke double -- 'i32[1, -2, 0x10, 5 x 9]' 3
; OUT: arg1 = i32[2, -4, 32, 5 x 9]
; RUN: llathe run %s --invoke link -- '{i8 1, double 0x1.8p1, ptr {i16[7, 8], c"a\00"}}'
; OUT: arg1.1+2
; OUT: arg1 = {i8 1, double -3.0, ptr arg1}
; OUT: arg1.1 = {i16[7, 9], c"a\00"}
; RUN: llathe run --interpret %s --invoke link -- '{i8 1, double 0x1.8p1, ptr {i16[7, 8], c"a\00"}}'
; OUT: arg1.1+2
; OUT: arg1 = {i8 1, double -3.0, ptr arg1}
; OUT: arg1.1 = {i16[7, 9], c"a\00"}

; Text stays text, also if it has brackets, and is not printed again.
; RUN: llathe run %s --invoke first -- '{"a": [1]}'
; OUT: 123
; RUN: llathe run %s --invoke first -- 'double trouble'
; OUT: 100

; Definitions name memory, fill variables and stand in for functions.
; RUN: llathe run %s --invoke poll --define 'pair = i32[1, 2]' --define '@limit = i32 30' --define '@next = 400, 5000' -- pair+4
; OUT: @next(pair+4, 2)
; OUT: @next(null, 400)
; OUT: 5030
; OUT: @limit = i32 400
; RUN: llathe run --interpret %s --invoke poll --define '@limit = i32 30' --define '@next = 7' -- 'ptr @limit'
; OUT: @next(@limit, 30)
; OUT: @next(null, 7)
; OUT: 37
; OUT: @limit = i32 7

; Values are read as they are printed.
; RUN: llathe run %s --invoke same -- '[[true, false], -inf, nan(0x1)]'
; OUT: 1 0 -inf NaN
; RUN: llathe run --interpret %s --invoke same -- '1 poison 0x3FF8000000000000 undef'
; OUT: 1 poison 1.5 undef
; RUN: llathe run --interpret %s --invoke high -- '0b101?????'
; OUT: 5
; RUN: llathe run %s --invoke @0
; OUT: 77

; RUN: llathe run --interpret %s --invoke double -- 'i32[1]' 2
; EXIT: 134
; CHECK: a 4-byte read at offset 4 of @arg1, which has 4 bytes
; RUN: llathe run %s --invoke double -- 'i32[1, 2.5]' 2
; EXIT: 2
; CHECK: in argument 1: expected a value of the type `i32` at `2.5]`
; RUN: llathe run %s --invoke double -- 'i32[0 x 99999999999]' 2
; EXIT: 2
; CHECK: more than 16 MiB
; RUN: llathe run %s --invoke double -- 'ptr[arg2]' 2
; EXIT: 2
; CHECK: a pointer leads to `arg2`, which is no memory
; RUN: llathe run %s --invoke @0 --define '@other = i32 1'
; EXIT: 2
; CHECK: in the definition of `@other`: the module has no such variable or function

@limit = external global i32
declare i32 @next(ptr, i32) memory(none)

define void @double(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %after, %loop ]
  %at = getelementptr i32, ptr %p, i32 %i
  %old = load i32, ptr %at
  %new = shl i32 %old, 1
  store i32 %new, ptr %at
  %after = add i32 %i, 1
  %more = icmp ult i32 %after, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define ptr @link(ptr %p) {
  %real = getelementptr { i8, double, ptr }, ptr %p, i32 0, i32 1
  %x = load double, ptr %real
  %y = fneg double %x
  store double %y, ptr %real
  %field = getelementptr { i8, double, ptr }, ptr %p, i32 0, i32 2
  %inner = load ptr, ptr %field
  store ptr %p, ptr %field
  %second = getelementptr i16, ptr %inner, i32 1
  store i16 9, ptr %second
  ret ptr %second
}

define i8 @first(ptr %p) {
  %byte = load i8, ptr %p
  store i8 0, ptr %p
  ret i8 %byte
}

define i32 @poll(ptr %p) {
  %start = load i32, ptr %p
  %a = call i32 @next(ptr %p, i32 %start)
  %b = call i32 @next(ptr null, i32 %a)
  %limit = load i32, ptr @limit
  store i32 %a, ptr @limit
  %sum = add i32 %b, %limit
  ret i32 %sum
}

define { <2 x i1>, double, float } @same({ <2 x i1>, double, float } %all) {
  ret { <2 x i1>, double, float } %all
}

define i8 @high(i8 %x) {
  %bits = lshr i8 %x, 5
  ret i8 %bits
}

define internal i32 @0() {
  ret i32 77
}
