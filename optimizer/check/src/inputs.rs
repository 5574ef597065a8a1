//! Makes up values: edge cases, the function's own constants, random numbers, and pointers with memory behind them.

use std::rc::Rc;

use llathe_interpreter::refinement::{Class, Constraints, Generator, Input, Pointees, Shape};
use llathe_ir::eval::{Float, Scalar};
use llathe_ir::{ApInt, FloatKind, Function, Random, Value};

const MAX_CONSTANTS: usize = 256;
/// The size of an object that is meant to be large enough, and how much of it lies before the pointer.
const ROOMY: (u64, u64) = (1 << 16, 1 << 10);

/// How the numbers among the arguments are chosen. The digits of a pattern's number stand for the parameters.
#[derive(Clone, Copy)]
pub(crate) enum Pattern {
    Random,
    /// Each is one of three: 0, 1 and -1, or for a float 0, -0 and infinity.
    Corners(u64),
    /// Each integer takes every value, and poison.
    Exhaustive(u64),
}

impl Pattern {
    /// The arguments that it settles.
    pub fn arguments(mut self, f: Function<'_>) -> Vec<Option<Scalar>> {
        let digit = |number: &mut u64, radix: u64| std::mem::replace(number, *number / radix) % radix;
        let argument = |param: Value| match (&mut self, f.type_of(param).int_width(), f.type_of(param).float_kind()) {
            (Self::Exhaustive(number), Some(width), _) => {
                let value = digit(number, (1 << width) + 1);
                Some(if value >> width == 0 { Scalar::Int(ApInt::from_u64(width, value)) } else { Scalar::Poison })
            }
            (Self::Corners(number), Some(width @ ..=128), _) => {
                Some(Scalar::Int(ApInt::from_i64(width, [0, 1, -1][digit(number, 3) as usize])))
            }
            (Self::Corners(number), _, Some(kind)) => {
                Float::from_f64(kind, [0.0, -0.0, f64::INFINITY][digit(number, 3) as usize]).ok().map(Scalar::Float)
            }
            _ => None,
        };
        f.params().map(argument).collect()
    }
}

/// The generator of one trial.
pub(crate) struct Inputs {
    /// Whether to prefer inputs that get deep into real code over those at the edges.
    pub friendly: bool,
    /// The constants of the checked function.
    pub constants: Rc<[ApInt]>,
    /// Whether the address space is too small for roomy objects.
    pub is_cramped: bool,
}

impl Generator for Inputs {
    fn scalar(&self, random: &mut Random, shape: Shape, constraints: &Constraints, pointees: Pointees<'_>) -> Input {
        let (width, may_be_undef) = (shape.width, constraints.may_be_undef && !self.friendly);
        if may_be_undef && random.one_in(8) {
            let undef = Input::Bits { bits: ApInt::zero(width), undef: ApInt::all_ones(width) };
            return if !constraints.may_be_poison || random.one_in(3) { undef } else { Input::Poison };
        }
        let bits = match shape.class {
            Class::Pointer => return self.pointer(random, width, constraints, pointees),
            Class::Float(kind) => self.float(random, kind),
            Class::Int => self.int(random, width),
        };
        let within = constraints.range.as_ref().filter(|(low, _)| low.width() == width).and_then(|(low, high)| {
            let (_, offset) = (&bits - low).udiv_rem(&(high - low))?;
            Some(low + &offset)
        });
        let mut undef = ApInt::zero(width);
        // With only a bit or two `undef`, every result that the old version may have can be listed.
        if may_be_undef && random.one_in(8) {
            for _ in 0..=random.below(2) {
                let anywhere = random.below(width.into()) as u32;
                let bit = random.pick(&[0, width - 1, anywhere, anywhere]);
                undef = &undef | &ApInt::single_bit(width, bit);
            }
        }
        Input::Bits { bits: within.unwrap_or(bits), undef }
    }
}

impl Inputs {
    fn constant(&self, random: &mut Random) -> Option<&ApInt> {
        self.constants.get(random.index(self.constants.len()))
    }

