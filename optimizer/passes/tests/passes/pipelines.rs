use llathe_ir::Serial;
use llathe_passes::{Pipeline, RunOptions};

use crate::support::{optimize, parse};

const SUM: &str = "
    define internal i32 @twice(i32 %x) {
      %slot = alloca i32
      store i32 %x, ptr %slot
      %v = load i32, ptr %slot
      %r = add i32 %v, %v
      ret i32 %r
    }
    define i32 @f() ATTRIBUTES {
      %r = call i32 @twice(i32 21)
      ret i32 %r
    }";

#[test]
fn every_level_but_zero_optimizes() {
    let text = SUM.replace("ATTRIBUTES", "");
    for level in ["O1", "O2", "O3", "Os", "Oz"] {
        optimize(&format!("default<{level}>"), &text).has("ret i32 42").lacks("@twice");
    }
    optimize("default<O0>", &text).has("alloca");
}

#[test]
fn optnone_is_honoured() {
    optimize("default<O2>", &SUM.replace("ATTRIBUTES", "noinline optnone")).function("f").has("call i32 @twice");
}

#[test]
fn adaptors_may_be_left_out() {
    let text = SUM.replace("ATTRIBUTES", "");
    let nested =
        optimize("module(function(sroa),cgscc(inline),function(instcombine<no-verify-fixpoint>),globaldce)", &text);
    assert_eq!(optimize("sroa, inline, instcombine, globaldce", &text).text(), nested.text());
    nested.has("ret i32 42");
}

#[test]
fn a_later_run_finds_what_a_change_has_opened_up() {
    let text = "
        declare void @note()
        define i32 @f(i32 %x, ptr %p) {
          %low = and i32 %x, 3
          store i32 %low, ptr %p
          %same = load i32, ptr %p
          %doubled = shl i32 %same, 1
          %more = or i32 %doubled, 1
          %small = icmp ult i32 %more, 8
          br i1 %small, label %yes, label %no
        no:
          call void @note()
          br label %yes
        yes:
          ret i32 0
        }";
    optimize("instcombine,simplifycfg,instcombine,simplifycfg", text).has("call void @note");
    optimize("instcombine,simplifycfg,early-cse,instcombine,simplifycfg", text).lacks("br ").lacks("call");
}

#[test]
fn compacting_bodies_frees_ids_and_changes_no_output() {
    let samples = [
        include_str!("../../../../web/playground/examples/calculator.ll"),
        include_str!("../../../../web/playground/examples/iterators.ll"),
        include_str!("../../../../tests/programs/numba_entropy.ll"),
    ];
    let run = |text: &str, compact: bool| {
        let (mut module, mut options) = (parse(text), RunOptions::default());
        (options.compact, options.verify_each) = (compact, true);
        Pipeline::parse("default<O3>").unwrap().run(&mut module, &options, &Serial).unwrap();
        assert!(module.definitions().all(|f| f.use_lists_are_consistent()));
        (module.to_string(), module.definitions().map(|f| f.inst_id_bound()).sum::<usize>())
    };
    let mut freed = 0;
    for text in samples {
        let (plain, compacted) = (run(text, false), run(text, true));
        assert_eq!(plain.0, compacted.0);
        freed += plain.1 - compacted.1;
    }
    assert!(freed > 0);
}
