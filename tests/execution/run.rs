//! Each program runs both compiled and interpreted.

use crate::support::{Ended, Folder};

fn both(folder: &Folder, arguments: &str, input: &str) -> [Ended; 2] {
    ["run", "run --interpret"].map(|command| folder.llathe_reading(&format!("{command} {arguments}"), input))
}

#[track_caller]
fn prints(source: &str, arguments: &str, expected: &str) {
    both(&Folder::with(&[("in.ll", source)]), &format!("in.ll {arguments}"), "")
        .into_iter()
        .for_each(|ended| assert_eq!(ended.quiet(), expected));
}

fn string(name: &str, text: &str) -> String {
    format!("@{name} = constant [{} x i8] c\"{}\\00\"\n", text.len() + 1, text.replace('\n', "\\0a"))
}

/// A `main` with this body, which can call these functions.
fn program(strings: &[(&str, &str)], body: &str) -> String {
    let strings: String = strings.iter().map(|(name, text)| string(name, text)).collect();
    format!(
        "{strings}define i32 @main(i32 %argc, ptr %argv) {{\n%s = alloca [64 x i8], align 8\n{body}\nret i32 0\n}}
        declare i32 @printf(ptr, ...)\ndeclare i32 @scanf(ptr, ...)\ndeclare i32 @puts(ptr)\ndeclare void @exit(i32)
        declare ptr @fopen(ptr, ptr)\ndeclare i32 @fputs(ptr, ptr)\ndeclare void @qsort(ptr, i32, i32, ptr)
        declare ptr @realloc(ptr, i32)\ndeclare ptr @strdup(ptr)\ndeclare ptr @strcat(ptr, ptr)\ndeclare i32 @atexit(ptr)\n"
    )
}

#[test]
fn main_gets_its_arguments_and_gives_the_exit_code() {
    let body = "%at = getelementptr ptr, ptr %argv, i32 2\n%word = load ptr, ptr %at\ncall i32 @puts(ptr %word)\ncall void @exit(i32 %argc)";
    for ended in both(&Folder::with(&[("in.ll", &program(&[], body))]), "in.ll -- one -two", "") {
        assert_eq!((ended.code, &*ended.out), (Some(3), "-two\n"), "{}", ended.errors);
    }
}

#[test]
fn an_invoked_function_takes_and_gives_any_type() {
    let source = "define { i128, float, <2 x i8> } @f(i128 %x, float %y, <2 x i8> %v) {
        %square = mul i128 %x, %x
        %a = insertvalue { i128, float, <2 x i8> } poison, i128 %square, 0
        %b = insertvalue { i128, float, <2 x i8> } %a, float %y, 1
        %c = insertvalue { i128, float, <2 x i8> } %b, <2 x i8> %v, 2
        ret { i128, float, <2 x i8> } %c\n}";
    prints(source, "--invoke f -- -10000000000 0.1 255,0x10", "100000000000000000000 0.1 -1 16\n");
    let folder = Folder::with(&[("in.ll", source)]);
    folder.llathe("run in.ll --invoke f -- 1").fails(2, &["takes (i128, float, <2 x i8>)"]);
    folder.llathe("run in.ll --invoke f -- 1 2 256,0").fails(2, &["`256,0` is not a value"]);
    folder.llathe("run in.ll").fails(1, &["no function `main`", "--invoke"]);
}

#[test]
fn printf_has_its_conversions() {
    for (format, args, expected) in [
        ("%5d|%-4d|%+.3d|%05d|%hhu", "i32 -42, i32 7, i32 5, i32 -3, i32 257", "  -42|7   |+005|-0003|1"),
        (
            "%#x %o %lld %c%% %*d",
            "i32 255, i32 8, i64 -9000000000, i32 65, i32 -3, i32 1",
            "0xff 10 -9000000000 A% 1  ",
        ),
        (
            "%.2f %e %g %g %G",
            "double 2.675, double 1234.5, double 1.0e-5, double 100.0, double 0x7FF0000000000000",
            "2.67 1.234500e+03 1e-05 100 INF",
        ),
        (
            "%a %.0f %#.0f %Lg",
            "double 3.0, double 2.5, double 1.0, fp128 0xL00000000000000004000800000000000",
            "0x1.8p+1 2 1. 3",
        ),
        ("%.2s|%4.1s", "ptr @format, ptr @format", "%.|   %"),
    ] {
        prints(
            &program(&[("format", format)], &format!("call i32 (ptr, ...) @printf(ptr @format, {args})")),
            "",
            expected,
        );
    }
}

