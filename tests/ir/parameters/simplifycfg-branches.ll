; Each rule for branches can be turned off.
; RUN: llathe opt -passes=simplifycfg %s
; CHECK: @common(
; CHECK: call void @use(i32 1)
; CHECK-NOT: @use(i32 1)
; CHECK: call void @use(i32 2)
; CHECK-NOT: @use(i32 2)
; CHECK: @cheap(
; CHECK: select
; CHECK: @dear(
; CHECK: br i1
; RUN: llathe opt -passes=simplifycfg<no-hoist-common-insts> %s
; CHECK: @use(i32 1)
; CHECK: @use(i32 1)
; RUN: llathe opt -passes=simplifycfg<no-sink-common-insts> %s
; CHECK: @use(i32 2)
; CHECK: @use(i32 2)
; RUN: llathe opt -passes=simplifycfg<no-speculate-blocks> %s
; CHECK-NOT: select
; RUN: llathe opt -passes=simplifycfg<no-simplify-cond-branch> %s
; CHECK: @use(i32 1)
; CHECK: @use(i32 1)
; CHECK-NOT: select
; RUN: llathe opt -passes=simplifycfg<speculate-unpredictables> %s
; CHECK: @dear(
; CHECK: select
define void @common(i1 %c, ptr %p) {
  br i1 %c, label %a, label %b
a:
  call void @use(i32 1)
  store i32 0, ptr %p
  call void @use(i32 2)
  br label %done
b:
  call void @use(i32 1)
  call void @use(i32 2)
  br label %done
done:
  ret void
}

define i32 @cheap(i1 %c, i32 %x) {
entry:
  br i1 %c, label %side, label %done
side:
  %y = add i32 %x, 1
  br label %done
done:
  %r = phi i32 [ %x, %entry ], [ %y, %side ]
  ret i32 %r
}

define i32 @dear(i1 %c, i32 %x) {
entry:
  br i1 %c, label %side, label %done, !unpredictable !{}
side:
  %a = mul i32 %x, %x
  %b = mul i32 %a, %a
  %d = mul i32 %b, %b
  %e = mul i32 %d, %d
  br label %done
done:
  %r = phi i32 [ %x, %entry ], [ %e, %side ]
  ret i32 %r
}

declare void @use(i32)
