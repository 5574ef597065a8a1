//! Numbers the locals so that their declarations and their indices are short.

use std::cmp::Reverse;

use llathe_ir::Sort;

use crate::ValType;
use crate::code::Op;
use crate::graph::NONE;

/// The number of indices that fit in one byte.
const SHORT: usize = 128;

/// Drops unused locals, gives the busiest the short indices and groups them by type. Returns those to declare,
/// and the new number of each old one.
pub(super) fn renumber(ops: &mut [Op], locals: &[ValType], parameters: usize) -> (Vec<ValType>, Vec<u32>) {
    let mut uses = vec![0u32; locals.len()];
    ops.iter_mut().filter_map(Op::local_mut).for_each(|local| uses[*local as usize] += 1);
    let mut order: Vec<usize> = (parameters..locals.len()).filter(|&local| uses[local] > 0).collect();
    let short = SHORT.saturating_sub(parameters).min(order.len());
    if short < order.len() {
        order.sort_on(|&local| Reverse(uses[local]));
    }
    order[..short].sort_on(|&local| locals[local]);
    order[short..].sort_on(|&local| Reverse(locals[local]));
    let mut numbers: Vec<u32> = (0..parameters as u32).collect();
    numbers.resize(locals.len(), NONE);
    (parameters as u32..).zip(&order).for_each(|(number, &local)| numbers[local] = number);
    ops.iter_mut().filter_map(Op::local_mut).for_each(|local| *local = numbers[*local as usize]);
    (order.iter().map(|&local| locals[local]).collect(), numbers)
}
