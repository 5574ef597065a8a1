; Variadic arguments lie in an object of their own, so reading one too many is caught.

define i32 @nth(i32 %n, ...) {
entry:
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  br label %next
next:
  %i = phi i32 [ 0, %entry ], [ %j, %next ]
  %x = va_arg ptr %list, i32
  %j = add i32 %i, 1
  %more = icmp ult i32 %i, %n
  br i1 %more, label %next, label %done
done:
  ret i32 %x
}

; RUN: llathe run --interpret %s --invoke of_two -- 1
; OUT: 20
; RUN: llathe run --interpret %s --invoke of_two -- 2
; EXIT: 134
; CHECK: undefined behaviour: a 4-byte read at offset 8 of a stack slot, which has 8 bytes
; CHECK-NEXT: --> varargs.ll:
define i32 @of_two(i32 %n) {
  %x = call i32 (i32, ...) @nth(i32 %n, i32 10, i32 20)
  ret i32 %x
}
