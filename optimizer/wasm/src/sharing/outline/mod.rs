//! Moves sequences of instructions that occur several times into functions of their own.
//!
//! What a sequence takes from the stack and the locals becomes parameters, and what it leaves there becomes results.
//! The sequence that saves most goes first. A call takes time, so each place has to save more the hotter it looks.

mod heat;
mod repeats;
mod text;

use std::collections::BinaryHeap;

use llathe_ir::Sort;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::similar::EMPTY_FUNCTION;
use super::{Unit, parameter_for};
use crate::Signature;
use crate::code::Op;
use crate::output::Lowered;
use repeats::Repeat;
use text::{Locals, Text, local};

/// Engines pass about this many in registers.
const MOST_PARAMETERS: u32 = 6;
/// More would go through memory in some engines, and save next to nothing.
const MOST_RESULTS: u32 = 1;
/// The bytes to save for a call that runs once in each call of its function, at `optsize` and at `minsize`. A sequence
/// that neither calls nor loops has to save three times as much.
const TOLL: f32 = 60.0;
const TOLL_FOR_SMALLEST: f32 = 10.0;
/// The steps of choosing for each instruction of the text.
const BUDGET_PER_POINT: usize = 512;

pub(super) fn outline(lowered: &mut Lowered, units: &mut Vec<Unit>) {
    // What has been outlined once stays whole, so that no place pays for two calls.
    let count = units.len();
    // Equal sequences go first, and then those that differ in constants.
    for vary in [false, true] {
        let text = Text::new(lowered, &units[..count], vary);
        let mut outliner = Outliner {
            text: &text,
            units,
            is_taken: vec![false; text.points.len()],
            calls: FxHashMap::default(),
            call_bytes: if count < 64 { 2 } else { 3 },
            budget: BUDGET_PER_POINT * text.points.len(),
        };
        outliner.choose(lowered);
        outliner.rewrite(count);
    }
}

struct Outliner<'a> {
    text: &'a Text,
    units: &'a mut Vec<Unit>,
    is_taken: Vec<bool>,
    /// For the start of each sequence that goes, its length and what takes its place.
    calls: FxHashMap<usize, (usize, Vec<Op>)>,
    call_bytes: i32,
    budget: usize,
}

/// What all occurrences of a sequence have in common. Positions count from its start.
struct Shape {
    len: usize,
    /// The first mention of each local, and whether any writes it.
    locals: SmallVec<[(usize, bool); 8]>,
    /// How many values it takes from the stack, and how many it leaves.
    pops: u32,
    pushes: u32,
    /// Whether it takes so long that one more call matters less.
    is_slow: bool,
}

/// The occurrences that one function can stand for.
#[derive(Default)]
struct Choice {
    saving: i32,
    starts: Vec<usize>,
    /// As sets of the shape's locals.
    inputs: Locals,
    outputs: Locals,
    /// The positions of the constants that differ.
    constants: Vec<usize>,
}

