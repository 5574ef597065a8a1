; With `weigh`, a callee with many calls is copied only into a loop.
; RUN: llathe opt -passes=inline<weigh> %s
; CHECK-LABEL: @plain(
; COUNT-1: call i32 @g
; CHECK-LABEL: @looping(
; COUNT-0: call i32 @g
; CHECK-LABEL: @unlikely(

; With few calls it is copied anywhere but where the program says that it seldom goes.
; RERUN: call i32 @g(i32 %x) ; many => add i32 %x, 1
; CHECK-LABEL: @plain(
; COUNT-0: call i32 @g
; CHECK-LABEL: @unlikely(
; COUNT-1: call i32 @g
; CHECK-LABEL: @failing(
; COUNT-1: call i32 @g

; Without it, the threshold alone decides.
; RUN: llathe opt -passes=inline %s
; COUNT-0: call i32 @g

define i32 @g(i32 %x) {
  %v1 = add i32 %x, 1
  %v2 = mul i32 %v1, %x
  %v3 = xor i32 %v2, %x
  %v4 = mul i32 %v3, %x
  %v5 = xor i32 %v4, %x
  %v6 = mul i32 %v5, %x
  %v7 = xor i32 %v6, %x
  %v8 = mul i32 %v7, %x
  %v9 = xor i32 %v8, %x
  %v10 = mul i32 %v9, %x
  %v11 = xor i32 %v10, %x
  %v12 = mul i32 %v11, %x
  %v13 = xor i32 %v12, %x
  %v14 = mul i32 %v13, %x
  %v15 = xor i32 %v14, %x
  %v16 = mul i32 %v15, %x
  %v17 = xor i32 %v16, %x
  %v18 = mul i32 %v17, %x
  %v19 = xor i32 %v18, %x
  %v20 = mul i32 %v19, %x
  %v21 = xor i32 %v20, %x
  %v22 = mul i32 %v21, %x
  %v23 = xor i32 %v22, %x
  %v24 = mul i32 %v23, %x
  %v25 = xor i32 %v24, %x
  %v26 = mul i32 %v25, %x
  %v27 = xor i32 %v26, %x
  %v28 = mul i32 %v27, %x
  %v29 = xor i32 %v28, %x
  %v30 = mul i32 %v29, %x
  %v31 = xor i32 %v30, %x
  %v32 = mul i32 %v31, %x
  %v33 = xor i32 %v32, %x
  %v34 = mul i32 %v33, %x
  %v35 = xor i32 %v34, %x
  %v36 = mul i32 %v35, %x
  ret i32 %v36
}

define i32 @plain(i32 %x) {
  %r = call i32 @g(i32 %x)
  ret i32 %r
}

define i32 @looping(i32 %x, i6 %n) {
entry:
  br label %loop
loop:
  %i = phi i6 [0, %entry], [%next, %loop]
  %value = phi i32 [%x, %entry], [%r, %loop]
  %r = call i32 @g(i32 %value)
  %next = add i6 %i, 1
  %again = icmp ult i6 %next, %n
  br i1 %again, label %loop, label %end
end:
  ret i32 %r
}

define i32 @unlikely(i32 %x, i1 %c) {
  br i1 %c, label %rare, label %end, !prof !{!"branch_weights", i32 1, i32 2000}
rare:
  %r = call i32 @g(i32 %x)
  ret i32 %r
end:
  ret i32 0
}

declare void @fail(i32) noreturn

define void @failing(i32 %x, i1 %c) {
  br i1 %c, label %error, label %end
error:
  %r = call i32 @g(i32 %x)
  call void @fail(i32 %r)
  unreachable
end:
  ret void
}

define i32 @many(i32 %x) {
  %c0 = call i32 @g(i32 %x) ; many
  %c1 = call i32 @g(i32 %x) ; many
  %c2 = call i32 @g(i32 %x) ; many
  %c3 = call i32 @g(i32 %x) ; many
  %c4 = call i32 @g(i32 %x) ; many
  %c5 = call i32 @g(i32 %x) ; many
  %c6 = call i32 @g(i32 %x) ; many
  %c7 = call i32 @g(i32 %x) ; many
  %c8 = call i32 @g(i32 %x) ; many
  %c9 = call i32 @g(i32 %x) ; many
  %c10 = call i32 @g(i32 %x) ; many
  %c11 = call i32 @g(i32 %x) ; many
  ret i32 %c0
}
