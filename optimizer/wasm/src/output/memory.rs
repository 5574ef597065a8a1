//! Gives segments their addresses, and finds the bytes of a finished module's memory that are not zero.

use std::ops::Range;

use llathe_ir::Sort;
use rustc_hash::FxHashMap;

use super::{Lowered, Runs, Segment, Symbol};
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
        let mut strings: FxHashMap<(&Runs, u32), SymbolId> = FxHashMap::default();
        let (mut placed, mut shared) = (Vec::new(), Vec::new());
        for (id, segment) in symbols.iter().filter_map(|&id| Some((id, lowered.symbol(id).segment()?))) {
            let first =
                if segment.is_string { *strings.entry((&segment.runs, segment.size)).or_insert(id) } else { id };
            if first == id { placed.push((id, segment)) } else { shared.push((id, first)) }
        }
        placed.sort_on(|&(_, segment)| match named_section(segment) {
            Some(name) => (false, name, 0),
            None => (segment.runs.0.is_empty(), "", u8::MAX - segment.align_log2),
        });
        let placed: Vec<SymbolId> = placed.into_iter().map(|(id, _)| id).collect();
        let (mut addresses, end) = lay_out(lowered, placed.iter().copied(), start)?;
        for (id, first) in shared {
            addresses[id as usize] = addresses[first as usize];
        }
        Ok(Self { addresses, end, placed })
    }

    /// The address for `__start_NAME` or `__stop_NAME`, if the module has such a section.
    pub fn section_bound(&self, lowered: &Lowered, symbol: &str) -> Option<u32> {
        let name = symbol.strip_prefix("__start_").or(symbol.strip_prefix("__stop_"))?;
        let mut members = self.placed.iter().filter_map(|&id| {
            let segment = lowered.symbol(id).segment().filter(|segment| segment.section == name)?;
            Some((self.addresses[id as usize], self.addresses[id as usize] + segment.size))
        });
        if symbol.starts_with("__start_") { Some(members.next()?.0) } else { Some(members.next_back()?.1) }
    }
}

/// The section that the program chose for the segment, if it did.
pub(super) fn named_section(segment: &Segment) -> Option<&str> {
    let is_usual = |name: &str| [".data", ".rodata", ".bss", ".tdata"].iter().any(|kind| name.starts_with(kind));
    Some(segment.section.as_str()).filter(|name| !is_usual(name))
}

/// Whether a program can reach the symbol without naming it, from the bounds of its section.
pub(super) fn is_found_by_section(symbol: &Symbol) -> bool {
    symbol.segment().and_then(named_section).is_some_and(|name| !name.starts_with('.'))
}

/// The stretches of memory to initialize, each with its address.
#[derive(Default)]
pub(super) struct Pieces(pub Vec<(u32, Vec<u8>)>);

impl Pieces {
    /// Adds the zeros that are missing for all of `range` to be written. Gives the long stretches instead if they `can_fill`.
    pub fn cover(&mut self, range: Range<u32>, can_fill: bool) -> Vec<Range<u32>> {
        /// Clearing a stretch takes about as many bytes as this.
        const SHORTEST_FILL: u32 = 32;
        let (mut gaps, mut done) = (Vec::new(), range.start);
        for (start, bytes) in
            std::mem::replace(&mut self.0, vec![(done, Vec::new())]).into_iter().chain([(range.end, Vec::new())])
        {
            if can_fill && start - done >= SHORTEST_FILL {
                gaps.push(done..start);
                self.0.push((start, Vec::new()));
            }
            let (first, piece) = self.0.last_mut().expect("there is a piece");
            piece.resize((start - *first) as usize, 0);
            piece.extend(&bytes);
            done = start + bytes.len() as u32;
        }
        self.0.retain(|(_, piece)| !piece.is_empty());
        gaps
    }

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
