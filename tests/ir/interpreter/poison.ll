; A flag that does not hold gives poison. That is undefined only once it decides something.

; RUN: llathe run --interpret %s --invoke wrap -- 126
; OUT: 127
; RUN: llathe run --interpret %s --invoke wrap -- 127
; OUT: poison
define i8 @wrap(i8 %x) {
  %y = add nsw i8 %x, 1
  ret i8 %y
}

; RUN: llathe run --interpret %s --invoke shift -- 6
; OUT: 64
; RUN: llathe run --interpret %s --invoke shift -- 8
; OUT: poison
define i8 @shift(i8 %by) {
  %y = shl i8 1, %by
  ret i8 %y
}

; RUN: llathe run --interpret %s --invoke branch -- 126
; OUT: 1
; RUN: llathe run --interpret %s --invoke branch -- 127
; EXIT: 134
; CHECK: undefined behaviour: a branch on poison
; CHECK-NEXT: --> poison.ll:
define i8 @branch(i8 %x) {
  %y = add nsw i8 %x, 1
  %c = icmp sgt i8 %y, 0
  br i1 %c, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 0
}

; RUN: llathe run --interpret %s --invoke switch -- 2
; OUT: 1
; RUN: llathe run --interpret %s --invoke switch -- 3
; EXIT: 134
; CHECK: undefined behaviour: a switch on poison
; CHECK-NEXT: --> poison.ll:
define i8 @switch(i8 %x) {
  %y = lshr exact i8 %x, 1
  switch i8 %y, label %no [ i8 1, label %yes ]
yes:
  ret i8 1
no:
  ret i8 0
}

; `select` passes on only the arm that it picks.
; RUN: llathe run --interpret %s --invoke select -- true
; OUT: 7
; RUN: llathe run --interpret %s --invoke select -- false
; OUT: poison
define i8 @select(i1 %c) {
  %y = select i1 %c, i8 7, i8 poison
  ret i8 %y
}

; A frozen value is one value.
; RUN: llathe run --interpret %s --invoke frozen
; OUT: 1
define i8 @frozen() {
  %x = freeze i8 poison
  %c = icmp eq i8 %x, %x
  br i1 %c, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 0
}

; Poison keeps to its lane, in memory too.
; RUN: llathe run --interpret %s --invoke lane -- 0
; OUT: 5
; RUN: llathe run --interpret %s --invoke lane -- 1
; OUT: poison
define i8 @lane(i32 %index) {
  %slot = alloca <2 x i8>
  store <2 x i8> <i8 5, i8 poison>, ptr %slot
  %p = getelementptr i8, ptr %slot, i32 %index
  %y = load i8, ptr %p
  ret i8 %y
}
