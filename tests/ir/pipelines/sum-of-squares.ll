; What the default pipeline makes of a loop as clang writes it.
; RUN: llathe opt -O1 %s
; SNAPSHOT: sum-of-squares.expected
; RUN: llathe compile %s -o out.wasm
; RUN: call out.wasm e.squares(4)
; OUT: 14
define i32 @squares(i32 %n) {
entry:
  %sum = alloca i32
  %i = alloca i32
  store i32 0, ptr %sum
  store i32 0, ptr %i
  br label %test
test:
  %at = load i32, ptr %i
  %more = icmp slt i32 %at, %n
  br i1 %more, label %body, label %done
body:
  %square = mul i32 %at, %at
  %old = load i32, ptr %sum
  %new = add i32 %old, %square
  store i32 %new, ptr %sum
  %next = add nsw i32 %at, 1
  store i32 %next, ptr %i
  br label %test
done:
  %result = load i32, ptr %sum
  ret i32 %result
}
