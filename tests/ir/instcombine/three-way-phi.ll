; A comparison reaches three-way comparisons through a phi.
; RUN: llathe opt -passes=instcombine %s
; CHECK: icmp ult i32 %x, %y
; CHECK: icmp slt i32 %x, %y
; COUNT-0: = call

define i1 @f(i1 %c, i32 %x, i32 %y) {
entry:
  %first = call i8 @llvm.ucmp.i8.i32(i32 %x, i32 %y)
  br i1 %c, label %other, label %join
other:
  %second = call i8 @llvm.scmp.i8.i32(i32 %x, i32 %y)
  br label %join
join:
  %order = phi i8 [%first, %entry], [%second, %other]
  %less = icmp slt i8 %order, 0
  ret i1 %less
}