#[test]
fn scanf_reads_standard_input() {
    let body = "%f = getelementptr i8, ptr %s, i32 8\n%w = getelementptr i8, ptr %s, i32 16
        %n = call i32 (ptr, ...) @scanf(ptr @in, ptr %s, ptr %f, ptr %w)\n%i = load i32, ptr %s\n%x = load double, ptr %f
        call i32 (ptr, ...) @printf(ptr @out, i32 %n, i32 %i, double %x, ptr %w)";
    let folder = Folder::with(&[("in.ll", &program(&[("in", "%i,%lf %3[a-z]"), ("out", "%d %d %g %s")], body))]);
    both(&folder, "in.ll", " -0x1f, 2.5e2\nword")
        .into_iter()
        .for_each(|ended| assert_eq!(ended.quiet(), "3 -31 250 wor"));
}

#[test]
fn the_library_allocates_and_calls_back() {
    let body = "call i32 @atexit(ptr @bye)\n%a = call ptr @strdup(ptr @text)\n%b = call ptr @realloc(ptr %a, i32 200000)
        call ptr @strcat(ptr %b, ptr @text)\ncall void @qsort(ptr %b, i32 10, i32 1, ptr @order)\ncall i32 @puts(ptr %b)";
    let more = "define i32 @order(ptr %a, ptr %b) {\n%x = load i8, ptr %a\n%y = load i8, ptr %b\n%r = call i32 @llvm.ucmp(i8 %x, i8 %y)\nret i32 %r\n}
        define void @bye() {\ncall i32 @puts(ptr @text)\nret void\n}
        @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @bye, ptr null }]";
    prints(&(program(&[("text", "lathe")], body) + more), "", "lathe\naaeehhlltt\nlathe\n");
}

#[test]
fn numba_frees_a_block_with_its_last_reference() {
    let body = "%m = call ptr @NRT_MemInfo_alloc_dtor(i32 8, ptr @gone)\ncall void @NRT_incref(ptr %m)\ncall void @NRT_decref(ptr %m)
        call i32 @puts(ptr @held)\ncall void @NRT_decref(ptr %m)";
    let more = "declare ptr @NRT_MemInfo_alloc_dtor(i32, ptr)\ndeclare void @NRT_incref(ptr)\ndeclare void @NRT_decref(ptr)
        define void @gone(ptr %data, i32 %size, ptr %info) {\ncall i32 (ptr, ...) @printf(ptr @freed, i32 %size)\nret void\n}";
    prints(&(program(&[("held", "held"), ("freed", "freed %d")], body) + more), "", "held\nfreed 8");
}

#[test]
fn files_need_a_granted_folder() {
    let body = "%at = getelementptr ptr, ptr %argv, i32 1\n%path = load ptr, ptr %at\n%file = call ptr @fopen(ptr %path, ptr @mode)
        %none = icmp eq ptr %file, null\nbr i1 %none, label %no, label %yes\nno:\nret i32 9\nyes:\ncall i32 @fputs(ptr @mode, ptr %file)";
    let folder = Folder::with(&[("in.ll", &program(&[("mode", "a")], body))]);
    std::fs::create_dir(folder.path("data")).unwrap();
    for arguments in ["in.ll -- data/x", "in.ll --dir data -- x", "in.ll --dir data -- data/../x"] {
        both(&folder, arguments, "").into_iter().for_each(|ended| assert_eq!(ended.code, Some(9), "{arguments}"));
    }
    both(&folder, "in.ll --dir data -- ./data/x", "").into_iter().for_each(|ended| drop(ended.quiet()));
    assert_eq!((folder.read("data/x"), folder.names().len()), (b"aa".to_vec(), 2));
}

#[test]
fn a_compiled_program_has_wasi() {
    let source = "@text = constant [3 x i8] c\"hi\\0a\"\n@pieces = global { ptr, i32 } { ptr @text, i32 3 }\n@written = global i32 0
        declare i32 @fd_write(i32, ptr, i32, ptr) \"wasm-import-module\"=\"wasi_snapshot_preview1\"
        define void @_start() {\ncall i32 @fd_write(i32 1, ptr @pieces, i32 1, ptr @written)\nret void\n}";
    assert_eq!(Folder::with(&[("in.ll", source)]).llathe("run in.ll").quiet(), "hi\n");
}

#[test]
fn a_missing_function_and_a_trap_are_told() {
    let folder = Folder::with(&[
        ("a.ll", &(program(&[], "call void @absent()") + "declare void @absent()")),
        ("b.ll", &program(&[], "call void @llvm.trap()")),
    ]);
    both(&folder, "a.ll", "")
        .into_iter()
        .for_each(|ended| ended.fails(1, &["`absent` is neither defined nor in the C library"]));
    both(&folder, "b.ll", "").into_iter().for_each(|ended| ended.fails(134, &["trapped"]));
}
