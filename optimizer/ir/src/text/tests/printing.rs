//! Modules that passes have changed, and pieces of modules.

use super::{Backwards, lines, read};
use crate::text::{ReadOptions, inst_to_string, parse, print, type_to_string, value_to_string};
use crate::{Intrinsic, Type, Value};

#[test]
fn repeated_names_get_a_suffix_that_nothing_else_has() {
    let mut module = read("define void @f(i8 %x) { %y = freeze i8 %x  %x.1 = freeze i8 %y  ret void }");
    let mut editor = module.editors().next().unwrap();
    let first = editor.insts().next().unwrap();
    editor.set_name(first, b"x");
    assert_eq!(lines(&module.to_string())[1..3], ["%x.2 = freeze i8 %x", "%x.1 = freeze i8 %x.2"]);
}

#[test]
fn new_intrinsics_are_declared_and_unused_types_are_left_out() {
    let mut module = read("%unused = type { i8 }  define void @f(i8 %x) { ret void }");
    let mut editor = module.editors().next().unwrap();
    let ret = editor.insts().next().unwrap();
    editor.before(ret).call(Intrinsic::CtPop, Type::I8, &[Value::param(0)]);
    let wanted = "define void @f(i8 %x) {\n  %1 = call i8 @llvm.ctpop.i8(i8 %x)\n  ret void\n}\n\ndeclare i8 @llvm.ctpop.i8(i8)\n";
    assert_eq!(module.to_string(), wanted);
}

#[test]
fn metadata_that_names_a_deleted_global_is_null() {
    let mut module = read("@g = global i8 0  !n = !{!0}  !0 = !{ptr @g, i8 ptrtoint (ptr @g to i8)}");
    module.remove_global(module.cx.find_global("g").unwrap());
    assert_eq!(lines(&module.to_string()), ["!n = !{!0}", "!0 = !{null, null}"]);
}

#[test]
fn pieces_print_alone() {
    let module = read("%s = type { i8 }  define %s @f(ptr) {\n load %s, ptr %0\n br label %3\n3: ret %s %2 }");
    let function = module.definitions().next().unwrap();
    let load = function.insts().next().unwrap();
    assert_eq!(inst_to_string(function, load), "%2 = load %s, ptr %0, align 1");
    assert_eq!(value_to_string(function, load.into()), "%2");
    assert_eq!(value_to_string(function, function.id.into()), "@f");
    assert_eq!(type_to_string(&module.cx, function.global().value_type), "%s (ptr)");
    assert!(function.to_string().ends_with(&format!("\n\n{:50}; preds = %1\n  ret %s %2\n}}\n", "3:")));
}

#[test]
fn the_order_of_jobs_changes_nothing() {
    let function =
        |n| format!("define void @f{n}() #{n} {{ store i64 {n}000000000, ptr null, !note !{n}  ret void }}\n");
    let rest = |n| format!("attributes #{n} = {{ \"{n}\" }}\n!{n} = !{{!\"{}\"}}\n", n / 2);
    let text: String = (0..3000).map(function).chain((0..3000).map(rest)).collect();
    let module = parse(text.as_bytes(), &ReadOptions::default(), &Backwards).unwrap();
    assert!(print(&module, &Backwards) == read(&text).to_string().as_bytes());
}
