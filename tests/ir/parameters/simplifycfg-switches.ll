; Each rule for switches can be turned on and off.
; RUN: llathe opt -passes=simplifycfg %s
; CHECK: @run(
; CHECK-NOT: switch
; CHECK: @same(
; CHECK: switch
; RUN: llathe opt -passes=simplifycfg<no-switch-range-to-icmp> %s
; CHECK: @run(
; CHECK-NEXT: switch
; RUN: llathe opt -passes=simplifycfg<forward-switch-cond> %s
; CHECK: @same(
; CHECK-NOT: [ 2,
; RUN: llathe opt -passes=simplifycfg<switch-to-arithmetic> %s
; CHECK: @same(
; CHECK-NOT: switch
; RUN: llathe opt -passes=simplifycfg<switch-to-lookup;no-switch-to-arithmetic> %s
; CHECK: @switch.table.same =
define void @run(i32 %k) {
  switch i32 %k, label %done [ i32 1, label %hit
                               i32 2, label %hit ]
hit:
  call void @use()
  br label %done
done:
  ret void
}

define i32 @same(i32 %k) {
entry:
  switch i32 %k, label %done [ i32 1, label %a
                               i32 2, label %b
                               i32 3, label %c ]
a:
  br label %done
b:
  br label %done
c:
  br label %done
done:
  %r = phi i32 [ 9, %entry ], [ 1, %a ], [ 2, %b ], [ 3, %c ]
  ret i32 %r
}

declare void @use()
