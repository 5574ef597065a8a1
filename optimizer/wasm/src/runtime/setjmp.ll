; A buffer has four words: an address in the frame that called `setjmp`, a label in it, and the payload of a jump.
define void @$0(ptr %buffer, i32 %label, ptr %frame) {
  store ptr %frame, ptr %buffer
  %at.label = getelementptr inbounds nuw i8, ptr %buffer, i32 4
  store i32 %label, ptr %at.label
  ret void
}
