//! Moving scalars into and out of registers.

use llathe_ir::{IntPredicate, Type, Value};

use crate::code::opcode::{Family, Opcode, simd};
use crate::legalize::lowering::{Lowering, Values};
use crate::legalize::parts::Split;
use crate::legalize::shape::natural_mask_bits;

impl Lowering<'_, '_> {
    /// The instruction for a lane of type `ty`, from the families for integers and for floating point.
    fn lane_opcode(&self, ty: Type, int: Family, float: Family) -> Opcode {
        if ty.is_float() { float } else { int }.of(self.width(ty))
    }

    /// The register with these bits.
    pub(super) fn constant_register(&self, bits: u128) -> Value {
        self.cx.aggregate(self.register, &[bits as i64, (bits >> 64) as i64].map(|half| self.word(half)))
    }

    /// The bits of a scalar that is known before linking.
    fn known_bits(&self, scalar: Value) -> Option<u128> {
        let number = self.cx.as_u64(scalar).map(u128::from).or_else(|| self.cx.as_float(scalar));
        number.or_else(|| self.cx.is_zero(scalar).then_some(0))
    }

    /// The register that starts with these lanes, which all have one type.
    pub(super) fn build_register(&self, lanes: &[Value]) -> Value {
        let ty = self.type_of(lanes[0]);
        let defined = || lanes.iter().copied().zip(0u32..).filter(|&(lane, _)| !self.cx.is_undef_or_poison(lane));
        let copies = |scalar: Value| lanes.iter().filter(|&&lane| lane == scalar).count();
        let constants = defined().filter(|&(lane, _)| self.known_bits(lane).is_some()).count();
        // Start from the constants or from the commonest scalar, whichever leaves fewer lanes to replace.
        let scalars = defined().map(|(lane, _)| lane).filter(|&lane| self.known_bits(lane).is_none());
        // Zeros win a tie: a load can make them.
        let has_zeros = constants > 0 && defined().all(|(lane, _)| self.known_bits(lane).is_none_or(|bits| bits == 0));
        let common = scalars
            .min_by_key(|&lane| std::cmp::Reverse(copies(lane)))
            .filter(|&lane| copies(lane) >= constants + usize::from(has_zeros));
        let start = match common {
            Some(scalar) => self.simd(self.lane_opcode(ty, simd::SPLAT, simd::F_SPLAT), &[scalar]),
            None if constants == 0 => self.cx.undef(self.register),
            None => {
                let bits =
                    defined().filter_map(|(lane, index)| Some(self.known_bits(lane)? << (index * self.width(ty))));
                self.constant_register(bits.sum())
            }
        };
        let is_missing =
            |&(lane, _): &(Value, u32)| common.map_or(self.known_bits(lane).is_none(), |scalar| lane != scalar);
        defined().filter(is_missing).fold(start, |register, (lane, index)| self.with_lane(register, lane, index))
    }

    /// The registers of a packed vector or mask with these lanes.
    pub fn split_from_lanes(&self, ty: Type, lanes: &[Value]) -> Split {
        let is_mask = self.width(ty) == 1;
        let bits = if is_mask { natural_mask_bits(lanes.len() as u32) } else { self.width(ty) };
        let mut previous: Option<(&[Value], Value)> = None;
        let parts = lanes.chunks((128 / bits) as usize).map(|chunk| {
            let repeated = previous.filter(|&(lanes, _)| lanes == chunk).map(|(_, register)| register);
            let register = repeated.unwrap_or_else(|| match is_mask {
                true => self.build_register(&self.mask_lanes(chunk, bits)),
                false => self.build_register(chunk),
            });
            previous = Some((chunk, register));
            register
        });
        Split { parts: parts.collect(), mask_bits: if is_mask { bits } else { 0 }, ..Split::default() }
    }

    /// Extends truth values to lanes of a mask. A run of one value is extended once.
    fn mask_lanes(&self, truths: &[Value], bits: u32) -> Values {
        let extend = |run: &[Value]| std::iter::repeat_n(self.with_width(run[0], bits, true), run.len());
        truths.chunk_by(|a, b| a == b).flat_map(extend).collect()
    }

    pub(super) fn with_lane(&self, register: Value, scalar: Value, index: u32) -> Value {
        let opcode = self.lane_opcode(self.type_of(scalar), simd::REPLACE, simd::F_REPLACE);
        self.simd_with(opcode, index, self.register, &[register, scalar])
    }

    /// Lane `index` of a register, read as a `ty`.
    pub(super) fn read_lane(&self, register: Value, ty: Type, index: u32) -> Value {
        let opcode = self.lane_opcode(ty, simd::EXTRACT, simd::F_EXTRACT);
        if self.width(ty) >= 32 {
            return self.simd_with(opcode, index, ty, &[register]);
        }
        self.exact_low_bits(self.simd_with(opcode, index, Type::I32, &[register]), self.width(ty))
    }

    /// The width of the lanes in the registers of a packed vector or mask.
    pub(super) fn register_bits(&self, vector: Value) -> u32 {
        let ty = self.type_of(vector);
        let of_mask =
            || self.splits.borrow().get(&vector).map_or(natural_mask_bits(self.len(ty)), |split| split.mask_bits);
        self.packed_bits(ty).unwrap_or_else(of_mask)
    }

    pub fn register_lane(&self, vector: Value, index: u32) -> Value {
        let (element, bits) = (self.cx.scalar_type(self.type_of(vector)), self.register_bits(vector));
        let (register, index) = (self.part(vector, (index * bits / 128) as usize), index % (128 / bits));
        if element != Type::I1 {
            return self.read_lane(register, element, index);
        }
        let word = self.simd_with(simd::EXTRACT.of(bits), index, Type::int(bits.max(32)), &[register]);
        self.test(IntPredicate::Ne, word, 0)
    }

    pub fn replace_lane(&self, vector: Value, scalar: Value, index: u32) -> Value {
        let (mut split, bits) = (self.split(vector), self.register_bits(vector));
        let scalar = if self.type_of(scalar) == Type::I1 { self.with_width(scalar, bits, true) } else { scalar };
        let register = &mut split.parts[(index * bits / 128) as usize];
        *register = self.with_lane(*register, scalar, index % (128 / bits));
        self.join_split(self.type_of(vector), Split { splat: None, extends: None, ..split })
    }

    /// The bits of a packed vector as one integer.
    pub fn registers_to_int(&self, vector: Value, to: Type) -> Value {
        let (registers, width) = (self.parts(vector), self.width(to));
        if width <= 32 {
            return self.resize(self.read_lane(registers[0], Type::I32, 0), to, false);
        }
        let word = |index: u32| self.read_lane(registers[index as usize / 2], Type::I64, index % 2);
        self.with_words(to, (0..width.div_ceil(64)).map(word))
    }

    /// The packed vector with the bits of an integer.
    pub fn int_to_registers(&self, int: Value, to: Type) -> Value {
        if self.width_of(int) <= 32 {
            return self.join(to, [self.build_register(&[self.with_width(int, 32, false)])]);
        }
        self.join(to, self.words(int, false).chunks(2).map(|words| self.build_register(words)))
    }
}
