//! Finds the sequences that occur several times, up to the names of their locals.
//!
//! A local is known by the distance to its previous mention in the sequence (Baker, "Parameterized Duplication in
//! Strings"). The places are split by their first instruction, those parts by the second, and so on while a part has two.

use std::ops::Range;

use llathe_ir::Sort;

use super::text::{Text, local};
use crate::code::{Op, opcode};
use crate::graph::NONE;

/// The longest sequence. A distance in it fits the low byte of a key.
const MOST_INSTRUCTIONS: u32 = 255;
/// The steps for each instruction of the text. Only long runs of one pattern use them up.
const BUDGET_PER_POINT: usize = 64;

/// A sequence that could be a function.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Repeat {
    /// No more bytes than this can be saved.
    pub saving: i32,
    pub len: u32,
    /// Its part of the list of places.
    pub places: (u32, u32),
}

/// A sequence so far.
#[derive(Clone, Copy, Default)]
struct Prefix {
    len: u32,
    open_scopes: u32,
    bytes: i32,
    /// The locals that it reads before it writes them.
    inputs: i32,
}

impl Prefix {
    /// `None` if control could leave the sequence other than at its end.
    fn extended(mut self, op: Op, is_first_mention: bool) -> Option<Self> {
        match op {
            Op::Br(depth) | Op::BrIf(depth) | Op::Label(depth) if depth >= self.open_scopes => return None,
            Op::BrTable(_) | Op::Throw(_) | Op::Plain(opcode::ELSE | opcode::UNREACHABLE) if self.open_scopes == 0 => {
                return None;
            }
            Op::Plain(opcode::END) => self.open_scopes = self.open_scopes.checked_sub(1)?,
            Op::Get(_) | Op::Take(_) => self.inputs += i32::from(is_first_mention),
            _ => self.open_scopes += u32::from(op.opens_scope()),
        }
        Some(Self { len: self.len + 1, bytes: self.bytes + op.size() as i32, ..self })
    }
}

/// Gives the list of places, and the repeats in it.
pub(super) fn find(text: &Text, call_bytes: i32) -> (Vec<u32>, Vec<Repeat>) {
    let mut places: Vec<u32> = (0..text.points.len() as u32).collect();
    let mut work: Vec<(Range<usize>, Prefix)> = vec![(0..places.len(), Prefix::default())];
    let (mut repeats, mut keyed, mut budget) = (Vec::new(), Vec::new(), BUDGET_PER_POINT * places.len());
    while let Some((part, prefix)) = work.pop() {
        let Some(left) = budget.checked_sub(part.len()) else { break };
        budget = left;
        keyed.clear();
        keyed.extend(places[part.clone()].iter().map(|&place| {
            let point = &text.points[(place + prefix.len) as usize];
            let key = point
                .token
                .checked_mul(256)
                .map_or(NONE, |key| key | if point.back <= prefix.len { point.back } else { 0 });
            u64::from(key) << 32 | u64::from(place)
        }));
        keyed.sort_values();
        let mut end = part.start;
        for same in keyed.chunk_by(|a, b| a >> 32 == b >> 32) {
            let part = end..end + same.len();
            end = part.end;
            places[part.clone()].iter_mut().zip(same).for_each(|(place, &key)| *place = key as u32);
            let (key, op) = ((same[0] >> 32) as u32, text.points[(same[0] as u32 + prefix.len) as usize].op);
            let is_first_mention = local(op).is_some() && key as u8 == 0;
            let Some(longer) = prefix.extended(op, is_first_mention).filter(|_| same.len() > 1 && key != NONE) else {
                continue;
            };
            let each = longer.bytes - call_bytes - 2 * longer.inputs;
            let saving = each.saturating_mul(same.len() as i32) - longer.bytes - super::EMPTY_FUNCTION as i32;
            if longer.open_scopes == 0 && saving > 0 {
                repeats.push(Repeat { saving, len: longer.len, places: (part.start as u32, part.end as u32) });
            }
            if longer.len < MOST_INSTRUCTIONS {
                work.push((part, longer));
            }
        }
    }
    (places, repeats)
}
