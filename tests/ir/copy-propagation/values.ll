; Copies in SSA form go: through aggregates, zero offsets, selects and cycles of phis.
; RUN: llathe opt -passes=copy-propagation %s
; CHECK: store ptr %real, ptr %p
; CHECK: ret ptr %p
; COUNT-1: phi

define ptr @f(ptr %p, ptr %q, i1 %c) {
entry:
  %s = insertvalue { ptr, ptr } poison, ptr %p, 0
  %t = insertvalue { ptr, ptr } %s, ptr %q, 1
  %field = extractvalue { ptr, ptr } %t, 0
  %same = getelementptr [4 x i8], ptr %field, i32 0, i32 0
  br i1 %c, label %a, label %b
a:
  %x = phi ptr [ %same, %entry ], [ %y, %b ]
  br label %b
b:
  %y = phi ptr [ %p, %entry ], [ %x, %a ]
  %real = phi ptr [ %p, %entry ], [ %q, %a ]
  %z = select i1 %c, ptr %y, ptr %p
  br i1 %c, label %a, label %end
end:
  store ptr %real, ptr %z
  ret ptr %y
}
