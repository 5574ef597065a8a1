//! The instructions that stand for several operations of the IR, most of them on lanes that were extended first.
//!
//! A rule looks at the instructions that gave its operands, which stay in place until the end. What they were lowered
//! to is erased then, unless something else uses it.

use llathe_ir::{BinOp, CastOp, Flags, Intrinsic, Op, Type, Value};

use crate::code::opcode::simd;
use crate::legalize::lowering::{Lowering, Values};
use crate::legalize::parts::Split;

impl Lowering<'_, '_> {
    /// The narrower vector that this one is an extension of, and whether that is signed.
    pub(super) fn extension_source(&self, vector: Value) -> Option<(Value, bool)> {
        self.splits.borrow().get(&vector)?.extends
    }

    /// Notes that `wide` is an extension of `source`.
    pub(super) fn note_extension(&self, wide: Value, source: Value, signed: bool) -> Value {
        let first = self.extension_source(source).filter(|&(_, was_signed)| signed || !was_signed);
        let extends = first.or(Some((source, signed)));
        self.join_split(self.type_of(wide), Split { extends, ..self.split(wide) })
    }

    /// The vector with lanes of `bits` that extends to this one, as `signed` says.
    fn narrowed(&self, vector: Value, bits: u32, signed: bool) -> Option<Value> {
        let fits = |source, is_signed: bool| self.width_of(source) + u32::from(signed && !is_signed) <= bits;
        if let Some((source, is_signed)) = self.extension_source(vector) {
            return (fits(source, is_signed) && signed >= is_signed).then(|| self.with_width(source, bits, is_signed));
        } else if vector.is_const() {
            let narrow = self.with_width(vector, bits, false);
            return (self.resize(narrow, self.type_of(vector), signed) == vector).then_some(narrow);
        }
        let scalar = self.splat_source(vector)?;
        let is_narrow = match self.f().def(scalar)? {
            (Op::Cast(CastOp::ZExt), &[source]) => fits(source, false),
            (Op::Cast(CastOp::SExt), &[source]) => signed && fits(source, true),
            (Op::Binary(BinOp::And), &[_, mask]) => self.cx.as_u64(mask)? >> (bits - u32::from(signed)) == 0,
            _ => false,
        };
        is_narrow.then(|| self.splat(self.int_type(self.type_of(vector), bits), self.with_width(scalar, bits, false)))
    }

    /// Both vectors [`narrowed`](Self::narrowed), if their lanes are wider than `bits`.
    fn both_narrowed(&self, (a, b): (Value, Value), bits: u32, signed: bool) -> Option<[Value; 2]> {
        (bits < self.width_of(a)).then_some(())?;
        Some([self.narrowed(a, bits, signed)?, self.narrowed(b, bits, signed)?])
    }

    fn operands_of(&self, value: Value, op: BinOp) -> Option<(Value, Value)> {
        self.f().match_binary(value, op)
    }

    fn signed_number(&self, vector: Value) -> Option<i64> {
        self.cx.as_i64(self.cx.splat_value(vector)?)
    }

    pub(super) fn binary_idiom(&self, op: BinOp, a: Value, b: Value) -> Option<Value> {
        match op {
            BinOp::LShr if self.signed_number(b) == Some(1) => self.rounding_average(a),
            BinOp::Add => self.sum_of_halves(a, b).or_else(|| self.sum_of_halves(b, a)),
            // A product needs only twice the bits of its factors.
            BinOp::Mul if self.width_of(a) >= 32 => [false, true].into_iter().find_map(|signed| {
                let bits = self.width_of(a) / 2;
                let [x, y] = self.both_narrowed((a, b), bits / 2, signed)?.map(|it| self.with_width(it, bits, signed));
                Some(self.resize(self.mul(x, y), self.type_of(a), signed))
            }),
            _ => None,
        }
    }

