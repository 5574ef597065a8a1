; Writes a line. Nothing defines `putchar`, so the module imports it from `env`.

declare void @putchar(i32)

define void @puts(ptr %text) {
entry:
  br label %test

test:
  %cursor = phi ptr [ %text, %entry ], [ %next, %write ]
  %byte = load i8, ptr %cursor
  %ended = icmp eq i8 %byte, 0
  br i1 %ended, label %done, label %write

write:
  %code = zext i8 %byte to i32
  call void @putchar(i32 %code)
  %next = getelementptr inbounds i8, ptr %cursor, i32 1
  br label %test

done:
  call void @putchar(i32 10)
  ret void
}
