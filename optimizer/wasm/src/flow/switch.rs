//! Expands switches into tables, bit tests, comparisons and a binary search over those.

use super::Flow;
use crate::code::{Cases, Exit, Op, Test, opcode};

/// A table is made for at least this many runs of values; fewer are compared one by one.
const FEWEST_IN_TABLE: usize = 4;
/// A table may have this many one-byte entries for each run, which would otherwise cost a comparison and a branch.
const ENTRIES_PER_RUN: u64 = 12;
/// Engines refuse a `br_table` with more than 65,520 entries.
const MOST_ENTRIES: u64 = 65_000;
/// Up to this many clusters are tried in turn rather than searched.
const MOST_IN_CHAIN: usize = 3;

/// Consecutive values with one target.
#[derive(Clone, Copy)]
struct Run {
    low: i64,
    high: i64,
    target: u32,
}

/// The number of values from the first run to the last, less one.
fn span(runs: &[Run]) -> u64 {
    runs[runs.len() - 1].high.abs_diff(runs[0].low)
}

pub(super) fn expand(flow: &mut Flow) {
    for index in 0..flow.blocks.len() {
        let exit = &mut flow.blocks[index].exit;
        if matches!(exit, Exit::Switch(_))
            && let Exit::Switch(cases) = std::mem::take(exit)
        {
            let first_new = flow.blocks.len();
            expand_one(flow, index as u32, &cases);
            for new in first_new..flow.blocks.len() {
                flow.blocks[new].origins = flow.blocks[index].origins.of_exit();
            }
        }
    }
}

fn expand_one(flow: &mut Flow, block: u32, cases: &Cases) {
    let mut default = cases.targets[cases.values.len()];
    let fallback = &flow.blocks[default as usize];
    if fallback.ops.is_empty() && fallback.exit == Exit::Unreachable {
        // The default is never taken, so the last case needs no test.
        default = cases.targets[cases.values.len().saturating_sub(1)];
    }
    let mut runs: Vec<Run> = Vec::new();
    for (&value, &target) in cases.values.iter().zip(&cases.targets).filter(|&(_, &target)| target != default) {
        match runs.last_mut() {
            Some(run) if run.target == target && run.high + 1 == value => run.high = value,
            _ => runs.push(Run { low: value, high: value, target }),
        }
    }
    if runs.is_empty() {
        let block = &mut flow.blocks[block as usize];
        block.ops.push(Op::Plain(opcode::DROP));
        block.exit = Exit::Jump(default);
        return;
    }
    let clusters = cluster(&runs);
    let mut expander = Expander { flow, wide: cases.wide, head: block, local: None };
    let mut work = vec![(block, clusters.as_slice())];
    while let Some((block, clusters)) = work.pop() {
        if clusters.len() > MOST_IN_CHAIN {
            let (below, above) = clusters.split_at(clusters.len() / 2);
            let halves = [expander.new_block(), expander.new_block()];
            expander.compare(block, 0, opcode::LT_S, above[0][0].low, halves);
            work.extend([(halves[1], above), (halves[0], below)]);
        } else if let [first, rest @ ..] = clusters {
            let otherwise = if rest.is_empty() { default } else { expander.new_block() };
            expander.test(block, first, default, otherwise);
            work.push((otherwise, rest));
        }
    }
}

/// Splits the runs greedily into dense groups and single runs.
fn cluster(mut runs: &[Run]) -> Vec<&[Run]> {
    /// How far to look past a gap for runs that make up for it.
    const LOOKAHEAD: usize = 32;
    let mut clusters = Vec::new();
    while !runs.is_empty() {
        let mut best = 1;
        for count in 2..=runs.len() {
            let entries = span(&runs[..count]);
            if entries >= MOST_ENTRIES || count > best + LOOKAHEAD {
                break;
            }
            if count >= FEWEST_IN_TABLE && entries < ENTRIES_PER_RUN * count as u64 || suits_bit_test(&runs[..count]) {
                best = count;
            }
        }
        clusters.extend(runs.split_off(..best));
    }
    clusters
}

fn suits_bit_test(runs: &[Run]) -> bool {
    runs.len() >= FEWEST_IN_TABLE && span(runs) < 64 && runs.iter().all(|run| run.target == runs[0].target)
}

struct Expander<'a> {
    flow: &'a mut Flow,
    wide: bool,
    /// The block that ends with the operand on the stack.
    head: u32,
    /// Where later tests find the operand.
    local: Option<u32>,
}