    /// `(x + y + 1) >> 1` => `avgr_u(x, y)`, where the sum cannot wrap
    fn rounding_average(&self, sum: Value) -> Option<Value> {
        let (a, b) = self.operands_of(sum, BinOp::Add)?;
        let never_wraps = |sum: Value| sum.as_inst().is_some_and(|inst| self.f().flags(inst).contains(Flags::NUW));
        [(a, b), (b, a)].into_iter().find_map(|(inner, last)| {
            let (first, second) = self.operands_of(inner, BinOp::Add)?;
            let orders = [(last, (first, second)), (second, (first, last))];
            let (_, terms) = orders.into_iter().find(|&(one, _)| self.signed_number(one) == Some(1))?;
            let is_direct = never_wraps(sum) && never_wraps(inner) && self.width_of(sum) <= 16;
            let narrow = [8, 16].into_iter().find_map(|bits| self.both_narrowed(terms, bits, false));
            let terms = narrow.or(is_direct.then_some(terms.into()))?;
            Some(self.resize(self.compute(Intrinsic::WasmAvgrUnsigned, &terms), self.type_of(sum), false))
        })
    }

    /// `abs(x - y)` => `max(x, y) - min(x, y)` in the lanes that `x` and `y` were extended from
    pub(super) fn absolute_difference(&self, difference: Value) -> Option<Value> {
        use Intrinsic::*;
        let terms = self.operands_of(difference, BinOp::Sub)?;
        [(8, false), (8, true), (16, false), (16, true)].into_iter().find_map(|(bits, signed)| {
            let terms = self.both_narrowed(terms, bits, signed)?;
            let [most, least] = if signed { [SMax, SMin] } else { [UMax, UMin] }.map(|id| self.compute(id, &terms));
            Some(self.resize(self.sub(most, least), self.type_of(difference), false))
        })
    }

    /// The two vectors whose lanes from `first` on this one has every other of, and how it has then extended them.
    fn unzipped(&self, half: Value, first: u32) -> Option<([Value; 2], Option<bool>)> {
        let (half, signed) = self.extension_source(half).map_or((half, None), |(half, signed)| (half, Some(signed)));
        let (f, len) = (self.f(), self.len(self.type_of(half)));
        let (Op::ShuffleVector, &[low, high, mask]) = f.def(half)? else { return None };
        let position = |lane: u32| self.cx.as_u64(self.cx.element(mask, lane.into())?);
        (0..len).all(|lane| position(lane) == Some((2 * lane + first).into())).then_some(([low, high], signed))
    }

    /// The vector whose even and odd lanes these are.
    fn zipped(&self, even: Value, odd: Value) -> Option<Value> {
        let ([low, high], signed) = self.unzipped(even, 0).filter(|&found| Some(found) == self.unzipped(odd, 1))?;
        let len = 2 * self.len(self.type_of(even));
        let whole = if self.len(self.type_of(low)) == len {
            low
        } else {
            self.shuffle(low, high, &Vec::from_iter((0..len).map(Some)))
        };
        Some(self.with_width(whole, self.width_of(even), signed == Some(true)))
    }

    /// The even lanes of a vector or product plus its odd ones => `extadd_pairwise` or `dot`
    fn sum_of_halves(&self, even: Value, odd: Value) -> Option<Value> {
        if let Some(((a, b), (c, d))) = self.operands_of(even, BinOp::Mul).zip(self.operands_of(odd, BinOp::Mul)) {
            let factors = |c, d| Some((self.zipped(a, c)?, self.zipped(b, d)?));
            return self.dot(factors(c, d).or_else(|| factors(d, c))?);
        }
        self.pair_sums(self.zipped(even, odd)?)
    }

    /// The sums of neighbouring lanes, if an instruction makes them from narrower ones.
    pub fn pair_sums(&self, vector: Value) -> Option<Value> {
        self.len(self.type_of(vector)).is_multiple_of(2).then_some(())?;
        self.operands_of(vector, BinOp::Mul).and_then(|factors| self.dot(factors)).or_else(|| {
            let (source, signed) = self.extension_source(vector)?;
            let family = if signed { simd::EXTADD_PAIRWISE_S } else { simd::EXTADD_PAIRWISE_U };
            let sums = self.each_register(family.at(2 * self.width_of(source))?, self.pair_type(source), &[source]);
            Some(self.with_width(sums, self.width_of(vector), signed))
        })
    }

    fn dot(&self, factors: (Value, Value)) -> Option<Value> {
        (self.width_of(factors.0) == 32).then_some(())?;
        let factors = self.both_narrowed(factors, 16, true)?;
        Some(self.each_register(simd::DOT, self.pair_type(factors[0]), &factors))
    }

