//! Bytes as memory holds them, and how scalars turn into bytes and back.

use llathe_ir::ApInt;
use smallvec::SmallVec;

use super::Fill;
use crate::value::{Class, Provenance, Shape, Val, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum State {
    /// The unknown bits are `undef`.
    Plain,
    /// The unknown bits have one fixed value.
    Frozen,
    Poison,
    /// Byte `part` of a pointer whose provenance is `link`.
    Pointer,
    /// The world's input byte number `link`, whose value is chosen when it is first read.
    Input,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell {
    pub state: State,
    pub bits: u8,
    pub unknown: u8,
    pub part: u8,
    /// In a plain or frozen byte, this is zero, or else the number of the bounded word of which it is byte `part`.
    pub link: u32,
}

pub(crate) type Cells = SmallVec<[Cell; 16]>;

impl Cell {
    pub const UNDEF: Self = Self { unknown: 0xff, ..Self::byte(0) };
    pub const POISON: Self = Self { state: State::Poison, ..Self::byte(0) };

    pub const fn byte(bits: u8) -> Self {
        Self { state: State::Plain, bits, unknown: 0, part: 0, link: 0 }
    }

    /// The number of the bounded word that it is a byte of.
    pub fn bound(self) -> Option<u32> {
        (self.link != 0 && matches!(self.state, State::Plain | State::Frozen)).then_some(self.link)
    }

    pub fn unwritten(fill: Fill, offset: u64) -> Self {
        match fill {
            Fill::Zero => Self::byte(0),
            Fill::Input(first) => Self { state: State::Input, link: first + offset as u32, ..Self::byte(0) },
            Fill::Undef | Fill::Initializer => Self::UNDEF,
        }
    }
}

/// Writes a scalar of `width` bits into `cells`, which are as many as it takes.
pub(crate) fn encode(value: &Val, width: u32, big_endian: bool, cells: &mut [Cell]) {
    let Val::Word(word) = value else { return cells.fill(Cell::POISON) };
    let byte = |int: &ApInt, index: usize| int.words().get(index / 8).map_or(0, |word| (word >> (index % 8 * 8)) as u8);
    let (state, link) = match &word.unknown {
        Some(unknown) => (
            if unknown.frozen { State::Frozen } else { State::Plain },
            unknown.bound.as_ref().map_or(0, |bound| bound.0),
        ),
        None if word.provenance != Provenance::NONE => (State::Pointer, word.provenance.0),
        _ => (State::Plain, 0),
    };
    for (index, cell) in cells.iter_mut().enumerate() {
        let unknown = word.unknown.as_ref().map_or(0, |unknown| byte(&unknown.mask, index));
        let part = if link != 0 { index as u8 } else { 0 };
        *cell = Cell { state, bits: byte(&word.bits, index), unknown, part, link };
    }
    // What is stored in the rest of the last byte is not specified.
    if let Some(last) = cells.last_mut().filter(|_| !width.is_multiple_of(8)) {
        last.unknown |= 0xff << (width % 8);
    }
    if big_endian {
        cells.reverse();
    }
}

/// Reads a scalar from `cells`, none of which is an input. `is_unsettled` tells the objects whose addresses must not
/// be relied on: a whole pointer to one keeps its provenance even as an integer, and a piece of one is unknown.
pub(crate) fn decode(cells: &[Cell], shape: Shape, big_endian: bool, is_unsettled: &dyn Fn(Provenance) -> bool) -> Val {
    let cell = |index: usize| cells[if big_endian { cells.len() - 1 - index } else { index }];
    let first = cell(0);
    let continues = |index| {
        let Cell { state, link, part, .. } = cell(index);
        state == State::Pointer && link == first.link && usize::from(part) == index
    };
    let is_whole = !matches!(shape.class, Class::Float(_)) && (0..cells.len()).all(continues);
    let (mut bytes, mut mask) = (SmallVec::<[u8; 16]>::new(), SmallVec::<[u8; 16]>::new());
    let (mut frozen, mut any_unknown) = (true, false);
    for cell in (0..cells.len()).map(cell) {
        let unknown = match cell.state {
            State::Poison => return Val::Poison,
            State::Pointer if !is_whole && is_unsettled(Provenance(cell.link)) => 0xff,
            _ => cell.unknown,
        };
        frozen &= unknown == 0 || cell.state != State::Plain;
        any_unknown |= unknown != 0;
        bytes.push(cell.bits);
        mask.push(unknown);
    }
    let mut word = Word::new(shape.class, ApInt::from_le_bytes(shape.width, &bytes));
    if any_unknown {
        word = word.with_unknown(&ApInt::from_le_bytes(shape.width, &mask), frozen);
    } else if is_whole && (shape.class == Class::Pointer || is_unsettled(Provenance(first.link))) {
        word.provenance = Provenance(first.link);
    }
    word.into()
}

/// The bits of a scalar or vector as one integer, with a mask of those that are poison. On a big-endian target the
/// first lane is the most significant.
pub(crate) fn lane_bits(value: &Val, lanes: usize, lane_width: u32, big_endian: bool) -> (Word, ApInt) {
    let width = lanes as u32 * lane_width;
    let (mut whole, mut poison) = (Word::new(Class::Int, ApInt::zero(width)), ApInt::zero(width));
    for lane in 0..lanes {
        let widen = |bits: &ApInt| bits.zext(width).shl(lane_start(lane, lanes, lane_width, big_endian));
        match value.element(lane) {
            Val::Word(word) => {
                whole.bits = &whole.bits | &widen(&word.bits);
                whole = whole.with_unknown(&widen(&word.mask()), !word.is_undef());
            }
            _ => poison = &poison | &widen(&ApInt::all_ones(lane_width)),
        }
    }
    (whole, poison)
}

/// The reverse of [`lane_bits`]. A lane with any poison bit is poison.
pub(crate) fn split_lanes(whole: &Word, poison: &ApInt, lane: Shape, big_endian: bool) -> Vec<Val> {
    let lanes = (whole.bits.width() / lane.width) as usize;
    let mask = whole.mask();
    let one = |index| {
        let part = |bits: &ApInt| bits.extract(lane_start(index, lanes, lane.width, big_endian), lane.width);
        let word = Word::new(lane.class, part(&whole.bits)).with_unknown(&part(&mask), !whole.is_undef());
        if part(poison).is_zero() { word.into() } else { Val::Poison }
    };
    (0..lanes).map(one).collect()
}

fn lane_start(lane: usize, lanes: usize, width: u32, big_endian: bool) -> u32 {
    width * if big_endian { lanes - 1 - lane } else { lane } as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stored(word: Word, big_endian: bool) -> Vec<Cell> {
        let width = word.bits.width();
        let mut cells = vec![Cell::POISON; width.div_ceil(8) as usize];
        encode(&word.into(), width, big_endian, &mut cells);
        cells
    }

    fn loaded(cells: &[Cell], class: Class, is_unsettled: bool) -> Val {
        decode(cells, Shape { class, width: 8 * cells.len() as u32 }, false, &|_| is_unsettled)
    }

    #[test]
    fn bytes_are_in_the_order_of_the_target() {
        assert_eq!(stored(Word::int(16, 0x0102), false), [2, 1].map(Cell::byte));
        assert_eq!(stored(Word::int(16, 0x0102), true), [1, 2].map(Cell::byte));
    }

    #[test]
    fn the_rest_of_the_last_byte_is_undef() {
        let byte = loaded(&stored(Word::int(3, 5), false), Class::Int, false);
        assert_eq!(byte, Word::int(8, 5).with_unknown(&ApInt::from_u64(8, 0xf8), false).into());
    }

    #[test]
    fn poison_spreads_over_a_load_and_undef_does_not() {
        assert_eq!(loaded(&[Cell::byte(1), Cell::POISON], Class::Int, false), Val::Poison);
        let half = Word::int(16, 1).with_unknown(&ApInt::from_u64(16, 0xff00), false);
        assert_eq!(loaded(&[Cell::byte(1), Cell::UNDEF], Class::Int, false), half.into());
    }

    #[test]
    fn a_pointer_keeps_its_provenance_only_as_a_whole() {
        let pointer = Word::pointer(16, 0x0101, Provenance(7));
        let cells = stored(pointer.clone(), false);
        assert_eq!(loaded(&cells, Class::Pointer, false), pointer.into());
        let swapped = loaded(&[cells[1], cells[0]], Class::Pointer, false);
        assert_eq!(swapped, Word::pointer(16, 0x0101, Provenance::NONE).into());
        assert_eq!(loaded(&cells, Class::Int, false), Word::int(16, 0x0101).into());
    }

    #[test]
    fn a_piece_of_an_address_that_a_pass_may_change_is_unknown() {
        let cells = stored(Word::pointer(16, 0x0102, Provenance(7)), false);
        assert_eq!(loaded(&cells[1..], Class::Int, false), Word::int(8, 1).into());
        assert_eq!(
            loaded(&cells[1..], Class::Int, true),
            Word::unknown(Shape { class: Class::Int, width: 8 }, true).into()
        );
    }

    #[test]
    fn a_poison_lane_spoils_the_lanes_that_share_its_bits() {
        let vector =
            Val::List([Word::int(4, 1).into(), Word::int(4, 2).into(), Val::Poison, Word::int(4, 3).into()].into());
        for (big_endian, first) in [(false, 0x21), (true, 0x12)] {
            let (whole, poison) = lane_bits(&vector, 4, 4, big_endian);
            let bytes = split_lanes(&whole, &poison, Shape { class: Class::Int, width: 8 }, big_endian);
            assert_eq!(bytes, [Word::int(8, first).into(), Val::Poison]);
        }
    }
}