impl Expander<'_> {
    fn new_block(&mut self) -> u32 {
        self.keep_operand();
        self.flow.add(Vec::new(), Exit::Unreachable)
    }

    /// Sees that the operand is in a local. This must precede the first test if there is a second.
    fn keep_operand(&mut self) {
        if self.local.is_some() {
            return;
        }
        if let Some(op @ (Op::Get(_) | Op::Take(_) | Op::Tee(_))) = self.flow.blocks[self.head as usize].ops.last_mut()
        {
            if let Op::Take(local) = *op {
                *op = Op::Get(local);
            }
            self.local = op.local_mut().copied();
        } else {
            let scratch = self.flow.scratch(self.wide);
            self.flow.blocks[self.head as usize].ops.push(Op::Tee(scratch));
            self.local = Some(scratch);
        }
    }

    fn number(&self, value: i64) -> Op {
        if self.wide { Op::I64(value) } else { Op::I32(value as i32) }
    }

    /// Puts the operand less `base` on the stack.
    fn load(&mut self, block: u32, base: i64) -> &mut Vec<Op> {
        let subtraction = [self.number(base), Op::Plain(opcode::SUB.at(self.wide))];
        let ops = &mut self.flow.blocks[block as usize].ops;
        if block != self.head {
            ops.extend(self.local.map(Op::Get));
        }
        if base != 0 {
            ops.extend(subtraction);
        }
        ops
    }

    fn compare(&mut self, block: u32, base: i64, comparison: opcode::Pair, with: i64, targets: [u32; 2]) {
        let (number, wide) = (self.number(with), self.wide);
        let ops = self.load(block, base);
        let test = if comparison == opcode::EQ && with == 0 {
            ops.extend(wide.then_some(Op::Plain(opcode::EQZ.1)));
            Test::NONZERO.negated_if(!wide)
        } else {
            ops.push(number);
            Test::comparing(comparison.at(wide))
        };
        self.flow.blocks[block as usize].exit = Exit::Branch(test, targets);
    }

    /// Ends `block` with the test for one cluster. Values in its gaps go to `default`, those outside to `otherwise`.
    fn test(&mut self, block: u32, runs: &[Run], default: u32, otherwise: u32) {
        let Run { low, high, target } = runs[0];
        match runs.len() {
            1 if low == high => self.compare(block, 0, opcode::EQ, low, [target, otherwise]),
            1 => self.compare(block, low, opcode::LE_U, high.wrapping_sub(low), [target, otherwise]),
            _ if suits_bit_test(runs) => self.test_bits(block, runs, default, otherwise),
            _ => self.index_table(block, runs, default, otherwise),
        }
    }

    /// Leaves for `otherwise` unless the operand is within the runs, and returns the block that goes on.
    fn check_bounds(&mut self, block: u32, base: i64, runs: &[Run], otherwise: u32) -> u32 {
        let inside = self.new_block();
        self.compare(block, base, opcode::LE_U, runs[runs.len() - 1].high - base, [inside, otherwise]);
        inside
    }

    fn test_bits(&mut self, block: u32, runs: &[Run], default: u32, otherwise: u32) {
        let (low, high) = (runs[0].low, runs[runs.len() - 1].high);
        let base = if low >= 0 && high < 32 && default == otherwise { 0 } else { low };
        let mask = runs.iter().flat_map(|run| run.low..=run.high).fold(0u64, |mask, value| mask | 1 << (value - base));
        let inside = self.check_bounds(block, base, runs, otherwise);
        let (was_wide, wide) = (self.wide, self.wide || high - base >= 32);
        let ops = self.load(inside, base);
        ops.insert(0, if wide { Op::I64(mask as i64) } else { Op::I32(mask as i32) });
        ops.extend((wide && !was_wide).then_some(Op::Plain(opcode::I64_EXTEND_I32_U)));
        ops.push(Op::Plain(opcode::SHR_U.at(wide)));
        ops.extend(wide.then_some(Op::Plain(opcode::I32_WRAP_I64)));
        ops.extend([Op::I32(1), Op::Plain(opcode::AND.0)]);
        self.flow.blocks[inside as usize].exit = Exit::Branch(Test::NONZERO, [runs[0].target, default]);
    }

    fn index_table(&mut self, mut block: u32, runs: &[Run], default: u32, otherwise: u32) {
        // Up to three more entries take no more room than the subtraction that they save.
        let base = if (0..=3).contains(&runs[0].low) { 0 } else { runs[0].low };
        let mut targets = vec![otherwise; (runs[0].low - base) as usize];
        for run in runs {
            targets.resize((run.low - base) as usize, default);
            targets.resize((run.high - base) as usize + 1, run.target);
        }
        targets.push(otherwise);
        let wide = self.wide;
        if wide {
            block = self.check_bounds(block, base, runs, otherwise);
        }
        self.load(block, base).extend(wide.then_some(Op::Plain(opcode::I32_WRAP_I64)));
        self.flow.blocks[block as usize].exit = Exit::Table(targets);
    }
}
