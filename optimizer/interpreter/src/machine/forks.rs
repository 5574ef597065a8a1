//! Runs the function before a pass once for each way in which its open choices can go.
//!
//! One run cannot stand for both sides of a branch, nor keep apart what a callee gives for each value of a `freeze`.
//! Several runs can. Together they have every behaviour of the function, and perhaps more, as a branch that is taken
//! teaches nothing about its condition.

use llathe_ir::{Block, Function, Inst, Op};
use llathe_libc::Result;

use super::Machine;
use crate::value::Val;

/// A path through the tree of choices, which is searched depth first.
#[derive(Default)]
pub(crate) struct Forks {
    /// For each choice, the way that is taken and how many there are.
    path: Vec<(usize, usize)>,
    /// How many choices the present run has made.
    depth: usize,
}

impl Forks {
    /// Which of `count` ways the present run takes.
    pub(super) fn choose(&mut self, count: usize) -> usize {
        if self.depth == self.path.len() {
            self.path.push((0, count));
        }
        self.depth += 1;
        self.path[self.depth - 1].0
    }

    /// The path of the next run, if one is left.
    pub fn following(mut self) -> Option<Self> {
        self.path.truncate(self.path.iter().rposition(|&(taken, count)| taken + 1 < count)? + 1);
        self.path.last_mut()?.0 += 1;
        Some(Self { depth: 0, ..self })
    }
}

impl<'m> Machine<'m> {
    /// Where a conditional branch or a switch goes.
    pub(super) fn successor(&mut self, f: Function<'m>, inst: Inst) -> Result<Block> {
        let mut value = self.get(f.operand(inst, 0))?;
        self.forget_address(&mut value);
        if let (Some(forks), Val::Word(word)) = (&mut self.forks, &value)
            && word.unknown.as_ref().is_some_and(|unknown| unknown.frozen)
        {
            let targets: Vec<Block> = f.successors(f.block_of(inst)).collect();
            return Ok(targets[forks.choose(targets.len())]);
        } else if matches!(f.op(inst), Op::CondBr) {
            let is_false = self.definite(value, "a branch on")?.bits.is_zero();
            return Ok(f.block_operand(inst, 1 + usize::from(is_false)));
        }
        let case = self.cx.ap_int(self.definite(value, "a switch on")?.bits);
        Ok(f.cases(inst).find(|entry| entry.0 == case).map_or(f.block_operand(inst, 1), |entry| entry.1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_leaf_of_an_uneven_tree_is_reached_once() {
        let (mut next, mut leaves) = (Some(Forks::default()), Vec::new());
        while let Some(mut forks) = next {
            let first = forks.choose(3);
            leaves.push((first, (first == 1).then(|| forks.choose(2))));
            next = forks.following();
        }
        assert_eq!(leaves, [(0, None), (1, Some(0)), (1, Some(1)), (2, None)]);
    }
}
