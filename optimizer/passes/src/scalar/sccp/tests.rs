//! What `sccp` finds, and what it must leave.

use llathe_ir::Serial;
use llathe_ir::text::{self, ReadOptions};

use crate::{Pipeline, RunOptions};

fn propagate(source: &str) -> String {
    let mut module = text::parse(source.as_bytes(), &ReadOptions::default(), &Serial).unwrap();
    Pipeline::parse("sccp,verify").unwrap().run(&mut module, &RunOptions::default(), &Serial).unwrap();
    String::from_utf8(text::print(&module, &Serial)).unwrap()
}

/// A loop that changes `%x` only when it is not `start`.
fn guarded_loop(start: i32) -> String {
    propagate(&format!(
        "define i32 @f(i1 %again) {{
         entry:
           br label %head
         head:
           %x = phi i32 [{start}, %entry], [%next, %tail]
           switch i32 %x, label %step [i32 1, label %tail]
         step:
           %more = add i32 %x, 2
           br label %tail
         tail:
           %next = phi i32 [%x, %head], [%more, %step]
           br i1 %again, label %head, label %done
         done:
           ret i32 %next
         }}"
    ))
}

#[test]
fn a_constant_survives_a_loop_whose_other_path_is_never_taken() {
    let out = guarded_loop(1);
    assert!(out.contains("ret i32 1") && !out.contains("step:") && !out.contains("switch"), "{out}");
    let out = guarded_loop(2);
    assert!(out.contains("ret i32 %next") && out.contains("switch"), "{out}");
}

#[test]
fn fields_of_a_struct_are_tracked_apart() {
    let out = propagate(
        "define i32 @f(i1 %c, i32 %x) {
           %a = insertvalue {i32, i32} {i32 7, i32 poison}, i32 %x, 1
           %either = select i1 %c, {i32, i32} %a, {i32, i32} {i32 7, i32 0}
           %tag = extractvalue {i32, i32} %either, 0
           %payload = extractvalue {i32, i32} %either, 1
           %sum = add i32 %tag, %payload
           ret i32 %sum
         }",
    );
    assert!(out.contains("add i32 7, %payload"), "{out}");
}

#[test]
fn undef_takes_the_value_that_it_meets_for_all_uses() {
    let out = propagate(
        "define i32 @f(i1 %again) {
         entry:
           br label %head
         head:
           %x = phi i32 [undef, %entry], [5, %head]
           %double = mul i32 %x, 2
           br i1 %again, label %head, label %done
         done:
           ret i32 %double
         }",
    );
    assert!(out.contains("ret i32 10") || out.contains("i32 5, 2"), "{out}");
}
