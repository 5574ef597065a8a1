; The cases of an interpreter branch to the header, which takes the step.
; RUN: llathe compile -O0 -print-stages=prepare %s -o out.wasm
; CHECK: getelementptr i8, ptr %code, i32 -1
; CHECK-NEXT: br label %latch
; RUN: call out.wasm (new Uint8Array(e.memory.buffer).set([1, 17, 3, 0], 64), e.run(64))
; OUT: 211

; A latch that does more stays.
; RUN: llathe compile -O0 -print-stages=prepare %s -o out.wasm
; EDIT: ; more => store volatile i32 0, ptr %code
; CHECK-NOT: i32 -1

define i32 @run(ptr %code) {
entry:
  br label %header
header:
  %pc = phi ptr [%code, %entry], [%next, %latch]
  %sum = phi i32 [0, %entry], [%total, %latch]
  %a = phi i32 [0, %entry], [%b, %latch]
  %b = phi i32 [1, %entry], [%a, %latch]
  %op = load i8, ptr %pc
  switch i8 %op, label %end [i8 1, label %op0 i8 2, label %op1 i8 3, label %op2 i8 4, label %op3 i8 5, label %op4 i8 6, label %op5 i8 7, label %op6 i8 8, label %op7 i8 9, label %op8 i8 10, label %op9 i8 11, label %op10 i8 12, label %op11 i8 13, label %op12 i8 14, label %op13 i8 15, label %op14 i8 16, label %op15 i8 17, label %op16]
op0:
  %sum0 = add i32 %sum, 10
  br label %latch
op1:
  %sum1 = add i32 %sum, 20
  br label %latch
op2:
  %sum2 = add i32 %sum, 30
  br label %latch
op3:
  %sum3 = add i32 %sum, 40
  br label %latch
op4:
  %sum4 = add i32 %sum, 50
  br label %latch
op5:
  %sum5 = add i32 %sum, 60
  br label %latch
op6:
  %sum6 = add i32 %sum, 70
  br label %latch
op7:
  %sum7 = add i32 %sum, 80
  br label %latch
op8:
  %sum8 = add i32 %sum, 90
  br label %latch
op9:
  %sum9 = add i32 %sum, 100
  br label %latch
op10:
  %sum10 = add i32 %sum, 110
  br label %latch
op11:
  %sum11 = add i32 %sum, 120
  br label %latch
op12:
  %sum12 = add i32 %sum, 130
  br label %latch
op13:
  %sum13 = add i32 %sum, 140
  br label %latch
op14:
  %sum14 = add i32 %sum, 150
  br label %latch
op15:
  %sum15 = add i32 %sum, 160
  br label %latch
op16:
  %sum16 = add i32 %sum, 170
  br label %latch
latch:
  %at = phi ptr [%pc, %op0], [%pc, %op1], [%pc, %op2], [%pc, %op3], [%pc, %op4], [%pc, %op5], [%pc, %op6], [%pc, %op7], [%pc, %op8], [%pc, %op9], [%pc, %op10], [%pc, %op11], [%pc, %op12], [%pc, %op13], [%pc, %op14], [%pc, %op15], [%pc, %op16]
  %total = phi i32 [%sum0, %op0], [%sum1, %op1], [%sum2, %op2], [%sum3, %op3], [%sum4, %op4], [%sum5, %op5], [%sum6, %op6], [%sum7, %op7], [%sum8, %op8], [%sum9, %op9], [%sum10, %op10], [%sum11, %op11], [%sum12, %op12], [%sum13, %op13], [%sum14, %op14], [%sum15, %op15], [%sum16, %op16]
  %next = getelementptr inbounds i8, ptr %at, i32 1
  ; more
  br label %header
end:
  %result = add i32 %sum, %a
  ret i32 %result
}
