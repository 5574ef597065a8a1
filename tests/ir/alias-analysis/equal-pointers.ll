; No pass replaces a pointer by one that compares equal, as it may have another provenance.
; RUN: llathe opt -passes=gvn %s
; CHECK: store i8 1, ptr %p
; CHECK: store i16 2, ptr %q
; RUN: llathe opt -passes=newgvn %s
; CHECK: store i8 1, ptr %p
; CHECK: store i16 2, ptr %q
; RUN: llathe opt -passes=early-cse %s
; CHECK: store i8 1, ptr %p
; CHECK: store i16 2, ptr %q
; RUN: llathe opt -passes=correlated-propagation %s
; CHECK: store i8 1, ptr %p
; CHECK: store i16 2, ptr %q
; RUN: llathe opt -passes=jump-threading %s
; CHECK: store i8 1, ptr %p
; CHECK: store i16 2, ptr %q
; RUN: llathe opt -passes=instcombine %s
; CHECK: store i8 1, ptr %p
; CHECK: store i16 2, ptr %q

define void @f(ptr %p, ptr %q) {
  %same = icmp eq ptr %p, %q
  br i1 %same, label %write, label %done
write:
  store i8 1, ptr %p
  store i16 2, ptr %q
  br label %done
done:
  ret void
}
