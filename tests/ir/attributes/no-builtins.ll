; No call of the C library is folded, and none appears, where that is forbidden.
; RUN: llathe opt -O2 %s
; CHECK: @clear(
; CHECK-NOT: @llvm.memset
; CHECK: @length(
; CHECK-NEXT: call i32 @strlen
; CHECK-NEXT: call i32 @strlen
; CHECK: @other_builtin(
; CHECK-NEXT: ret i32 2
; CHECK: @inline_copy(
; CHECK-NOT: @llvm.{{mem(cpy|set).p0}}
; CHECK: ret void
target triple = "wasm32-unknown-unknown"

@text = constant [3 x i8] c"ab\00"

define void @clear(ptr %p, i32 %n) "no-builtin-memset" {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i32 %i
  store i8 0, ptr %at
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i32 @length() {
  %a = call i32 @strlen(ptr @text) nobuiltin
  %b = call i32 @strlen(ptr @text) "no-builtins"
  %sum = add i32 %a, %b
  ret i32 %sum
}

define i32 @other_builtin() "no-builtin-memset" {
  %a = call i32 @strlen(ptr @text)
  ret i32 %a
}

define void @inline_copy(ptr %to, ptr %from, ptr %zeros) {
  %t = alloca [256 x i8]
  call void @llvm.memset.inline(ptr %t, i8 0, i32 256, i1 false)
  call void @llvm.memcpy.inline(ptr %t, ptr %from, i32 128, i1 false)
  call void @llvm.memcpy.inline(ptr %to, ptr %t, i32 256, i1 false)
  ret void
}

declare i32 @strlen(ptr)
