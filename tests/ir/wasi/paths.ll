; Each run works on what the earlier ones left, and prints its error: 20 is `EEXIST`, 44 `ENOENT`, 54 `ENOTDIR`,
; 55 `ENOTEMPTY` and 76 `ENOTCAPABLE`. Only `box` is granted, and no path leaves it.
; RUN: llathe run -O0 --dir . %s --invoke mkdir -- box
; OUT: 0
; RUN: llathe run -O0 --dir box %s --invoke mkdir -- sub
; OUT: 0
; RUN: llathe run -O0 --dir box %s --invoke mkdir -- sub
; OUT: 20
; RUN: llathe run -O0 --dir box %s --invoke mkdir -- ../sub
; OUT: 76
; RUN: llathe run -O0 --dir box %s --invoke open -- sub/b 0
; OUT: 44
; RUN: llathe run -O0 --dir box %s --invoke open -- sub/b 1
; OUT: 0
; RUN: llathe run -O0 --dir box %s --invoke open -- sub/b 5
; OUT: 20
; RUN: llathe run -O0 --dir box %s --invoke open -- sub/b 2
; OUT: 54
; RUN: llathe run -O0 --dir box %s --invoke open -- sub/../../paths.ll 0
; OUT: 76
; RUN: llathe run -O0 --dir box %s --invoke symlink -- ../paths.ll out
; OUT: 0
; RUN: llathe run -O0 --dir box %s --invoke open -- out 0
; OUT: 76
; RUN: llathe run -O0 --dir box %s --invoke rename -- sub/b ../b
; OUT: 76
; RUN: llathe run -O0 --dir box %s --invoke rmdir -- sub
; OUT: 55
; RUN: llathe run -O0 --dir box %s --invoke rename -- sub/b b
; OUT: 0
; RUN: llathe run -O0 --dir box %s --invoke list
; OUT: .
; OUT: ..
; OUT: b
; OUT: out
; OUT: sub
; RUN: llathe run -O0 --dir box %s --invoke rmdir -- sub
; OUT: 0
; RUN: llathe run -O0 --dir box %s --invoke unlink -- ../paths.ll
; OUT: 76
; RUN: llathe run -O0 --dir box %s --invoke unlink -- out
; OUT: 0
; RUN: llathe run -O0 --dir box %s --invoke list
; OUT: .
; OUT: ..
; OUT: b
declare i32 @strlen(ptr)
declare i32 @puts(ptr)

define i32 @mkdir(ptr %path) {
  %path.len = call i32 @strlen(ptr %path)
  %error = call i32 @path_create_directory(i32 3, ptr %path, i32 %path.len)
  ret i32 %error
}

define i32 @rmdir(ptr %path) {
  %path.len = call i32 @strlen(ptr %path)
  %error = call i32 @path_remove_directory(i32 3, ptr %path, i32 %path.len)
  ret i32 %error
}

define i32 @unlink(ptr %path) {
  %path.len = call i32 @strlen(ptr %path)
  %error = call i32 @path_unlink_file(i32 3, ptr %path, i32 %path.len)
  ret i32 %error
}

define i32 @rename(ptr %old, ptr %new) {
  %old.len = call i32 @strlen(ptr %old)
  %new.len = call i32 @strlen(ptr %new)
  %error = call i32 @path_rename(i32 3, ptr %old, i32 %old.len, i32 3, ptr %new, i32 %new.len)
  ret i32 %error
}

define i32 @symlink(ptr %target, ptr %path) {
  %target.len = call i32 @strlen(ptr %target)
  %path.len = call i32 @strlen(ptr %path)
  %error = call i32 @path_symlink(ptr %target, i32 %target.len, i32 3, ptr %path, i32 %path.len)
  ret i32 %error
}

; The flags: 1 makes the file, 2 wants a folder, and 4 wants nothing to be there.
define i32 @open(ptr %path, i32 %flags) {
  %fd = alloca i32
  %path.len = call i32 @strlen(ptr %path)
  %error = call i32 @path_open(i32 3, i32 1, ptr %path, i32 %path.len, i32 %flags, i64 2, i64 0, i32 0, ptr %fd)
  ret i32 %error
}

; The buffer has room for one entry and a piece of the next, whose cookie the first gives.
define void @list() {
entry:
  %buffer = alloca [32 x i8], align 8
  %used = alloca i32
  br label %read
read:
  %cookie = phi i64 [ 0, %entry ], [ %next, %show ]
  call i32 @fd_readdir(i32 3, ptr %buffer, i32 32, i64 %cookie, ptr %used)
  %size = load i32, ptr %used
  %is_end = icmp eq i32 %size, 0
  br i1 %is_end, label %done, label %show
show:
  %next = load i64, ptr %buffer
  %len.at = getelementptr i8, ptr %buffer, i32 16
  %len = load i32, ptr %len.at
  %name = getelementptr i8, ptr %buffer, i32 24
  %end = getelementptr i8, ptr %name, i32 %len
  store i8 0, ptr %end
  call i32 @puts(ptr %name)
  br label %read
done:
  ret void
}

declare i32 @fd_readdir(i32, ptr, i32, i64, ptr) #0
declare i32 @path_create_directory(i32, ptr, i32) #0
declare i32 @path_open(i32, i32, ptr, i32, i32, i64, i64, i32, ptr) #0
declare i32 @path_remove_directory(i32, ptr, i32) #0
declare i32 @path_rename(i32, ptr, i32, i32, ptr, i32) #0
declare i32 @path_symlink(ptr, i32, i32, ptr, i32) #0
declare i32 @path_unlink_file(i32, ptr, i32) #0
attributes #0 = { "wasm-import-module"="wasi_snapshot_preview1" }
