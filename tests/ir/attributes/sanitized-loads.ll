; A sanitizer would report a load that the program did not make.
; RUN: llathe opt -passes=simplifycfg %s
; CHECK: br i1 %c
define i32 @f(i1 %c, ptr align 4 dereferenceable(4) %p) sanitize_thread {
entry:
  br i1 %c, label %read, label %done
read:
  %x = load i32, ptr %p
  br label %done
done:
  %r = phi i32 [ 0, %entry ], [ %x, %read ]
  ret i32 %r
}
