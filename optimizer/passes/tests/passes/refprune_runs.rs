//! Runs random programs against a counting runtime, before and after `refprune`.
//!
//! A program counts references at random, so many of its runs use a freed object. Those prove nothing, and are left
//! out. Every other run must stay free of such a use, and end with the same counts.

use std::fmt::Write;

use llathe_ir::{Module, Random};
use llathe_passes::RefPruneStats;

use crate::machine::execute;
use crate::random::{graph, terminator};
use crate::refprune::prune;

const DECLARATIONS: &str = "
    declare i32 @choose() memory(read)
    declare void @use(ptr) memory(read)
    declare void @take(ptr)
    declare void @raised() memory(none)";

/// `%p` and `%q` may be one object, `%m` is either, and `%n` is whichever was last put in a slot.
fn program(random: &mut Random) -> String {
    let mut text = "define void @f(ptr %p, ptr %q, i1 %which, ptr %excinfo) {\n".to_owned();
    let size = 2 + random.index(7);
    for (index, successors) in graph(random, size, 8).iter().enumerate() {
        writeln!(text, "b{index}:").unwrap();
        if index == 0 {
            text += "%slot = alloca ptr\n%m = select i1 %which, ptr %p, ptr %q\nstore ptr null, ptr %slot\n";
        }
        for step in 0..random.index(3) + usize::from(index == 0) {
            let object = random.pick(&["%p", "%p", "%p", "%p", "%p", "%p", "%q", "%m", "null"]);
            let early = if index * 2 < size { "NRT_incref" } else { "NRT_decref" };
            let callee = random.pick(&[early, early, early, early, "NRT_incref", "NRT_decref", "use", "use", "take"]);
            match random.index(24) {
                0 => writeln!(text, "store ptr {object}, ptr %slot"),
                1 | 2 => {
                    writeln!(text, "%n{index}.{step} = load ptr, ptr %slot\ncall void @{callee}(ptr %n{index}.{step})")
                }
                _ => writeln!(text, "call void @{callee}(ptr {object})"),
            }
            .unwrap();
        }
        if successors.len() < 2 && random.index(3) == 0 {
            text += "store ptr null, ptr %excinfo, !numba_exception_output !{i1 true}\ncall void @raised()\n";
        }
        writeln!(text, "%c{index} = call i32 @choose()\n{}", terminator(successors, &format!("%c{index}"))).unwrap();
    }
    text + "}" + DECLARATIONS
}

struct Run {
    counts: [i64; 3],
    used_after_free: bool,
    raised: bool,
    returned: bool,
}

fn run(module: &Module, seed: u64) -> Run {
    let mut random = Random::new(seed);
    let arguments = [1, random.pick(&[1, 2]), random.pick(&[0, -1]), 9];
    let counts = [0, random.pick(&[1, 1, 2, 3]), random.pick(&[1, 2])];
    let (mut run, mut fuel) = (Run { counts, used_after_free: false, raised: false, returned: false }, 0..40);
    run.returned = execute(module, &arguments, &mut |name, arguments| {
        match (name, arguments) {
            ("choose", _) => return fuel.next().map(|_| random.index(3) as i64),
            ("raised", _) => run.raised = true,
            (_, &[object]) if object != 0 => {
                let count = &mut run.counts[object as usize];
                run.used_after_free |= *count == 0;
                *count += i64::from(name == "NRT_incref") - i64::from(matches!(name, "NRT_decref" | "take"));
            }
            _ => {}
        }
        (!run.used_after_free).then_some(0)
    });
    run
}

#[test]
fn no_object_is_freed_early_or_leaked() {
    let (mut removed, mut compared) = (RefPruneStats::default(), 0);
    for seed in 0..2000 {
        let mut random = Random::new(seed);
        let text = program(&mut random);
        let passes = random.pick(&["refprune", "mem2reg,refprune", "refprune<fanout>", "refprune<fanout-raise>"]);
        let (pruned, stats) = prune(passes, &text);
        if stats.total() == 0 {
            continue;
        }
        removed += stats;
        let original = prune("verify", &text).0;
        for input in 0..24 {
            let (before, after) = (run(&original, input), run(&pruned, input));
            if before.used_after_free {
                continue;
            }
            compared += 1;
            let leaks_less = before.raised && (0..3).all(|object| after.counts[object] <= before.counts[object]);
            let is_right = !after.used_after_free && (!before.returned || after.counts == before.counts || leaks_less);
            assert!(is_right, "seed {seed}, input {input}:\n{original}\n{pruned}");
        }
    }
    let RefPruneStats { basicblock, diamond, fanout, fanout_raise } = removed;
    assert!(compared > 3000 && basicblock.min(diamond).min(fanout).min(fanout_raise) > 10, "{compared}, {removed}");
}
