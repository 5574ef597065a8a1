//! Packs variables into locals, first fit in the order in which their ranges start.
//!
//! Only the first locals of each type are searched for holes, which keeps the cost linear. Later ones are reused when
//! everything in them has ended.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use llathe_ir::Sort;

use super::liveness::Variable;
use crate::ValType;
use crate::graph::NONE;

/// How many locals of each type are searched.
const SEARCHED: usize = 128;
/// While there are fewer locals than this, another costs nothing: its index is still one byte, with room to spare.
const PLENTY: usize = 96;

/// A local, with the spans in which it is taken. The latest comes first, so that those in the past are popped.
struct Occupied {
    local: u32,
    spans: Vec<(u32, u32)>,
}

impl Occupied {
    fn is_free(&mut self, wanted: &[(u32, u32)]) -> bool {
        while self.spans.pop_if(|span| span.1 <= wanted[0].0).is_some() {}
        let mut taken = self.spans.iter().rev().peekable();
        for &(start, end) in wanted {
            while taken.next_if(|span| span.1 <= start).is_some() {}
            match taken.peek() {
                Some(span) if span.0 < end => return false,
                Some(_) => {}
                None => break,
            }
        }
        true
    }

    fn take(&mut self, wanted: &[(u32, u32)]) {
        let later = self.spans.partition_point(|span| span.0 > wanted[wanted.len() - 1].0);
        self.spans.extend(wanted.iter().rev());
        self.spans[later..].sort_on(|&span| Reverse(span));
    }
}

#[derive(Default)]
struct Pool {
    searched: Vec<Occupied>,
    /// The other locals, by the position from which they are free.
    others: BinaryHeap<Reverse<(u32, u32)>>,
}

impl Pool {
    fn reuse(&mut self, wanted: &[(u32, u32)]) -> Option<u32> {
        if let Some(index) = self.searched.iter_mut().position(|occupied| occupied.is_free(wanted)) {
            self.searched[index].take(wanted);
            return Some(self.searched[index].local);
        }
        let mut earliest = self.others.peek_mut().filter(|earliest| earliest.0.0 <= wanted[0].0)?;
        earliest.0.0 = wanted[wanted.len() - 1].1;
        Some(earliest.0.1)
    }

    fn add(&mut self, local: u32, wanted: &[(u32, u32)]) {
        if self.searched.len() < SEARCHED {
            self.searched.push(Occupied { local, spans: wanted.iter().rev().copied().collect() });
        } else {
            self.others.push(Reverse((wanted[wanted.len() - 1].1, local)));
        }
    }
}

/// Returns the local of each variable that has a range, and the type of each local.
pub(super) fn color(variables: &[Variable], parameters: usize) -> (Vec<u32>, Vec<ValType>) {
    let starts =
        (0..).zip(variables).filter_map(|(index, variable)| Some((variable.range.segments().first()?.start, index)));
    let mut order: Vec<(u32, u32)> = starts.collect();
    order.sort_values();
    let mut pools: [Pool; 8] = Default::default();
    let mut colors = vec![NONE; variables.len()];
    let mut locals = Vec::new();
    let mut wanted: Vec<(u32, u32)> = Vec::new();
    for (_, index) in order {
        let variable = &variables[index as usize];
        // Writing a constant is needless if the local still holds it from earlier, or from the start.
        let has_room = locals.len() < PLENTY;
        let keeps_holes = has_room && variable.constants > 1;
        let is_fresh = (index as usize) < parameters || has_room && variable.takes_zero;
        wanted.clear();
        for segment in variable.range.segments() {
            match wanted.last_mut() {
                Some(last) if keeps_holes || last.1 == segment.start => last.1 = segment.end,
                _ => wanted.push((segment.start, segment.end)),
            }
        }
        let pool = &mut pools[variable.ty as usize];
        let reused = if is_fresh { None } else { pool.reuse(&wanted) };
        colors[index as usize] = reused.unwrap_or_else(|| {
            pool.add(locals.len() as u32, &wanted);
            locals.push(variable.ty);
            locals.len() as u32 - 1
        });
    }
    (colors, locals)
}