impl Outliner<'_> {
    fn choose(&mut self, lowered: &mut Lowered) {
        let (places, repeats) = repeats::find(self.text, self.call_bytes);
        let mut queue = BinaryHeap::from(repeats);
        while let Some(repeat) = queue.pop().filter(|_| self.budget > 0) {
            let (len, places) = (repeat.len as usize, &places[repeat.places.0 as usize..repeat.places.1 as usize]);
            self.budget = self.budget.saturating_sub(places.len());
            let is_free =
                |&start: &usize| !self.is_taken[start + len - 1] && !self.is_taken[start..][..len].contains(&true);
            let starts: Vec<usize> = places.iter().map(|&place| place as usize).filter(is_free).collect();
            let Some((shape, choice)) = (starts.len() > 1).then(|| self.best_choice(&starts, len)).flatten() else {
                continue;
            };
            // The others have not been looked at as closely, so one of them may yet be better.
            if queue.peek().is_none_or(|next| next.saving <= choice.saving) {
                self.extract(lowered, &shape, &choice);
            }
            queue.push(Repeat { saving: choice.saving, ..repeat });
        }
    }

    fn op(&self, at: usize) -> Op {
        self.text.points[at].op
    }

    fn bytes(&self, start: usize, len: usize) -> i32 {
        (start..start + len).map(|at| self.op(at).size() as i32).sum()
    }

    fn local_at(&self, at: usize) -> u32 {
        local(self.op(at)).expect("occurrences name locals at the same positions")
    }

    fn shape(&self, start: usize, len: usize) -> Shape {
        let (mut locals, mut lowest, mut is_slow) = (SmallVec::<[(usize, bool); 8]>::new(), u32::MAX, false);
        for at in start..start + len {
            let op = self.op(at);
            lowest = lowest.min(self.text.height(at).saturating_sub(op.arity().pops.into()));
            is_slow |= matches!(op, Op::Call(..) | Op::CallIndirect(..) | Op::Loop);
            if let Some(local) = local(op) {
                let writes = matches!(op, Op::Set(_) | Op::Tee(_));
                match locals.iter_mut().find(|known| self.local_at(start + known.0) == local) {
                    Some(known) => known.1 |= writes,
                    None => locals.push((at - start, writes)),
                }
            }
        }
        let (pops, pushes) = (self.text.height(start) - lowest, self.text.height(start + len) - lowest);
        Shape { len, locals, pops, pushes, is_slow }
    }

    /// The bytes that a call must save at this place, for the time that it takes.
    fn toll(&self, start: usize, shape: &Shape) -> i32 {
        let point = &self.text.points[start];
        let toll = if self.units[point.unit as usize].code.is_smallest { TOLL_FOR_SMALLEST } else { TOLL };
        (toll * point.heat * if shape.is_slow { 1.0 } else { 3.0 }) as i32
    }

    fn best_choice(&mut self, starts: &[usize], len: usize) -> Option<(Shape, Choice)> {
        let shape = self.shape(starts[0], len);
        self.budget = self.budget.saturating_sub(starts.len() * len / 4);
        if shape.pushes > MOST_RESULTS {
            return None;
        }
        let bytes = self.bytes(starts[0], len);
        let mut sites: Vec<((Locals, Locals), usize)> = Vec::new();
        for &start in starts {
            let (before, after) = (self.text.points[start].live, self.text.points[start + len].live);
            let (mut inputs, mut outputs): (Locals, Locals) = (0, 0);
            for (index, &(at, is_written)) in shape.locals.iter().enumerate() {
                let local = self.local_at(start + at);
                inputs |= (before >> local & 1) << index;
                outputs |= (after >> local & Locals::from(is_written)) << index;
            }
            let moved = 2 * (inputs.count_ones() + outputs.count_ones()) as i32;
            if shape.pushes + outputs.count_ones() <= MOST_RESULTS
                && bytes - self.call_bytes - moved > self.toll(start, &shape)
            {
                sites.push(((inputs, outputs), start));
            }
        }
        sites.sort_values();
        let choices = sites.chunk_by(|a, b| a.0 == b.0).filter(|same| same.len() > 1).filter_map(|same| {
            let (inputs, outputs) = same[0].0;
            let mut starts: Vec<usize> = same.iter().map(|site| site.1).collect();
            starts.dedup_by(|later, earlier| *later < *earlier + len);
            let differs = |&at: &usize| {
                let op = self.op(starts[0] + at);
                parameter_for(op, None).is_some() && starts.iter().any(|start| self.op(start + at) != op)
            };
            let constants: Vec<usize> = (0..len).filter(differs).collect();
            let bytes =
                self.bytes(starts[0], len) - constants.iter().map(|at| self.bytes(starts[0] + at, 1)).sum::<i32>();
            let each = bytes - self.call_bytes - 2 * (inputs.count_ones() + outputs.count_ones()) as i32;
            starts.retain(|&start| each > self.toll(start, &shape));
            let passed = shape.pops + constants.len() as u32;
            let declares = shape.locals.len() as u32 > inputs.count_ones();
            let once = bytes + (EMPTY_FUNCTION + 2 * (passed + outputs.count_ones() + u32::from(declares))) as i32;
            let saving = starts.iter().map(|&start| each - self.toll(start, &shape)).sum::<i32>() - once;
            let is_good = saving > 0 && passed + inputs.count_ones() <= MOST_PARAMETERS;
            is_good.then_some(Choice { saving, starts, inputs, outputs, constants })
        });
        let best = choices.max_by_key(|choice| choice.saving)?;
        Some((shape, best))
    }

    /// Makes the function, and notes its calls.
    fn extract(&mut self, lowered: &mut Lowered, shape: &Shape, choice: &Choice) {
        let (first, len) = (choice.starts[0], shape.len);
        let owner = &self.units[self.text.points[first].unit as usize];
        let among =
            |set: Locals| (0..).zip(&shape.locals).filter(move |(index, _)| set >> index & 1 != 0).map(|(_, it)| it.0);
        let types = |set| among(set).map(|at| owner.local_type(self.local_at(first + at)));
        let floor = self.text.height(first) - shape.pops;
        let constants = choice.constants.iter().filter_map(|at| parameter_for(self.op(first + at), None));
        let signature = Signature {
            params: self
                .text
                .stack_above(first, floor)
                .into_iter()
                .chain(constants)
                .chain(types(choice.inputs))
                .collect(),
            results: self.text.stack_above(first + len, floor).into_iter().chain(types(choice.outputs)).collect(),
        };
        let mut unit = owner.offshoot(lowered, "outlined", signature);
        unit.code.locals = types(!choice.inputs).collect();
        let old_locals = among(choice.inputs).chain(among(!choice.inputs)).map(|at| self.local_at(first + at));
        let numbers: FxHashMap<u32, u32> = old_locals.zip(shape.pops + choice.constants.len() as u32..).collect();
        let body = (0..len).map(|at| {
            let mut op = self.op(first + at);
            op.local_mut().into_iter().for_each(|local| *local = numbers[local]);
            choice.constants.binary_search(&at).map_or(op, |index| Op::Get(shape.pops + index as u32))
        });
        let results = among(choice.outputs).map(|at| Op::Get(numbers[&self.local_at(first + at)]));
        unit.code.ops = (0..shape.pops).map(Op::Get).chain(body).chain(results).collect();
        for &start in &choice.starts {
            let mut ops: Vec<Op> = choice.constants.iter().map(|at| self.op(start + at)).collect();
            ops.extend(among(choice.inputs).map(|at| Op::Get(self.local_at(start + at))).chain([unit.call()]));
            let end = ops.len();
            ops.extend(among(choice.outputs).map(|at| Op::Set(self.local_at(start + at))));
            ops[end..].reverse();
            self.calls.insert(start, (len, ops));
            self.is_taken[start..][..len].fill(true);
        }
        self.units.push(unit);
    }

    fn rewrite(&mut self, count: usize) {
        let mut at = 0;
        for unit in &mut self.units[..count] {
            // The locals that no longer get all their values.
            let (mut stale, mut end): (Locals, _) = (0, 0);
            for op in std::mem::take(&mut unit.code.ops) {
                let is_mark = matches!(op, Op::Location(_));
                if let Some((len, ops)) = self.calls.get(&at).filter(|_| !is_mark) {
                    end = at + len;
                    unit.code.ops.extend(ops);
                }
                if is_mark || at >= end {
                    unit.code.ops.push(op);
                } else if let Op::Set(local) | Op::Tee(local) = op {
                    stale |= 1 << local;
                }
                at += usize::from(!is_mark);
            }
            at += 1;
            join_writes_and_reads(&mut unit.code.ops);
            let is_stale = |local| stale.checked_shr(local).is_some_and(|rest| rest & 1 != 0);
            unit.debug.iter_mut().for_each(|info| info.forget_locals(&is_stale));
        }
    }
}

/// A call's result often goes to a local that is read at once.
fn join_writes_and_reads(ops: &mut Vec<Op>) {
    let (mut kept, mut last) = (0, None::<usize>);
    for index in 0..ops.len() {
        match (last, ops[index]) {
            (Some(last), Op::Get(local) | Op::Take(local)) if ops[last] == Op::Set(local) => ops[last] = Op::Tee(local),
            (_, op) => {
                last = if let Op::Location(_) = op { last } else { Some(kept) };
                ops[kept] = op;
                kept += 1;
            }
        }
    }
    ops.truncate(kept);
}
