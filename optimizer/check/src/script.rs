//! Gives the interpreter the values of a witness.
//!
//! The solver's objects lie anywhere, take up to half of the address space, and may wrap around its end. The
//! interpreter gets the part of each that is near the first pointer into it, at an address of its own choosing.

use std::cell::RefCell;

use llathe_interpreter::refinement::{Class, Constraints, Generator, Input, Origin, Pointees, Shape};
use llathe_ir::{ApInt, Context, Random};
use llathe_prover::{Datum, Witness};

use crate::inputs::Inputs;

/// The most of an object that is kept on each side of a pointer.
pub(crate) const REACH: u64 = 1 << 16;

/// How the memory of a witness becomes that of a run.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    /// How many bytes are kept below a pointer, and how many above it.
    pub reach: [u64; 2],
    /// Whether objects that overlap in the witness are two all the same.
    pub separates_objects: bool,
    /// Whether a number that the witness leaves out is zero. If not, it is made up.
    pub fills_with_zero: bool,
}

/// Gives the values of a witness, and makes up those that it leaves out.
pub(crate) struct Script {
    witness: Witness,
    layout: Layout,
    /// The name of each global in the witness, and the number of its object.
    globals: Vec<(String, u64)>,
    /// The highest address.
    mask: u64,
    big_endian: bool,
    others: Inputs,
    progress: RefCell<Progress>,
}

#[derive(Default)]
struct Progress {
    /// How many arguments and results have been given.
    given: [usize; 2],
    placed: Vec<Placed>,
}

/// An object of the run, by its index, with its address and its number in the witness.
#[derive(Clone, Copy)]
struct Placed {
    index: usize,
    base: u64,
    object: Option<u64>,
}

impl Generator for Script {
    fn start(&self) {
        self.progress.take();
    }

    fn scalar(&self, random: &mut Random, shape: Shape, constraints: &Constraints, pointees: Pointees<'_>) -> Input {
        let progress = &mut *self.progress.borrow_mut();
        for (index, object) in self.unplaced_globals(&progress.placed, pointees) {
            let base = self.witness.objects[&object].base;
            progress.placed.extend(base.map(|base| Placed { index, base, object: Some(object) }));
        }
        let next = |list: &[Datum], given: &mut usize| list.get(std::mem::replace(given, *given + 1)).cloned();
        let datum = match constraints.origin {
            Origin::Argument => next(&self.witness.arguments, &mut progress.given[0]),
            Origin::Result => next(&self.witness.results, &mut progress.given[1]),
            Origin::Memory(byte) => self.stored(random, &mut progress.placed, byte, shape, pointees),
            Origin::Other => None,
        };
        let scripted = datum.filter(|datum| datum.bits.width() == shape.width).and_then(|datum| match shape.class {
            _ if datum.poison => Some(Input::Poison),
            Class::Pointer if datum.undef.is_zero() => {
                self.pointer(random, &mut progress.placed, datum, constraints, pointees)
            }
            _ => Some(Input::Bits { bits: datum.bits, undef: datum.undef }),
        });
        // It is made up in any case, so that filling with zero leaves the later random choices as they were.
        scripted.unwrap_or_else(|| match self.others.scalar(random, shape, constraints, pointees) {
            Input::Bits { undef, .. } if self.layout.fills_with_zero => {
                Input::Bits { bits: ApInt::zero(shape.width), undef }
            }
            input => input,
        })
    }
}

impl Script {
    pub fn new(cx: &Context, witness: Witness, layout: Layout, others: Inputs) -> Self {
        let globals =
            witness.objects.iter().filter_map(|(&id, it)| Some((cx.global_name(it.global?).into_owned(), id)));
        Self {
            globals: globals.collect(),
            witness,
            layout,
            mask: u64::MAX >> 64u32.saturating_sub(cx.data_layout().pointer_bits(0)),
            big_endian: cx.data_layout().big_endian,
            others,
            progress: RefCell::default(),
        }
    }

    /// The index and number of each global that has no address yet. A witness need not have one, and it is then guessed.
    fn unplaced_globals(&self, placed: &[Placed], pointees: Pointees<'_>) -> Vec<(usize, u64)> {
        let unplaced = self.globals.iter().filter(|global| placed.iter().all(|it| it.object != Some(global.1)));
        unplaced.filter_map(|(name, object)| Some((pointees.named(name)?, *object))).collect()
    }

