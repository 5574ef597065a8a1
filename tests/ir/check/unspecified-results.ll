; A class of characters is any value but zero, and an order any value of its sign. Each file below has a new version
; of one function.
declare i32 @isdigit(i32)
declare i32 @isalpha(i32)
declare i32 @strcmp(ptr, ptr)

define i32 @digit(i32 noundef %c) {
  %r = call i32 @isdigit(i32 %c)
  ret i32 %r
}

define i32 @tested(i32 noundef %c) {
  %k = call i32 @isdigit(i32 %c)
  %t = icmp ne i32 %k, 0
  %r = zext i1 %t to i32
  ret i32 %r
}

define i32 @letter(i32 noundef %c) {
  %r = call i32 @isalpha(i32 %c)
  ret i32 %r
}

define i32 @after(ptr %p, ptr %q) {
  %o = call i32 @strcmp(ptr %p, ptr %q)
  %t = icmp sgt i32 %o, 0
  %r = zext i1 %t to i32
  ret i32 %r
}

define i32 @order(ptr %p, ptr %q) {
  %o = call i32 @strcmp(ptr %p, ptr %q)
  ret i32 %o
}

; RUN: llathe check %s --against digit-one.ll
; CHECK: Ran 1 of
; FILE: digit-one.ll
define i32 @digit(i32 noundef %c) {
  %d = sub i32 %c, 48
  %t = icmp ult i32 %d, 10
  %r = zext i1 %t to i32
  ret i32 %r
}

; RUN: llathe check %s --against digit-minus-one.ll
; CHECK: Ran 1 of
; FILE: digit-minus-one.ll
define i32 @digit(i32 noundef %c) {
  %d = sub i32 %c, 48
  %t = icmp ult i32 %d, 10
  %r = sext i1 %t to i32
  ret i32 %r
}

; RUN: llathe check %s --against digit-never.ll
; EXIT: 3
; CHECK: the meaning of @digit has changed
; FILE: digit-never.ll
define i32 @digit(i32 noundef %c) {
  ret i32 0
}

; RUN: llathe check %s --against digit-too-few.ll
; EXIT: 3
; CHECK: the meaning of @digit has changed
; FILE: digit-too-few.ll
define i32 @digit(i32 noundef %c) {
  %d = sub i32 %c, 48
  %t = icmp ult i32 %d, 9
  %r = zext i1 %t to i32
  ret i32 %r
}

; RUN: llathe check %s --against tested-one.ll
; CHECK: Ran 1 of
; FILE: tested-one.ll
define i32 @tested(i32 noundef %c) {
  %d = sub i32 %c, 48
  %t = icmp ult i32 %d, 10
  %r = zext i1 %t to i32
  ret i32 %r
}

; RUN: llathe check %s --against tested-minus-one.ll
; EXIT: 3
; CHECK: the meaning of @tested has changed
; FILE: tested-minus-one.ll
define i32 @tested(i32 noundef %c) {
  %d = sub i32 %c, 48
  %t = icmp ult i32 %d, 10
  %r = sext i1 %t to i32
  ret i32 %r
}

; RUN: llathe check %s --against tested-too-few.ll
; EXIT: 3
; CHECK: the meaning of @tested has changed
; FILE: tested-too-few.ll
define i32 @tested(i32 noundef %c) {
  %d = sub i32 %c, 48
  %t = icmp ult i32 %d, 9
  %r = zext i1 %t to i32
  ret i32 %r
}

; RUN: llathe check %s --against letter-never.ll
; EXIT: 3
; CHECK: the meaning of @letter has changed
; FILE: letter-never.ll
define i32 @letter(i32 noundef %c) {
  ret i32 0
}

; RUN: llathe check %s --against after-same.ll
; CHECK: Ran 1 of
; FILE: after-same.ll
define i32 @after(ptr %p, ptr %q) {
  %o = call i32 @strcmp(ptr %p, ptr %q)
  %t = icmp sge i32 %o, 1
  %r = zext i1 %t to i32
  ret i32 %r
}
declare i32 @strcmp(ptr, ptr)

; RUN: llathe check %s --against after-never.ll
; EXIT: 3
; CHECK: the meaning of @after has changed
; FILE: after-never.ll
define i32 @after(ptr %p, ptr %q) {
  ret i32 0
}

; RUN: llathe check %s --against order-clamped.ll
; EXIT: 3
; CHECK: the meaning of @order has changed
; FILE: order-clamped.ll
define i32 @order(ptr %p, ptr %q) {
  %o = call i32 @strcmp(ptr %p, ptr %q)
  %r = call i32 @llvm.smin(i32 %o, i32 0)
  ret i32 %r
}
declare i32 @strcmp(ptr, ptr)
