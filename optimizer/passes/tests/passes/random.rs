//! Random control-flow graphs.

use llathe_ir::Random;

/// The successors of each of `size` blocks, of which 0 is the entry. About one edge in `odds` may go anywhere, and the
/// others go a little forwards. Some blocks may be unreachable, and some cycles irreducible or endless.
pub fn graph(random: &mut Random, size: usize, odds: usize) -> Vec<Vec<usize>> {
    let successors = |from: usize| {
        let count = if from + 1 == size { 0 } else { random.pick(&[0, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3]) };
        let target = |_| match random.index(odds) {
            0 => 1 + random.index(size - 1),
            _ => (from + 1 + random.index(3)).min(size - 1),
        };
        (0..count).map(target).collect()
    };
    (0..size).map(successors).collect()
}

/// The end of a block with these successors, which are named `%bN`. `choice` is an `i32` that picks among them.
pub fn terminator(successors: &[usize], choice: &str) -> String {
    match successors {
        [] => "ret void".to_owned(),
        [only] => format!("br label %b{only}"),
        [default, rest @ ..] => {
            let cases: String =
                (0..).zip(rest).map(|(case, target)| format!("i32 {case}, label %b{target} ")).collect();
            format!("switch i32 {choice}, label %b{default} [ {cases}]")
        }
    }
}
