//! What each subpass of `refprune` removes, and what must stay.

use llathe_ir::{Module, Serial};
use llathe_passes::{Pipeline, RefPruneStats, RunOptions};

use crate::support::parse;

pub fn prune(passes: &str, text: &str) -> (Module, RefPruneStats) {
    let mut module = parse(&format!("{text}\ndeclare void @NRT_incref(ptr)\ndeclare void @NRT_decref(ptr)"));
    let mut options = RunOptions::default();
    (options.verify_each, options.statistics) = (true, true);
    let report = Pipeline::parse(passes).unwrap().run(&mut module, &options, &Serial).unwrap();
    (module, RefPruneStats::from(&report.statistics))
}

/// The four counts for a body in which `+x` is an incref of `%x`, `-x` a decref and `raise` the store of an exception.
fn removed_by(passes: &str, body: &str) -> [u64; 4] {
    let expand = |word: &str| match word.split_at(1) {
        ("+", name) => format!("call void @NRT_incref(ptr %{name})\n"),
        ("-", name) => format!("call void @NRT_decref(ptr %{name})\n"),
        _ if word == "raise" => "store ptr null, ptr %excinfo, !numba_exception_output !{i1 true}\n".to_owned(),
        _ if word == "use" => "store i8 0, ptr %p\n".to_owned(),
        _ => format!("{word} "),
    };
    let body = body.split_whitespace().map(expand).collect::<String>().replace("%null", "null");
    let text = format!(
        "define void @f(ptr %p, ptr %q, i1 %c, ptr %excinfo) {{\n{body}\n}}
        @shared = global ptr null
        declare void @take(ptr)
        declare void @take_pair({{ i32, ptr }})
        declare void @look(ptr) memory(read)
        declare void @tick(i32)
        declare ptr @NRT_MemInfo_alloc_aligned(i64, i32)"
    );
    let RefPruneStats { basicblock, diamond, fanout, fanout_raise } = prune(passes, &text).1;
    [basicblock, diamond, fanout, fanout_raise]
}

fn removed(body: &str) -> [u64; 4] {
    removed_by("refprune", body)
}

/// Whether the pair around `middle` goes. It must be the same in one block, in a diamond and in a fanout.
fn pair_goes_around(before: &str, middle: &str) -> bool {
    let counts = [
        removed(&format!("{before} +p {middle} use -p ret void")),
        removed(&format!("{before} +p br i1 %c, label %a, label %b a: {middle} br label %b b: use -p ret void")),
        removed(&format!("{before} +p br i1 %c, label %a, label %b a: {middle} use -p ret void b: -p ret void")),
    ];
    assert!(counts == [[0; 4]; 3] || counts == [[2, 0, 0, 0], [0, 2, 0, 0], [0, 0, 3, 0]], "{counts:?}");
    counts != [[0; 4]; 3]
}

const DIAMOND: &str = "+p br i1 %c, label %a, label %b a: br label %b b: -p ret void";
const FANOUT: &str = "+p br i1 %c, label %a, label %b a: -p ret void b: -p ret void";
const RAISE: &str = "+p br i1 %c, label %a, label %b a: -p ret void b: raise ret void";

#[test]
fn pairs_and_null_calls_in_one_block_go() {
    assert_eq!(removed("+p +q +p use -p -q ret void"), [4, 0, 0, 0]);
    assert_eq!(removed("+null -null -null ret void"), [3, 0, 0, 0]);
    assert_eq!(removed("-p use +p ret void"), [2, 0, 0, 0]);
    assert_eq!(removed("+p use -q -p ret void"), [2, 0, 0, 0]);
    assert_eq!(removed("+p +q -p use -q ret void"), [4, 0, 0, 0]);
    assert_eq!(removed("+p -q ret void"), [0; 4]);
}

#[test]
fn parameters_pick_subpasses() {
    assert_eq!([DIAMOND, FANOUT, RAISE].map(removed), [[0, 2, 0, 0], [0, 0, 3, 0], [0, 0, 0, 2]]);
    let all =
        |passes| ["+p -p ret void", DIAMOND, FANOUT, RAISE].map(|body| removed_by(passes, body).iter().sum::<u64>());
    assert_eq!(all("refprune<per-bb>"), [2, 0, 0, 0]);
    assert_eq!(all("refprune<diamond>"), [0, 2, 0, 0]);
    assert_eq!(all("refprune<fanout>"), [0, 2, 3, 0]);
    assert_eq!(all("refprune<fanout-raise>"), [0, 2, 3, 2]);
    assert_eq!(all("refprune<no-fanout-raise>"), [2, 2, 3, 0]);
    assert_eq!(all("refprune<subgraph-limit=2>"), [2, 2, 0, 0]);
    assert_eq!(all("refprune<subgraph-limit=3>"), [2, 2, 3, 2]);
    assert!(Pipeline::parse("refprune<subgraph-limit=many>").is_err());
}