    fn int(&self, random: &mut Random, width: u32) -> ApInt {
        let nudge = random.pick(&[0, 0, 1, -1]);
        let kind = if self.friendly && !random.one_in(4) { random.below(4) } else { 3 + random.below(8) };
        match kind {
            0 => ApInt::from_u64(width, random.below(2)),
            1 => ApInt::from_u64(width, random.below(8)),
            2 => {
                // Small counts, or any character.
                let end = if random.one_in(3) { 128 } else { 70 };
                ApInt::from_u64(width, random.below(end))
            }
            3 | 4 => self.constant(random).map_or(ApInt::zero(width), |it| it.resize(width, true)).offset(nudge),
            5 => ApInt::from_i64(width, random.below(7) as i64 - 3),
            6 => ApInt::signed_min(width).offset(nudge),
            7 => ApInt::single_bit(width, random.below(width.into()) as u32).offset(nudge),
            8 => ApInt::from_u64(width, random.below(u64::from(width) + 2)),
            _ => random.int(width),
        }
    }

    fn float(&self, random: &mut Random, kind: FloatKind) -> ApInt {
        const EDGES: [f64; 8] = [0.0, 0.0, 1.0, 0.5, f64::INFINITY, f64::NAN, f32::MAX as f64, f64::MIN_POSITIVE];
        let width = kind.bits();
        let magnitude = match if self.friendly { random.below(3) } else { random.below(8) } {
            0 => random.below(9) as f64,
            1 | 2 => random.below(1 << 20) as f64 / 1000.0,
            3 | 4 => random.pick(&EDGES),
            // Most patterns of these two are not numbers at all.
            _ if matches!(kind, FloatKind::X86Fp80 | FloatKind::PpcFp128) => 3.0,
            5 => match self.constant(random).filter(|constant| constant.width() == width) {
                Some(constant) => return constant.clone(),
                None => f64::MAX,
            },
            6 => {
                let subnormal = ApInt::from_u64(width, 1 + random.below(64));
                return if random.one_in(2) { subnormal } else { &subnormal | &ApInt::signed_min(width) };
            }
            _ => return random.int(width),
        };
        let number = Float::from_f64(kind, if random.one_in(3) { -magnitude } else { magnitude });
        ApInt::from_u128(width, number.map_or(0, |number| number.bits))
    }

    fn pointer(&self, random: &mut Random, width: u32, constraints: &Constraints, pointees: Pointees<'_>) -> Input {
        let rarity = if self.friendly { 4 } else { 1 };
        if !constraints.non_null && random.one_in(4 * rarity) {
            return Input::Bits { bits: ApInt::zero(width), undef: ApInt::zero(width) };
        }
        if !constraints.is_no_alias()
            && random.one_in(2 * rarity)
            && let Some(pointer) = alias(random, constraints, pointees)
        {
            return pointer;
        }
        let (mut size, mut offset) = if self.is_cramped { (64, 0) } else { ROOMY };
        let mut align = 64;
        if !self.friendly && random.one_in(2) {
            (size, offset) = (if random.one_in(2) { 0 } else { 1 << random.below(6) }, 0);
        } else if random.one_in(3) {
            offset = 0;
        }
        if !self.friendly && random.one_in(3) {
            align = 1 << random.below(4);
        }
        let (size, align) =
            (size.max(constraints.dereferenceable.saturating_add(offset)), align.max(constraints.align));
        let writable = self.friendly || constraints.writable || constraints.is_no_alias() || !random.one_in(6);
        Input::Fresh { size, align, writable, offset: offset - offset % align }
    }
}

/// A pointer that equals one that was made before, or lies close to it.
fn alias(random: &mut Random, constraints: &Constraints, pointees: Pointees<'_>) -> Option<Input> {
    let index = random.index(pointees.count());
    let object = pointees.get(index).filter(|object| object.writable || !constraints.writable)?;
    let start = if object.size >= ROOMY.0 && !random.one_in(3) { ROOMY.1 } else { 0 };
    let step = if random.one_in(2) { 0 } else { random.below(4) << random.below(5) };
    let address = (object.address + start + step).next_multiple_of(constraints.align.max(1));
    let room = object.size.checked_sub(address - object.address)?;
    let is_safe = constraints.dereferenceable == 0 || !object.freeable && constraints.dereferenceable <= room;
    is_safe.then_some(Input::Alias { index, address })
}

/// The bits of the numbers that a function names.
pub(crate) fn constants(f: Function<'_>) -> impl Iterator<Item = ApInt> {
    let (cx, body) = (f.cx, f.body());
    let operands = body.insts().flat_map(move |inst| body.operands(inst)).filter(|value| value.is_const());
    let bits = move |&value| {
        let value = cx.splat_value(value).unwrap_or(value);
        let float = || Some(ApInt::from_u128(cx.const_type(value).float_kind()?.bits(), cx.as_float(value)?));
        cx.as_int(value).or_else(|| cx.as_float(value).and_then(|_| float()))
    };
    operands.filter_map(bits).take(MAX_CONSTANTS)
}
