//! Merges functions that differ only in a few constants.
//!
//! One new function takes those as further parameters, and each of the old ones just calls it. Callees do not
//! vary, as that would take the addresses of functions, for which a loader may have none.

use rustc_hash::FxHashMap;

use super::{Unit, parameter_for};
use crate::ValType;
use crate::code::Op;
use crate::flow::MOST_LOCALS;
use crate::module::MOST_PARAMETERS;
use crate::output::Lowered;

const MOST_DIFFERENCES: usize = 6;
/// The bytes of a function without instructions: its type, its size, its locals and its `end`.
pub(super) const EMPTY_FUNCTION: u32 = 4;
/// What each function has to save, for the call that it gains.
const LEAST_SAVING: u32 = 16;

/// An instruction, as far as it has to be the same.
#[derive(PartialEq, Eq, Hash)]
enum Part {
    Same(Op),
    Constant(ValType),
}

pub(super) fn merge(lowered: &mut Lowered, units: &mut Vec<Unit>) {
    let (mut sets, mut numbers) = (Vec::<Vec<usize>>::new(), FxHashMap::default());
    // A chain of tail calls would leave the frame of each caller of the shared function behind.
    let makes_tail_call =
        |unit: &Unit| unit.code.ops.iter().any(|op| matches!(op, Op::TailCall(..) | Op::TailCallIndirect(..)));
    for (index, unit) in units.iter().enumerate().filter(|(_, unit)| !makes_tail_call(unit)) {
        let nexts = unit.code.instructions().skip(1).map(Some).chain([None]);
        let parts = unit.code.instructions().zip(nexts).map(|(op, next)| match (op, parameter_for(op, next)) {
            (_, Some(ty)) => Part::Constant(ty),
            (Op::Take(local), _) => Part::Same(Op::Get(local)),
            _ => Part::Same(op),
        });
        let key = (&unit.signature, &unit.code.locals, &unit.code.vectors, &unit.signatures, parts.collect::<Vec<_>>());
        let number = *numbers.entry(key).or_insert(sets.len());
        sets.resize(sets.len().max(number + 1), Vec::new());
        sets[number].push(index);
    }
    drop(numbers);
    for set in sets.iter().filter(|set| set.len() > 1) {
        let shared = merge_set(lowered, units, set);
        units.extend(shared);
    }
}

fn merge_set(lowered: &mut Lowered, units: &mut [Unit], set: &[usize]) -> Option<Unit> {
    let bodies: Vec<Vec<Op>> = set.iter().map(|&index| units[index].code.instructions().collect()).collect();
    // What each function passes for each new parameter, and which of those stands for each instruction.
    let (mut columns, mut parameters) = (Vec::<Vec<Op>>::new(), Vec::new());
    for at in 0..bodies[0].len() {
        let column: Vec<Op> =
            bodies.iter().map(|ops| ops[at]).filter(|&op| parameter_for(op, None).is_some()).collect();
        parameters.push(column.iter().any(|&op| op != column[0]).then(|| {
            columns.iter().position(|known| *known == column).unwrap_or_else(|| {
                columns.push(column);
                columns.len() - 1
            })
        }));
        (columns.len() <= MOST_DIFFERENCES).then_some(())?;
    }
    let (first, count) = (&units[set[0]], set.len() as u32);
    let own = first.signature.params.len() as u32;
    let size: u32 = bodies[0].iter().map(|op| op.size()).sum();
    let thunks: u32 = columns.iter().flatten().map(|op| op.size()).sum::<u32>() + count * (2 * own + 3 + LEAST_SAVING);
    let params = own as usize + columns.len();
    let is_too_large = params > MOST_PARAMETERS || params + first.code.locals.len() > MOST_LOCALS;
    if count * size <= size + EMPTY_FUNCTION + thunks || is_too_large {
        return None;
    }

    let mut signature = first.signature.clone();
    signature.params.extend(columns.iter().filter_map(|column| parameter_for(column[0], None)));
    let mut shared = first.offshoot(lowered, &format!("{}.shared", lowered.symbol(first.id).name), signature);
    shared.code.locals.clone_from(&first.code.locals);
    for (mut op, parameter) in bodies[0].iter().copied().zip(parameters) {
        op.local_mut().into_iter().filter(|local| **local >= own).for_each(|local| *local += columns.len() as u32);
        shared.code.ops.push(parameter.map_or(op, |number| Op::Get(own + number as u32)));
    }
    for (member, &index) in set.iter().enumerate() {
        let Unit { code, debug, .. } = &mut units[index];
        code.ops = (0..own).map(Op::Get).chain(columns.iter().map(|it| it[member])).chain([shared.call()]).collect();
        (code.locals, *debug) = (Vec::new(), None);
    }
    Some(shared)
}
