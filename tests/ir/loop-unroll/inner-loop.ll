; Once the inner loop is unrolled, its loads are invariant, and the default pipeline hoists them out of the outer
; loop.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=default<O3> --vectorize-loops=false %s
; COUNT-3: load
; CHECK: phi
; CHECK-NOT: load

; The store may change them.
; RERUN: noalias =>
; CHECK: phi
; CHECK: load

target triple = "wasm32"

define void @f(ptr noalias %p, ptr noalias %q, i6 noundef %count) {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %to = getelementptr inbounds i32, ptr %p, i32 %i
  br label %inner
inner:
  %j = phi i32 [ 0, %body ], [ %j.next, %inner ]
  %so.far = phi i32 [ %i, %body ], [ %product, %inner ]
  %tap = getelementptr i32, ptr %q, i32 %j
  %v = load i32, ptr %tap
  %product = mul i32 %so.far, %v
  %j.next = add i32 %j, 1
  %again = icmp ult i32 %j.next, 3
  br i1 %again, label %inner, label %latch
latch:
  store i32 %product, ptr %to
  %next = add nsw i32 %i, 1
  br label %loop
exit:
  ret void
}
