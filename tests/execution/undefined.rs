//! What the interpreter reports.

use crate::support::Folder;

const DECLARATIONS: &str = "
    @fixed = constant i32 1
    declare ptr @malloc(i32)
    declare void @free(ptr)
    define ptr @leak() {\n %gone = alloca i32\n ret ptr %gone\n}
    define void @takes(ptr noundef nonnull %p) {\n ret void\n}
    define void @small(i8 noundef range(i8 0, 4) %x) {\n ret void\n}
    define void @needs(ptr dereferenceable(8) %p) {\n ret void\n}";

#[test]
fn undefined_behaviour_is_named_with_its_place() {
    let branch = "br i1 %c, label %a, label %a\na:";
    for (body, said) in [
        ("%q = sdiv i32 -2147483648, -1".into(), "division"),
        (format!("%x = add nsw i8 127, 1\n%c = icmp eq i8 %x, 0\n{branch}"), "a branch on poison"),
        (format!("%x = load i32, ptr %s\n%c = icmp eq i32 %x, 0\n{branch}"), "uninitialized"),
        ("%p = getelementptr i8, ptr %s, i32 4\nstore i8 0, ptr %p".into(), "offset 4 of a stack slot"),
        ("%p = getelementptr inbounds i8, ptr %s, i32 5\nstore i8 0, ptr %p".into(), "poison pointer"),
        ("%p = getelementptr i8, ptr %s, i32 1\nstore i16 0, ptr %p".into(), "not aligned to 2"),
        ("store i32 2, ptr @fixed".into(), "constant"),
        ("%p = call ptr @leak()\nstore i32 0, ptr %p".into(), "has returned"),
        ("%p = call ptr @malloc(i32 4)\ncall void @free(ptr %p)\ncall void @free(ptr %p)".into(), "already gone"),
        ("call void @llvm.lifetime.end(ptr %s)\nstore i32 0, ptr %s".into(), "outside its lifetime"),
        ("call void @takes(ptr null)".into(), "must be defined is poison"),
        ("call void @small(i8 4)".into(), "must be defined is poison"),
        ("call void @needs(ptr %s)".into(), "dereferenceable for 8"),
    ] {
        let source = format!(
            "define void @work() {{\n%s = alloca i32\n{body}\nret void\n}}\ndefine void @main() {{\ncall void @work()\nret void\n}}{DECLARATIONS}"
        );
        let ended = Folder::with(&[("in.ll", &source)]).llathe("run --interpret in.ll");
        ended.fails(134, &["undefined behaviour", said, "--> in.ll:", "in @work: ", "in @main: call void @work()"]);
    }
}

#[test]
fn limits_stop_a_program() {
    let endless = "define void @main() {\nbr label %a\na:\n%s = alloca [1000 x i8]\nbr label %a\n}";
    let folder =
        Folder::with(&[("in.ll", endless), ("deep.ll", "define void @main() {\ncall void @main()\nret void\n}")]);
    folder.llathe("run --interpret in.ll --max-steps 100").fails(1, &["limit on steps"]);
    folder.llathe("run --interpret in.ll --max-memory 64K").fails(1, &["limit on memory"]);
    folder.llathe("run --interpret deep.ll").fails(1, &["limit on nested calls", "more"]);
}

#[test]
fn any_data_layout_is_followed() {
    let source = "target datalayout = \"E-p:16:16\"\ndefine i8 @f() {\n%s = alloca i32\nstore i32 258, ptr %s\n%p = getelementptr ptr, ptr %s, i8 1\n%x = load i8, ptr %p\nret i8 %x\n}";
    assert_eq!(Folder::with(&[("in.ll", source)]).llathe("run --interpret in.ll --invoke f").quiet(), "1\n");
}
