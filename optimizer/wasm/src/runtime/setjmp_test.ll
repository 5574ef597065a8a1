; The label to go on at, or zero if the jump is to another frame.
define i32 @$0(ptr %buffer, ptr %frame) {
  %wanted = load ptr, ptr %buffer
  %at.label = getelementptr inbounds nuw i8, ptr %buffer, i32 4
  %label = load i32, ptr %at.label
  %is.here = icmp eq ptr %wanted, %frame
  %result = select i1 %is.here, i32 %label, i32 0
  ret i32 %result
}
