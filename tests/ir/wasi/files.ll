; Reading, writing and seeking. Descriptor 3 is the folder that `--dir` grants.
declare i32 @strlen(ptr)
declare i32 @puts(ptr)
@result = global i64 0
@text = global [8 x i8] c"abcdef\00\00"
@buffers = global [2 x { ptr, i32 }] [{ ptr, i32 } { ptr @text, i32 6 }, { ptr, i32 } { ptr @text, i32 2 }]

; The file is made. With the flag 1 it is appended to. The result is the position.
; RUN: llathe run -O0 --dir . %s --invoke write -- data 0
; OUT: 8
; RUN: llathe run -O0 --dir . %s --invoke write -- data 0
; OUT: 8
; RUN: llathe run -O0 --dir . %s --invoke write -- data 1
; OUT: 16
; RUN: cat data
; OUT: abcdefababcdefab
define i64 @write(ptr %path, i32 %flags) {
  %path.len = call i32 @strlen(ptr %path)
  call i32 @path_open(i32 3, i32 1, ptr %path, i32 %path.len, i32 1, i64 64, i64 0, i32 %flags, ptr @result)
  %fd = load i32, ptr @result
  call i32 @fd_write(i32 %fd, ptr @buffers, i32 2, ptr @result)
  call i32 @fd_tell(i32 %fd, ptr @result)
  %position = load i64, ptr @result
  ret i64 %position
}

; Three bytes are left after the seek, and land on the start of the text.
; RUN: llathe run -O0 --dir . %s --invoke read -- data
; OUT: fabdef
define void @read(ptr %path) {
  %path.len = call i32 @strlen(ptr %path)
  call i32 @path_open(i32 3, i32 1, ptr %path, i32 %path.len, i32 0, i64 2, i64 0, i32 0, ptr @result)
  %fd = load i32, ptr @result
  call i32 @fd_seek(i32 %fd, i64 -3, i32 2, ptr @result)
  call i32 @fd_read(i32 %fd, ptr @buffers, i32 1, ptr @result)
  call i32 @puts(ptr @text)
  ret void
}

; A write at an offset leaves the position alone.
; RUN: llathe run -O0 --dir . %s --invoke patch -- data
; OUT: 0
; RUN: cat data
; OUT: ababcdef
define i64 @patch(ptr %path) {
  %path.len = call i32 @strlen(ptr %path)
  call i32 @path_open(i32 3, i32 1, ptr %path, i32 %path.len, i32 0, i64 66, i64 0, i32 0, ptr @result)
  %fd = load i32, ptr @result
  call i32 @fd_filestat_set_size(i32 %fd, i64 3)
  call i32 @fd_pwrite(i32 %fd, ptr @buffers, i32 1, i64 2, ptr @result)
  call i32 @fd_tell(i32 %fd, ptr @result)
  %position = load i64, ptr @result
  ret i64 %position
}

; Writing needs the right to, which is 64.
; RUN: llathe run -O0 --dir . %s --invoke may_write -- other 64
; OUT: 0
; RUN: llathe run -O0 --dir . %s --invoke may_write -- other 2
; OUT: 8
define i32 @may_write(ptr %path, i64 %rights) {
  %path.len = call i32 @strlen(ptr %path)
  call i32 @path_open(i32 3, i32 1, ptr %path, i32 %path.len, i32 1, i64 %rights, i64 0, i32 0, ptr @result)
  %fd = load i32, ptr @result
  %error = call i32 @fd_write(i32 %fd, ptr @buffers, i32 1, ptr @result)
  ret i32 %error
}

; The type, the links and the size.
; RUN: llathe run -O0 --dir . %s --invoke stat -- data
; OUT: 4 1 8
define <3 x i64> @stat(ptr %path) {
  %path.len = call i32 @strlen(ptr %path)
  %stat = alloca [8 x i64]
  call i32 @path_filestat_get(i32 3, i32 1, ptr %path, i32 %path.len, ptr %stat)
  %at = getelementptr i64, ptr %stat, i32 2
  %fields = load <3 x i64>, ptr %at, align 8
  ret <3 x i64> %fields
}

declare i32 @fd_filestat_set_size(i32, i64) #0
declare i32 @fd_pwrite(i32, ptr, i32, i64, ptr) #0
declare i32 @fd_read(i32, ptr, i32, ptr) #0
declare i32 @fd_seek(i32, i64, i32, ptr) #0
declare i32 @fd_tell(i32, ptr) #0
declare i32 @fd_write(i32, ptr, i32, ptr) #0
declare i32 @path_filestat_get(i32, i32, ptr, i32, ptr) #0
declare i32 @path_open(i32, i32, ptr, i32, i32, i64, i64, i32, ptr) #0
attributes #0 = { "wasm-import-module"="wasi_snapshot_preview1" }