    fn stored(
        &self,
        random: &mut Random,
        placed: &mut Vec<Placed>,
        byte: u32,
        shape: Shape,
        pointees: Pointees<'_>,
    ) -> Option<Datum> {
        let ((index, offset), len) = (pointees.locate(byte)?, u64::from(shape.width.div_ceil(8)));
        if let Some((_, object)) = self.unplaced_globals(placed, pointees).into_iter().find(|it| it.0 == index) {
            let align = 1 << len.trailing_zeros().min(2);
            let bases = self.witness.memory.keys().map(|address| address.wrapping_sub(offset));
            let bases: Vec<u64> = bases.filter(|base| base % align == 0).collect();
            placed.push(Placed { index, base: *bases.get(random.index(bases.len()))?, object: Some(object) });
        }
        let base = placed.iter().find(|placed| placed.index == index)?.base;
        let at = |index: u64| self.witness.memory.get(&(base.wrapping_add(offset + index) & self.mask));
        let first = (0..len).find_map(at)?;
        let gather = |byte: fn(&Datum) -> u8| {
            let mut bytes: Vec<u8> = (0..len).map(|index| at(index).map_or(0, byte)).collect();
            if self.big_endian {
                bytes.reverse();
            }
            ApInt::from_le_bytes(shape.width, &bytes)
        };
        // The interpreter's memory holds no poison. The nearest thing is `undef`, but a plain value may do too.
        let undef = if random.one_in(2) { gather(|it| 0xff * u8::from(it.poison)) } else { ApInt::zero(shape.width) };
        Some(Datum { bits: gather(|it| it.bits.low_u128() as u8), undef, poison: false, object: first.object })
    }

    fn pointer(
        &self,
        random: &mut Random,
        placed: &mut Vec<Placed>,
        datum: Datum,
        constraints: &Constraints,
        pointees: Pointees<'_>,
    ) -> Option<Input> {
        let (address, object) = (datum.bits.to_u64()?, datum.object);
        let pointee = object.and_then(|object| self.witness.objects.get(&object)).copied().unwrap_or_default();
        let extent = pointee.base.zip(pointee.size).and_then(|(base, size)| self.extent(address, base, size));
        if address == 0 && !constraints.non_null && extent.is_none_or(|(start, end)| start > 0 || end <= 0) {
            return Some(Input::Bits { bits: datum.bits, undef: datum.undef });
        }
        if let Some((index, _)) = self.unplaced_globals(placed, pointees).into_iter().find(|it| Some(it.1) == object) {
            let offset = random.below(pointees.get(index)?.size.max(1));
            placed.push(Placed { index, base: address.wrapping_sub(offset - offset % (1 << random.below(4))), object });
        }
        let alias = placed.iter().filter(|_| !constraints.is_no_alias()).find_map(|it| {
            let (known, is_same) = (pointees.get(it.index)?, object.is_some() && it.object == object);
            let (start, end) = self.extent(address, it.base, known.size)?;
            let is_alias = is_same || !self.layout.separates_objects && start <= 0 && end > 0;
            is_alias.then_some(Input::Alias { index: it.index, address: known.address.wrapping_add_signed(-start) })
        });
        alias.or_else(|| {
            // Whole multiples of the alignment are cut off, so that the low bits of the address stay.
            let [below, above] = self.layout.reach;
            let (below, above) = ((below + address % below.clamp(1, 64)) as i64, above as i64);
            let (start, end) = extent.unwrap_or((-below, above));
            let (start, end) = (start.max(end.min(0) - below), end.min(start.max(0) + above));
            let base = address.wrapping_add_signed(start);
            placed.push(Placed { index: pointees.count(), base, object });
            let (size, align) = (end.abs_diff(start), 1 << base.trailing_zeros().min(6));
            Some(Input::Fresh { size, align, writable: !pointee.is_constant, offset: start.wrapping_neg() as u64 })
        })
    }

    /// Where an object starts and ends as seen from an address, if that is in it or near it.
    fn extent(&self, address: u64, base: u64, size: u64) -> Option<(i64, i64)> {
        let (past, before) = (address.wrapping_sub(base) & self.mask, base.wrapping_sub(address) & self.mask);
        let start = match past.saturating_sub(size) {
            beyond if beyond <= REACH.min(before) => -i128::from(past),
            _ if before <= REACH => i128::from(before),
            _ => return None,
        };
        let near = |distance: i128| distance.clamp(i32::MIN.into(), i32::MAX.into()) as i64;
        Some((near(start), near(start + i128::from(size))))
    }
}
