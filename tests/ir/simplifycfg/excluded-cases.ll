; The default of a switch is not reached with the number of one of its cases.
; RUN: llathe opt -passes=simplifycfg %s
; COUNT-0: store i32 33
; COUNT-1: store i32 44

; Nor is the other side of a test for it.
; RERUN: switch i32 %x, label %rest [i32 3, label %done i32 7, label %done] => %c = icmp eq i32 %x, 3 br i1 %c, label %done, label %rest
; COUNT-0: store i32 33

; A case of the switch is, and so is the default of a switch on another value.
; RUN: llathe opt -passes=simplifycfg %s
; EDIT: label %rest [i32 3, label %done => label %done [i32 3, label %rest
; COUNT-1: store i32 33
; RUN: llathe opt -passes=simplifycfg %s
; EDIT: %x, label %rest => %y, label %rest
; COUNT-1: store i32 33

define void @f(i32 %x, i32 %y, ptr %p) {
entry:
  switch i32 %x, label %rest [i32 3, label %done i32 7, label %done]
rest:
  store i32 0, ptr %p
  switch i32 %x, label %done [i32 3, label %three i32 4, label %four]
three:
  store i32 33, ptr %p
  br label %done
four:
  store i32 44, ptr %p
  br label %done
done:
  ret void
}