    /// The type with one lane for every two of a vector, in the same bits.
    fn pair_type(&self, vector: Value) -> Type {
        self.cx.vector_type(Type::int(2 * self.width_of(vector)), self.len(self.type_of(vector)) / 2)
    }

    /// What a vector is before it is limited by constants, and the least and greatest signed number that those leave.
    fn unclamped(&self, mut vector: Value) -> (Value, Option<i64>, Option<i64>) {
        let (f, mut least, mut most) = (self.f(), None, None);
        let limit = |value: Value| {
            let inst = value.as_inst()?;
            let (id, &[_, inner, bound]) = (f.intrinsic(inst)?, f.operands(inst)) else { return None };
            Some((id, inner, self.signed_number(bound)?))
        };
        // An unsigned minimum is a signed one where nothing is negative.
        let is_natural = |value| {
            let is_small = |term| self.extension_source(term).is_some_and(|(_, signed)| !signed);
            matches!(limit(value), Some((Intrinsic::SMax, _, 0)))
                || self.operands_of(value, BinOp::Add).is_some_and(|(a, b)| is_small(a) && is_small(b))
        };
        while let Some((id, inner, bound)) = limit(vector) {
            match id {
                Intrinsic::SMax if least.is_none() && bound <= 0 => least = Some(bound),
                Intrinsic::SMin if most.is_none() && bound >= 0 => most = Some(bound),
                Intrinsic::UMin if most.is_none() && bound >= 0 && is_natural(inner) => most = Some(bound),
                _ => break,
            }
            vector = inner;
        }
        (vector, least, most)
    }

    /// A truncation of lanes that are limited to the narrow type => saturating arithmetic or `narrow`
    pub(super) fn saturate(&self, vector: Value, bits: u32) -> Option<Value> {
        use Intrinsic::*;
        (bits <= 16).then_some(())?;
        let (inner, least, most) = self.unclamped(vector);
        let (half, top) = (1 << (bits - 1), (1 << bits) - 1);
        let signed = (least, most) == (Some(-half), Some(half - 1));
        let (has_floor, has_ceiling) = (least == Some(0), most == Some(top));
        let forms = [
            (BinOp::Add, [UAddSat, SAddSat], has_ceiling),
            (BinOp::Sub, [USubSat, SSubSat], has_floor && most.is_none_or(|most| most >= top)),
        ];
        let arithmetic = forms.into_iter().filter(|form| signed || form.2).find_map(|(op, ids, _)| {
            let terms = self.both_narrowed(self.operands_of(inner, op)?, bits, signed)?;
            Some(self.compute(ids[usize::from(signed)], &terms))
        });
        arithmetic.or_else(|| self.pack(Some(inner).filter(|_| signed || has_floor && has_ceiling)?, bits, signed))
    }

    /// Whether no lane has a bit set from `bits` on, which leaves nothing for a saturation to change.
    pub(super) fn fits_unsigned(&self, vector: Value, bits: u32) -> bool {
        let constant = |op| self.as_number(self.operands_of(vector, op)?.1);
        constant(BinOp::LShr).is_some_and(|amount| amount >= u64::from(self.width_of(vector) - bits))
            || constant(BinOp::And).is_some_and(|mask| mask >> bits == 0)
            || matches!(self.unclamped(vector), (_, Some(0), Some(most)) if most >> bits == 0)
    }

    /// Narrows signed lanes to `bits`, and limits them to the range that `signed` says.
    pub(super) fn pack(&self, vector: Value, bits: u32, signed: bool) -> Option<Value> {
        let half = Some(self.width_of(vector) / 2).filter(|&half| half <= 16)?;
        let opcode = if signed || half > bits { simd::NARROW_S } else { simd::NARROW_U }.of(half);
        let pair = |pair: &[Value]| self.simd(opcode, &[pair[0], pair[pair.len() - 1]]);
        let registers: Values = self.parts(vector).chunks(2).map(pair).collect();
        let packed = self.join(self.int_type(self.type_of(vector), half), registers);
        if half > bits { self.pack(packed, bits, signed) } else { Some(packed) }
    }
}
