//! The scalar passes that move code or reshape the graph.

use crate::support::optimize;

#[test]
fn adce_removes_dead_branches_but_no_loop_that_may_spin() {
    let text = "
        define i32 @f(i32 %x) ATTRIBUTES {
        entry:
          %zero = icmp eq i32 %x, 0
          br i1 %zero, label %done, label %loop
        loop:
          %i = phi i32 [%x, %entry], [%next, %loop]
          %next = mul i32 %i, 3
          %more = icmp ne i32 %next, 1
          br i1 %more, label %loop, label %done
        done:
          ret i32 %x
        }";
    optimize("adce", &text.replace("ATTRIBUTES", "mustprogress")).lacks("br i1").lacks("mul");
    optimize("dce", &text.replace("ATTRIBUTES", "mustprogress")).counts("br i1", 2);
    optimize("adce", &text.replace("ATTRIBUTES", "")).counts("br i1", 2);
}

#[test]
fn an_edge_skips_the_branch_that_its_range_decides() {
    let text = "
        declare void @note(i32)
        define i32 @f(i32 %x) {
          %tiny = icmp ult i32 %x, 4
          br i1 %tiny, label %side, label %test
        side:
          call void @note(i32 1)
          br label %test
        test:
          call void @note(i32 2)
          %small = icmp ult i32 %x, 10
          br i1 %small, label %yes, label %no
        yes:
          ret i32 1
        no:
          ret i32 0
        }";
    optimize("jump-threading", text).counts("@note(i32 2)", 2);
    optimize("jump-threading<threshold=0>", text).counts("@note(i32 2)", 1);
    optimize("jump-threading", &text.replace("@note(i32)", "@note(i32) convergent")).counts("@note(i32 2)", 1);
}

#[test]
fn what_can_trap_is_not_speculated() {
    let text = "
        define i32 @f(i32 %x, i32 %y, ptr %p, i1 %c) {
        entry:
          br i1 %c, label %side, label %join
        side:
          %v = OPERATION
          br label %join
        join:
          %r = phi i32 [%v, %side], [0, %entry]
          ret i32 %r
        }";
    optimize("default<O3>", &text.replace("OPERATION", "add i32 %x, %y")).has("select");
    for operation in ["udiv i32 %x, %y", "load i32, ptr %p"] {
        optimize("default<O3>", &text.replace("OPERATION", operation)).has("br i1").lacks("select");
    }
}

#[test]
fn a_value_sinks_but_not_past_a_write_to_it() {
    let text = "
        define i32 @f(ptr %p, i32 %x, i1 %c) {
          %square = mul i32 %x, %x
          %old = load i32, ptr %p
          store i32 0, ptr %p
          br i1 %c, label %needed, label %done
        needed:
          %r = add i32 %square, %old
          ret i32 %r
        done:
          ret i32 0
        }";
    let out = optimize("sink", text);
    let (before, after) = out.text().split_once("needed:").unwrap();
    assert!(before.contains("load") && after.contains("mul"), "{}", out.text());
}

#[test]
fn tail_recursion_becomes_a_loop_unless_the_frame_escapes() {
    let text = "
        declare void @keep(ptr)
        define i32 @factorial(i32 %n) {
          %slot = alloca i32
          ESCAPE
          %last = icmp eq i32 %n, 0
          br i1 %last, label %one, label %again
        one:
          ret i32 1
        again:
          %less = sub i32 %n, 1
          %rest = call i32 @factorial(i32 %less)
          %r = mul nsw i32 %n, %rest
          ret i32 %r
        }";
    optimize("tailcallelim", &text.replace("ESCAPE", "")).lacks("call i32").counts("phi", 2).lacks("nsw");
    optimize("tailcallelim", &text.replace("ESCAPE", "call void @keep(ptr %slot)")).has("= call i32 @factorial");
    optimize("tailcallelim", &text.replace("ESCAPE", "").replace("mul", "sub")).has("tail call i32 @factorial");
}

const SHAPES: &str = "
    define i32 @f(i32 %0) {
    entry:
      %1 = add i32 %0, 1
      switch i32 %0, label %join [ i32 1, label %one  i32 2, label %one  i32 7, label %seven ]
    one:
      ret i32 %1
    seven:
      br label %join
    join:
      %r = phi i32 [1, %entry], [2, %seven]
      ret i32 %r
    }";

#[test]
fn shapes_are_normalized() {
    optimize("break-crit-edges", SHAPES).counts("br label", 4);
    optimize("mergereturn", SHAPES).counts("ret i32", 1);
    optimize("instnamer", SHAPES).lacks("%0").lacks("%1").has("%r = phi");
    optimize("reg2mem", SHAPES).lacks("phi").counts("alloca", 2);
    optimize("reg2mem,mem2reg", SHAPES).counts("phi", 1).lacks("alloca");
}

#[test]
fn a_lowered_switch_takes_the_same_ways() {
    optimize("lower-switch", SHAPES).lacks("switch");
    for (input, result) in [(0, 1), (1, 2), (2, 3), (3, 1), (7, 2), (-1, 1)] {
        let text = format!("{SHAPES} define i32 @g() {{ %r = call i32 @f(i32 {input})  ret i32 %r }}");
        let out = optimize("lower-switch,inline,instcombine,simplifycfg", &text);
        out.function("g").has(&format!("ret i32 {result}\n"));
    }
}

#[test]
fn atomics_and_invokes_are_lowered() {
    let text = "
        declare void @g()
        declare i32 @personality(...)
        define i32 @atomics(ptr %p) {
          store atomic i32 5, ptr %p seq_cst, align 4
          fence acquire
          %a = atomicrmw add ptr %p, i32 2 monotonic
          %b = cmpxchg ptr %p, i32 7, i32 9 seq_cst seq_cst
          %c = cmpxchg ptr %p, i32 7, i32 11 seq_cst seq_cst
          %r = load atomic i32, ptr %p acquire, align 4
          ret i32 %r
        }
        define void @invokes() personality ptr @personality {
          invoke void @g() to label %done unwind label %pad
        pad:
          %exception = landingpad { ptr, i32 } cleanup
          resume { ptr, i32 } %exception
        done:
          ret void
        }";
    optimize("lower-atomic,gvn", text).has("ret i32 9").lacks("fence").lacks("seq_cst").has("invoke void");
    optimize("lower-invoke", text).has("call void @g").lacks("landingpad").has("fence");
}

#[test]
fn a_branch_on_a_phi_of_comparisons_moves_to_them() {
    let text = "
        declare void @note(i1)
        define i32 @f(i1 %c, i32 %x, ptr %p) {
          br i1 %c, label %left, label %right
        left:
          %small = icmp ult i32 %x, 7
          br label %join
        right:
          %y = load i32, ptr %p
          %equal = icmp eq i32 %x, %y
          br label %join
        join:
          %holds = phi i1 [%small, %left], [%equal, %right]
          ; USE
          br i1 %holds, label %yes, label %no
        yes:
          ret i32 1
        no:
          ret i32 %x
        }";
    optimize("jump-threading", text).has("br i1 %small, label %yes").has("br i1 %equal, label %yes").lacks("phi");
    optimize("jump-threading", &text.replace("; USE", "call void @note(i1 %holds)")).has("br i1 %holds");
}
