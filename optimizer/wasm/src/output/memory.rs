//! Gives segments their addresses, and finds the bytes of a finished module's memory that are not zero.

use llathe_ir::Sort;
use rustc_hash::FxHashMap;

use super::{Lowered, Segment};
use crate::Error;
use crate::code::SymbolId;

/// A run of zeros longer than this costs more than the header of another data segment.
const LONGEST_GAP: usize = 12;
/// Engines refuse more than 100,000 data segments. Past this many, only much longer runs are left out.
const MANY_PIECES: usize = 30_000;
const LONGEST_GAP_AMONG_MANY: usize = 1 << 16;

pub(super) fn too_large() -> Error {
    Error::new("the data does not fit in the 4 GiB that wasm32 can address")
}

/// Places the segments one after another from `start`. Returns each symbol's address and the end.
pub(super) fn lay_out(
    lowered: &Lowered,
    segments: impl Iterator<Item = SymbolId>,
    start: u32,
) -> Result<(Vec<u32>, u32), Error> {
    let mut addresses = vec![0; lowered.symbols.len()];
    let mut end = start;
    for (id, segment) in segments.filter_map(|id| Some((id, lowered.symbol(id).segment()?))) {
        let align = 1u32.checked_shl(segment.align_log2.into()).ok_or_else(too_large)?;
        addresses[id as usize] = end.checked_next_multiple_of(align).ok_or_else(too_large)?;
        end = addresses[id as usize].checked_add(segment.size).ok_or_else(too_large)?;
    }
    Ok((addresses, end))
}

/// The memory of a finished module.
pub(super) struct Memory {
    pub addresses: Vec<u32>,
    pub end: u32,
    /// The segments that take room, in ascending order of address.
    pub placed: Vec<SymbolId>,
}

impl Memory {
    /// Equal strings share their bytes, segments of one named section lie together, and those of zeros come last.
    pub fn new(lowered: &Lowered, symbols: &[SymbolId], start: u32) -> Result<Self, Error> {
        let mut strings: FxHashMap<(&[u8], u32), SymbolId> = FxHashMap::default();
        let (mut placed, mut shared) = (Vec::new(), Vec::new());
        for (id, segment) in symbols.iter().filter_map(|&id| Some((id, lowered.symbol(id).segment()?))) {
            let first =
                if segment.is_string { *strings.entry((&segment.bytes, segment.size)).or_insert(id) } else { id };
            if first == id { placed.push((id, segment)) } else { shared.push((id, first)) }
        }
        placed.sort_on(|&(_, segment)| match named_section(segment) {
            Some(name) => (false, name, 0),
            None => (segment.bytes.is_empty() && segment.fixups.is_empty(), "", u8::MAX - segment.align_log2),
        });
        let placed: Vec<SymbolId> = placed.into_iter().map(|(id, _)| id).collect();
        let (mut addresses, end) = lay_out(lowered, placed.iter().copied(), start)?;
        for (id, first) in shared {
            addresses[id as usize] = addresses[first as usize];
        }
        Ok(Self { addresses, end, placed })
    }

    /// The addresses at which the named section begins and ends.
    pub fn section_bounds(&self, lowered: &Lowered, name: &str) -> Option<(u32, u32)> {
        let mut members = self.placed.iter().filter_map(|&id| {
            let segment = lowered.symbol(id).segment().filter(|segment| segment.section == name)?;
            Some((self.addresses[id as usize], self.addresses[id as usize] + segment.size))
        });
        let first = members.next()?;
        Some((first.0, members.next_back().unwrap_or(first).1))
    }
}

/// The section that the program chose for the segment, if it did.
pub(super) fn named_section(segment: &Segment) -> Option<&str> {
    Some(segment.section.as_str()).filter(|name| !name.starts_with('.'))
}

/// The stretches of memory to initialize, each with its address.
#[derive(Default)]
pub(super) struct Pieces(pub Vec<(u32, Vec<u8>)>);

impl Pieces {
    /// Adds bytes that lie above all earlier ones.
    pub fn add(&mut self, address: u32, bytes: &[u8]) {
        for (&byte, address) in bytes.iter().zip(address as usize..).filter(|&(&byte, _)| byte != 0) {
            let longest_gap = if self.0.len() < MANY_PIECES { LONGEST_GAP } else { LONGEST_GAP_AMONG_MANY };
            match self.0.last_mut() {
                Some((start, piece)) if address - *start as usize - piece.len() <= longest_gap => {
                    piece.resize(address - *start as usize, 0);
                    piece.push(byte);
                }
                _ => self.0.push((address as u32, vec![byte])),
            }
        }
    }
}
