//! Seeded random numbers and control-flow graphs.

pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// A number below `bound`, by SplitMix64.
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % bound as u64) as usize
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// The successors of each of `size` blocks, of which 0 is the entry. About one edge in `odds` may go anywhere,
    /// and the others go a little forwards. Some blocks may be unreachable, and some cycles irreducible or endless.
    pub fn graph(&mut self, size: usize, odds: usize) -> Vec<Vec<usize>> {
        let successors = |from: usize| {
            let count = if from + 1 == size { 0 } else { self.pick(&[0, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3]) };
            let target = |_| match self.below(odds) {
                0 => 1 + self.below(size - 1),
                _ => (from + 1 + self.below(3)).min(size - 1),
            };
            (0..count).map(target).collect()
        };
        (0..size).map(successors).collect()
    }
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
