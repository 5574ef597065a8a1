//! Intrinsics that the optimizer knows nothing about, and that are ordinary declarations until here.
//!
//! Nothing has checked their types, so each rule does.

use llathe_ir::{Intrinsic, RmwOp, Type, Value};

use super::lowering::{Lowering, Values};
use super::memory::Addresses;
use crate::Features;
use crate::builtin::Builtin;
use crate::code::Tag;

/// What an intrinsic does.
#[derive(Clone, Copy)]
enum Rule {
    /// Nothing, and its result is zero if it has one.
    Ignore,
    /// It returns its first argument.
    Identity,
    /// It returns this number.
    Number(i64),
    /// A fixed-point multiplication or division.
    Fixed {
        divides: bool,
        signed: bool,
        saturates: bool,
    },
    Frexp,
    Modf,
    SinCos,
    Gather,
    Scatter,
    ExpandLoad,
    CompressStore,
    Step,
    Reverse,
    Extract,
    Insert,
    Interleave,
    Deinterleave,
    /// A relaxed SIMD instruction.
    Relaxed,
    Throw,
    /// The atomic instruction with this opcode, which waits or notifies.
    Synchronize(u8),
    /// An `atomicrmw` that gives one of x86's flags. Numba's finished IR counts references with it.
    AtomicFlag(RmwOp),
}

const fn fixed(divides: bool, signed: bool, saturates: bool) -> Rule {
    Rule::Fixed { divides, signed, saturates }
}

/// Each name without `llvm.` and type suffixes. The first that matches counts.
const RULES: &[(&str, Rule)] = &[
    ("addressofreturnaddress", Rule::Ignore),
    ("allow.runtime.check", Rule::Number(1)),
    ("allow.ubsan.check", Rule::Number(1)),
    ("annotation", Rule::Identity),
    ("clear_cache", Rule::Ignore),
    ("codeview.annotation", Rule::Ignore),
    ("dbg", Rule::Ignore),
    ("eh.typeid.for", Rule::Ignore),
    ("experimental.widenable.condition", Rule::Number(1)),
    ("fake.use", Rule::Ignore),
    ("flt.rounds", Rule::Number(1)),
    ("frexp", Rule::Frexp),
    ("get.rounding", Rule::Number(1)),
    ("invariant.end", Rule::Ignore),
    ("invariant.start", Rule::Ignore),
    ("launder.invariant.group", Rule::Identity),
    ("masked.compressstore", Rule::CompressStore),
    ("masked.expandload", Rule::ExpandLoad),
    ("masked.gather", Rule::Gather),
    ("masked.scatter", Rule::Scatter),
    ("modf", Rule::Modf),
    ("pseudoprobe", Rule::Ignore),
    ("ptr.annotation", Rule::Identity),
    ("readcyclecounter", Rule::Ignore),
    ("readsteadycounter", Rule::Ignore),
    ("returnaddress", Rule::Ignore),
    ("sdiv.fix.sat", fixed(true, true, true)),
    ("sdiv.fix", fixed(true, true, false)),
    ("sincos", Rule::SinCos),
    ("smul.fix.sat", fixed(false, true, true)),
    ("smul.fix", fixed(false, true, false)),
    ("ssa.copy", Rule::Identity),
    ("stepvector", Rule::Step),
    ("strip.invariant.group", Rule::Identity),
    ("udiv.fix.sat", fixed(true, false, true)),
    ("udiv.fix", fixed(true, false, false)),
    ("umul.fix.sat", fixed(false, false, true)),
    ("umul.fix", fixed(false, false, false)),
    ("var.annotation", Rule::Ignore),
    ("vector.deinterleave2", Rule::Deinterleave),
    ("vector.extract", Rule::Extract),
    ("vector.insert", Rule::Insert),
    ("vector.interleave2", Rule::Interleave),
    ("vector.reverse", Rule::Reverse),
    ("wasm.memory.atomic.notify", Rule::Synchronize(0)),
    ("wasm.memory.atomic.wait32", Rule::Synchronize(1)),
    ("wasm.memory.atomic.wait64", Rule::Synchronize(2)),
    ("wasm.relaxed", Rule::Relaxed),
    ("wasm.throw", Rule::Throw),
    ("x86.atomic.add.cc", Rule::AtomicFlag(RmwOp::Add)),
    ("x86.atomic.sub.cc", Rule::AtomicFlag(RmwOp::Sub)),
];

