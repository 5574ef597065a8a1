//! Programs that need standard input or a folder, which a file test cannot give them.

use crate::support::{Ended, Folder};

/// Runs a program both compiled and interpreted.
fn both(folder: &Folder, arguments: &str, input: &str) -> [Ended; 2] {
    ["run", "run --interpret"].map(|command| folder.llathe_reading(&format!("{command} {arguments}"), input))
}

#[test]
fn scanf_reads_standard_input() {
    let source = r#"
        @in = constant [15 x i8] c"%i,%lf %3[a-z]\00"
        @out = constant [12 x i8] c"%d %d %g %s\00"
        declare i32 @scanf(ptr, ...)
        declare i32 @printf(ptr, ...)
        define i32 @main() {
          %int = alloca i32
          %float = alloca double
          %word = alloca [4 x i8]
          %n = call i32 (ptr, ...) @scanf(ptr @in, ptr %int, ptr %float, ptr %word)
          %i = load i32, ptr %int
          %x = load double, ptr %float
          call i32 (ptr, ...) @printf(ptr @out, i32 %n, i32 %i, double %x, ptr %word)
          ret i32 0
        }"#;
    for ended in both(&Folder::with(&[("in.ll", source)]), "in.ll", " -0x1f, 2.5e2\nword") {
        assert_eq!(ended.quiet(), "3 -31 250 wor");
    }
}

#[test]
fn files_need_a_granted_folder() {
    let source = r#"
        @mode = constant [2 x i8] c"a\00"
        declare ptr @fopen(ptr, ptr)
        declare i32 @fputs(ptr, ptr)
        define i32 @main(i32 %argc, ptr %argv) {
          %at = getelementptr ptr, ptr %argv, i32 1
          %path = load ptr, ptr %at
          %file = call ptr @fopen(ptr %path, ptr @mode)
          %none = icmp eq ptr %file, null
          br i1 %none, label %no, label %yes
        no:
          ret i32 9
        yes:
          call i32 @fputs(ptr @mode, ptr %file)
          ret i32 0
        }"#;
    let folder = Folder::with(&[("in.ll", source)]);
    std::fs::create_dir(folder.path("data")).unwrap();
    for arguments in ["in.ll -- data/x", "in.ll --dir data -- x", "in.ll --dir data -- data/../x"] {
        both(&folder, arguments, "").into_iter().for_each(|ended| assert_eq!(ended.code, Some(9), "{arguments}"));
    }
    both(&folder, "in.ll --dir data -- ./data/x", "").into_iter().for_each(|ended| drop(ended.quiet()));
    assert_eq!((folder.read("data/x"), folder.names().len()), (b"aa".to_vec(), 2));
}

#[test]
fn wasi_reads_standard_input_in_the_pieces_that_are_asked_for() {
    let source = r#"
        @byte = global i8 0
        @buffer = global { ptr, i32 } { ptr @byte, i32 1 }
        @count = global i32 0
        declare i32 @fd_read(i32, ptr, i32, ptr) "wasm-import-module"="wasi_snapshot_preview1"
        declare i32 @putchar(i32)
        define void @_start() {
          br label %read
        read:
          call i32 @fd_read(i32 0, ptr @buffer, i32 1, ptr @count)
          %count = load i32, ptr @count
          %is_end = icmp eq i32 %count, 0
          br i1 %is_end, label %done, label %echo
        echo:
          %byte = load i8, ptr @byte
          %code = zext i8 %byte to i32
          call i32 @putchar(i32 %code)
          br label %read
        done:
          ret void
        }"#;
    assert_eq!(Folder::with(&[("in.ll", source)]).llathe_reading("run in.ll", "echo").quiet(), "echo");
}

#[test]
fn a_result_is_not_rounded_to_a_double() {
    let cases = [
        ("fp128", "0xL00000000000000013FFF000000000000", "0xL00000000000000013FFF000000000000"),
        ("fp128", "0xL00000000000000007FFE000000000000", "0xL00000000000000007FFE000000000000"),
        ("fp128", "0xL00000000000000003FFF800000000000", "1.5"),
        ("half", "0xH3E00", "1.5"),
        ("bfloat", "0xR3FC0", "1.5"),
        ("x86_fp80", "0xK3FFF8000000000000001", "0xK3FFF8000000000000001"),
    ];
    for (ty, constant, printed) in cases {
        let folder = Folder::with(&[("in.ll", &format!("define {ty} @f() {{ ret {ty} {constant} }}"))]);
        assert_eq!(folder.llathe("run --interpret in.ll --invoke f").quiet(), format!("{printed}\n"));
        // Wasm has no `x86_fp80`.
        if ty != "x86_fp80" {
            assert_eq!(folder.llathe("run in.ll --invoke f").quiet(), format!("{printed}\n"));
        }
    }
}
