; `main` gets the words after `--`, and `exit` gives the exit code.
; RUN: llathe run %s -- one -two
; EXIT: 3
; OUT: -two
; RUN: llathe run --interpret %s -- one -two
; EXIT: 3
; OUT: -two
declare i32 @puts(ptr)
declare void @exit(i32)

define i32 @main(i32 %argc, ptr %argv) {
  %at = getelementptr ptr, ptr %argv, i32 2
  %word = load ptr, ptr %at
  call i32 @puts(ptr %word)
  call void @exit(i32 %argc)
  ret i32 0
}
