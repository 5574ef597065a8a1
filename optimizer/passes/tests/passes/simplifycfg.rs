use crate::support::{Output, optimize};

fn simplify(body: &str) -> Output {
    let declarations = "declare void @use(i32)\ndeclare void @other()\ndeclare void @stop() noreturn";
    let text = format!("{declarations}\ndefine i32 @f(i1 %c, i32 %x, ptr %p) {{\nentry:\n{body}\n}}");
    optimize("simplifycfg", &text).function("f")
}

fn triangle(side: &str) -> Output {
    simplify(&format!(
        "br i1 %c, label %side, label %end
         side: %v = {side}
         br label %end
         end: %r = phi i32 [%v, %side], [0, %entry]
         ret i32 %r"
    ))
}

#[test]
fn constant_branches_leave_one_block() {
    simplify(
        "br i1 true, label %a, label %b
         a: switch i32 2, label %b [i32 1, label %b
                                    i32 2, label %end]
         b: br label %end
         end: %r = phi i32 [1, %a], [2, %b]
         ret i32 %r",
    )
    .lacks("br ")
    .has("ret i32 1");
}

#[test]
fn only_harmless_code_is_speculated() {
    triangle("add i32 %x, 1").has("select i1 %c, i32 %v, i32 0").lacks("br ");
    for side in ["udiv i32 1, %x", "load i32, ptr %p", "load volatile i32, ptr %p"] {
        triangle(side).has("br i1 %c").lacks("select");
    }
}

#[test]
fn nothing_follows_a_call_that_never_returns() {
    simplify("call void @stop()\ncall void @other()\nret i32 0").has("@stop").lacks("@other").has("unreachable");
}

#[test]
fn a_call_before_unreachable_stays_as_it_may_exit() {
    simplify("br i1 %c, label %a, label %b\na: call void @other()\nunreachable\nb: ret i32 0").has("@other");
    simplify("br i1 %c, label %a, label %b\na: store i32 0, ptr %p\nunreachable\nb: ret i32 0").lacks("br ");
}

#[test]
fn a_flag_that_is_set_and_tested_becomes_control_flow() {
    simplify(
        "br i1 %c, label %a, label %b
         a: call void @other()
         br label %test
         b: call void @use(i32 0)
         br label %test
         test: %flag = phi i32 [1, %a], [0, %b]
         %carried = phi i32 [10, %a], [%x, %b]
         %set = icmp ne i32 %flag, 0
         br i1 %set, label %yes, label %no
         yes: call void @use(i32 %carried)
         ret i32 1
         no: ret i32 %carried",
    )
    .counts("br ", 1)
    .has("@use(i32 10)")
    .has("ret i32 %x");
}

#[test]
fn an_empty_block_stays_when_its_edge_carries_another_value() {
    simplify(
        "switch i32 %x, label %end [i32 1, label %empty
                                    i32 5, label %far]
         empty: br label %end
         far: call void @other()
         br label %end
         end: %r = phi i32 [1, %entry], [2, %empty], [3, %far]
         ret i32 %r",
    )
    .has("[ 2, %empty ]");
}

#[test]
fn a_run_of_cases_is_a_range_check() {
    simplify(
        "switch i32 %x, label %no [i32 -1, label %yes
                                   i32 0, label %yes
                                   i32 1, label %yes]
         yes: call void @other()
         ret i32 1
         no: ret i32 0",
    )
    .has("add i32 %x, 1")
    .has("icmp ule i32 %0, 2");
}

#[test]
fn code_on_both_paths_is_kept_once() {
    simplify(
        "br i1 %c, label %a, label %b
         a: store i32 %x, ptr %p
         call void @other()
         call void @use(i32 1)
         br label %end
         b: store i32 %x, ptr %p
         call void @use(i32 2)
         br label %end
         end: ret i32 0",
    )
    .counts("store", 1)
    .counts("@use", 1)
    .counts("phi", 1);
}

#[test]
fn an_endless_empty_loop_stays() {
    simplify("br label %a\na: br label %b\nb: br label %a").counts("br ", 2).lacks("unreachable");
}

#[test]
fn a_block_whose_address_is_taken_survives() {
    let text = "
        @target = global ptr blockaddress(@f, %never)
        define void @f() {
          ret void
        never:
          ret void
        }";
    optimize("simplifycfg", text).has("blockaddress(@f, %never)").has("unreachable");
}

/// A switch on `%x` that picks `values` for the cases from 10 on, where `None` leaves a case out.
fn picking(values: &[Option<i32>], default: &str) -> String {
    let picked = || (10..).zip(values).filter_map(|(case, value)| Some((case, (*value)?)));
    let cases: String = picked().map(|(case, _)| format!("i32 {case}, label %c{case}\n")).collect();
    let blocks: String = picked().map(|(case, _)| format!("c{case}: br label %join\n")).collect();
    let entries: String = picked().map(|(case, value)| format!(", [{value}, %c{case}]")).collect();
    format!(
        "define i32 @g(i32 %x) {{
         entry: switch i32 %x, label %join [{cases}]
         {blocks}
         join: %r = phi i32 [{default}, %entry]{entries}
           ret i32 %r
         }}"
    )
}

#[test]
fn a_switch_that_picks_constants_becomes_a_lookup() {
    let forms = [
        ([Some(9), Some(6), Some(3), Some(0)], "mul"),
        ([Some(1), Some(5), None, Some(0)], "lshr"),
        ([Some(-1), None, Some(1 << 20), Some(4)], "load"),
    ];
    for (values, form) in forms {
        let text = picking(&values, "7");
        optimize("simplifycfg", &text).has("switch i32");
        optimize("simplifycfg<switch-to-lookup>", &text).lacks("switch i32").has(form);
        for x in 9..15usize {
            let caller = format!("define i32 @f() {{ %r = call i32 @g(i32 {x})  ret i32 %r }}");
            let expected = x.checked_sub(10).and_then(|index| *values.get(index)?).unwrap_or(7);
            let pipeline = "function(simplifycfg<switch-to-lookup>),cgscc(inline),function(sccp)";
            optimize(pipeline, &(text.clone() + &caller)).function("f").has(&format!("ret i32 {expected}\n"));
        }
    }
    let with_hole = picking(&[Some(1), Some(5), None, Some(0)], "%x");
    optimize("simplifycfg<switch-to-lookup>", &with_hole).has("switch i32");
}