/// Whether `name` is `base`, with or without suffixes.
pub(crate) fn is_named(name: &str, base: &str) -> bool {
    name.strip_prefix(base).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

impl Lowering<'_, '_> {
    pub fn named_intrinsic(&self, name: &str, ty: Type, args: &[Value]) -> Value {
        let Some(&(_, rule)) = RULES.iter().find(|(base, _)| is_named(name, base)) else {
            return self.fail(ty, format!("the intrinsic llvm.{name} cannot be compiled to WebAssembly"));
        };
        let needed = match rule {
            Rule::Relaxed => Features::RELAXED_SIMD,
            Rule::Throw => Features::EXCEPTION_HANDLING,
            Rule::Synchronize(_) => Features::ATOMICS,
            _ => Features::empty(),
        };
        if let Some(missing) = (needed - self.features).names().next() {
            return self.fail(ty, format!("llvm.{name} needs the target feature +{missing}"));
        }
        let result = match rule {
            Rule::AtomicFlag(op) => self.atomic_flag(op, args),
            Rule::Synchronize(opcode) => self.synchronize(opcode, args),
            Rule::Relaxed => self.relaxed_intrinsic(&name["wasm.relaxed".len()..], ty, args),
            _ => self.scalar_rule(rule, ty, args).or_else(|| self.vector_rule(rule, ty, args)),
        };
        let fitting = result.filter(|&result| ty == Type::VOID || self.type_of(result) == ty);
        fitting
            .unwrap_or_else(|| self.fail(ty, format!("llvm.{name} cannot be compiled to WebAssembly with these types")))
    }

    fn scalar_rule(&self, rule: Rule, ty: Type, args: &[Value]) -> Option<Value> {
        let cx = self.cx;
        let is_int = |ty| cx.scalar_type(ty).is_int();
        let is_float = |value| cx.scalar_type(self.type_of(value)).is_float();
        let fields = cx.as_struct(ty).map_or(&[][..], |data| data.fields());
        let twice = |value| is_float(value) && fields == [self.type_of(value); 2];
        Some(match (rule, args) {
            (Rule::Ignore, _) if ty == Type::VOID => self.nothing(),
            (Rule::Ignore, _) => cx.zero(ty),
            (Rule::Throw, &[tag, payload]) if self.type_of(payload) == Type::PTR && ty == Type::VOID => {
                cx.as_u64(tag).filter(|&tag| tag < Tag::ALL.len() as u64)?;
                self.call_library(Builtin::Throw.name(), ty, args)
            }
            (Rule::Identity, &[value, ..]) => value,
            (Rule::Number(number), _) if is_int(ty) => cx.int(ty, number),
            (Rule::Fixed { divides, signed, saturates }, &[a, b, scale])
                if is_int(ty) && [a, b].map(|value| self.type_of(value)) == [ty; 2] =>
            {
                let scale = cx.as_u64(scale).filter(|&scale| scale <= self.width(ty).into())? as u32;
                let exact = self.fixed_point(divides, signed, a, b, scale);
                self.resize(if saturates { self.clamp(exact, self.width(ty), signed) } else { exact }, ty, signed)
            }
            (Rule::SinCos, &[value]) if twice(value) => {
                self.join(ty, [Intrinsic::Sin, Intrinsic::Cos].map(|id| self.compute(id, &[value])))
            }
            (Rule::Modf, &[value]) if twice(value) => self.join(ty, self.split_fraction(value)),
            (Rule::Frexp, &[value]) => {
                let &[fraction, exponent] = fields else { return None };
                let same_lanes = exponent == self.int_type(fraction, self.width(exponent));
                (is_float(value) && fraction == self.type_of(value) && same_lanes).then_some(())?;
                let split = |ty, args: &[Value]| self.split_exponent(ty, args[0]);
                if fraction.is_vector() { self.lanewise(ty, args, split) } else { split(ty, args) }
            }
            _ => return None,
        })
    }

    fn vector_rule(&self, rule: Rule, ty: Type, args: &[Value]) -> Option<Value> {
        let cx = self.cx;
        let len_of = |value| cx.as_vector(self.type_of(value)).map(|vector| vector.len);
        // Checks a masked access to `data`.
        let addresses = |pointer, mask, data| {
            let shape = Some(self.type_of(data)).filter(|ty| ty.is_vector())?;
            let (addresses, pointer_type) = match rule {
                Rule::Gather | Rule::Scatter => (Addresses::Scattered(pointer), cx.with_scalar_type(shape, Type::PTR)),
                _ => (Addresses::Compressed(pointer), Type::PTR),
            };
            (self.type_of(pointer) == pointer_type && self.type_of(mask) == self.int_type(shape, 1))
                .then_some(addresses)
        };
        Some(match (rule, args) {
            (Rule::Gather | Rule::ExpandLoad, &[pointer, .., mask, otherwise]) => {
                self.masked_load(addresses(pointer, mask, otherwise)?, mask, otherwise)
            }
            (Rule::Scatter | Rule::CompressStore, &[value, pointer, .., mask]) => {
                self.masked_store(value, addresses(pointer, mask, value)?, mask)
            }
            (Rule::Step, []) => {
                let vector = cx.as_vector(ty).filter(|vector| vector.element.is_int())?;
                cx.aggregate(ty, &(0..vector.len).map(|index| cx.int(vector.element, index.into())).collect::<Values>())
            }
            (Rule::Reverse, &[vector]) => self.pick_lanes(vector, (0..len_of(vector)?).rev()),
            (Rule::Extract, &[vector, start]) => self.pick_lanes(vector, self.lane_range(vector, start, ty)?),
            (Rule::Insert, &[vector, inner, start]) => {
                let (range, len) = (self.lane_range(vector, start, self.type_of(inner))?, len_of(vector)?);
                let widened = self.pick_lanes(inner, (0..len).map(|index| index % range.len() as u32));
                let position = |index| Some(if range.contains(&index) { len + index - range.start } else { index });
                self.shuffle(vector, widened, &(0..len).map(position).collect::<Vec<_>>())
            }
            (Rule::Interleave, &[a, b]) if self.type_of(a) == self.type_of(b) => {
                let len = len_of(a)?;
                self.shuffle(a, b, &(0..2 * len).map(|index| Some(index / 2 + index % 2 * len)).collect::<Vec<_>>())
            }
            (Rule::Deinterleave, &[vector]) => {
                let len = len_of(vector).filter(|len| len % 2 == 0)?;
                let halves = [0, 1].map(|first| self.pick_lanes(vector, (first..len).step_by(2)));
                self.join(cx.struct_type(&[self.type_of(halves[0]); 2], false), halves)
            }
            _ => return None,
        })
    }

    /// The lanes of `vector` that a vector of type `inner` covers from `start` on.
    fn lane_range(&self, vector: Value, start: Value, inner: Type) -> Option<std::ops::Range<u32>> {
        let (outer, inner) = (self.cx.as_vector(self.type_of(vector))?, self.cx.as_vector(inner)?);
        let start = u32::try_from(self.cx.as_u64(start)?).ok()?;
        let end = start.checked_add(inner.len).filter(|&end| end <= outer.len && outer.element == inner.element)?;
        Some(start..end)
    }
}