#[test]
fn unbalanced_paths_keep_their_calls() {
    for body in [
        "+p br i1 %c, label %a, label %b a: -p ret void b: ret void",
        "+p br i1 %c, label %a, label %b a: -p br label %b b: -p ret void",
        "br i1 %c, label %a, label %b a: +p br label %b b: -p ret void",
        "+p br label %a a: -p br i1 %c, label %a, label %b b: ret void",
        "br label %a a: +p br i1 %c, label %a, label %b b: -p ret void",
        "+p br label %a a: raise ret void",
    ] {
        assert_eq!(removed(body), [0; 4], "{body}");
    }
    assert_eq!(removed("+p br label %a a: use br i1 %c, label %a, label %b b: -p ret void"), [0, 2, 0, 0]);
}

#[test]
fn overlapping_pairs_all_go() {
    assert_eq!(removed("+p +q +excinfo br label %a a: -p -q -excinfo ret void"), [0, 6, 0, 0]);
    assert_eq!(removed("+q br label %a a: +p -q use -p ret void"), [2, 2, 0, 0]);
}

#[test]
fn a_callee_may_take_over_a_reference() {
    assert!(!pair_goes_around("", "call void @take(ptr %p)"));
    assert!(!pair_goes_around("", "call void @take(ptr %q)"));
    assert!(!pair_goes_around(
        "%s = insertvalue { i32, ptr } poison, ptr %p, 1",
        "call void @take_pair({ i32, ptr } %s)"
    ));
    assert!(!pair_goes_around("store ptr %p, ptr @shared", "call void @tick(i32 1)"));
    assert!(!pair_goes_around("call void @take(ptr %p)", "call void @tick(i32 1)"));
    assert!(!pair_goes_around("", "%old = atomicrmw sub ptr %q, i64 1 monotonic"));
    assert_eq!(removed("%o = load ptr, ptr @shared +o call void @tick(i32 1) use -o ret void"), [0; 4]);

    assert!(pair_goes_around("", "call void @look(ptr %p)"));
    assert!(pair_goes_around("", "call void @tick(i32 1)"));
    assert!(pair_goes_around("", "%new = call ptr @NRT_MemInfo_alloc_aligned(i64 8, i32 8) +new"));
}

#[test]
fn another_name_may_be_the_same_object() {
    let phi = "entry: br i1 %c, label %x, label %y x: br label %y y: %o = phi ptr [ %p, %entry ], [ %q, %x ]";
    assert!(!pair_goes_around(phi, "-o"));
    let pair = "%s = insertvalue [2 x ptr] poison, ptr %p, 0 %t = insertvalue [2 x ptr] %s, ptr %q, 1";
    assert!(!pair_goes_around(&format!("{pair} %o = extractvalue [2 x ptr] %t, 1"), "-o"));
    assert!(!pair_goes_around("store ptr %p, ptr @shared %o = load ptr, ptr @shared", "-o"));

    // Here the second name is known to be the first, so its decref is the partner and the last one stays.
    let known = format!("{pair} %o = extractvalue [2 x ptr] %t, 0");
    assert_eq!(removed(&format!("{known} +p use -o ret void")), [2, 0, 0, 0]);
    assert_eq!(removed(&format!("{known} +q use -o ret void")), [0; 4]);
}

#[test]
fn a_raise_must_really_leak_the_reference() {
    assert_eq!(removed(&RAISE.replace("raise", "raise -q use")), [0; 4]);
    assert_eq!(removed(&RAISE.replace("raise", "raise br label %more more: call void @take(ptr %p) use")), [0; 4]);
    assert_eq!(removed(&RAISE.replace("+p", "+p store ptr %p, ptr @shared")), [0; 4]);
    assert_eq!(removed(&RAISE.replace("raise", "store ptr null, ptr %excinfo, !other !{i1 true}")), [0; 4]);
    let shared = "br i1 %c, label %x, label %b x: +p br i1 %c, label %a, label %b a: -p ret void b: raise ret void";
    assert_eq!(removed(shared), [0, 0, 0, 2]);
}

#[test]
fn a_raise_may_share_its_return_of_a_status() {
    let text = "
        define i32 @f(ptr %p, i1 %c, ptr %excinfo) {
          call void @NRT_incref(ptr %p)
          br i1 %c, label %fine, label %failed
        fine:
          call void @NRT_decref(ptr %p)
          br label %end
        failed:
          store ptr null, ptr %excinfo, !numba_exception_output !{i32 1}
          br label %end
        end:
          %status = phi i32 [ 0, %fine ], [ 1, %failed ]
          ret i32 %status
        }";
    assert_eq!(prune("refprune", text).1.fanout_raise, 2);
}

#[test]
fn statistics_add_subtract_and_print() {
    let first = RefPruneStats { basicblock: 4, diamond: 2, fanout: 0, fanout_raise: 5 };
    let second = RefPruneStats { fanout: 3, diamond: 2, ..RefPruneStats::default() };
    assert_eq!((first + second).to_string(), "basicblock=4 diamond=4 fanout=3 fanout_raise=5");
    assert_eq!(first + second - first, second);
    assert_eq!((second - first).total(), 3);
}
