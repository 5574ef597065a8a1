//! What the intrinsics that passes know nothing of mean, spelled in plainer operations.
//!
//! These are the `llvm.*` functions that [`Intrinsic`] does not list. An [`Expansion`] is straight-line code that the
//! code generator emits and the interpreter runs, so the two agree. Nothing has checked the types of such a call, and
//! the rules here do not either: the verifier checks the steps that they give.

mod arithmetic;
mod emitter;
mod lanes;
mod matrix;
mod memory;
mod wrappers;

use smallvec::SmallVec;

use crate::{Context, Intrinsic, Op, Type, Value, intrinsic_stem};
use emitter::Emitter;

/// The most lanes, and bits in a lane, that a rule is given. Both bound the number of steps.
const MOST_LANES: u32 = 1 << 15;
const MOST_BITS: u32 = 1 << 12;

/// What a step does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// An operation that only computes.
    Op(Op),
    /// An intrinsic that works lane by lane, or a reduction.
    Intrinsic(Intrinsic),
    /// Makes a vector or struct of its operands.
    Build,
    /// Makes a vector with its operand in every lane.
    Splat,
    /// `(condition, pointer)` loads a scalar, or else touches nothing and gives poison.
    LoadIf,
    /// `(condition, pointer, value)` stores a scalar, or else touches nothing.
    StoreIf,
    /// `(pointer, value, count, volatile)` stores an array with `value` in each element.
    Fill,
}

/// One operation of an expansion.
#[derive(Clone, Debug)]
pub struct Step {
    /// What it does.
    pub action: Action,
    /// The type of its result.
    pub ty: Type,
    /// Constants, and parameters that number the call's arguments and then the results of the steps.
    pub operands: SmallVec<[Value; 3]>,
    /// Whether the call's fast-math flags hold for it.
    pub takes_flags: bool,
}

/// The steps that stand for one call.
#[derive(Clone, Debug)]
pub struct Expansion {
    /// The steps, in order.
    pub steps: Vec<Step>,
    /// The result, as an operand of a further step would name it; `None` for `void`.
    pub result: Option<Value>,
    /// Whether this is all that the call means, and not only one of the behaviours that it allows.
    pub is_exact: bool,
}

/// Why a call has no expansion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// No rule has this name.
    Unknown,
    /// The rule does not take these types or constants.
    Arguments,
}

type Rule = fn(&Emitter<'_>, &str, Type, &[Value]) -> Option<Value>;

/// Expands a call of the function `name` whose arguments have `types`. Of `args`, only the constants are looked at.
pub fn intrinsic(cx: &Context, name: &[u8], ty: Type, args: &[Value], types: &[Type]) -> Result<Expansion, Refusal> {
    let stem = intrinsic_stem(name).and_then(|stem| str::from_utf8(stem).ok()).ok_or(Refusal::Unknown)?;
    let stem = stem.strip_prefix("experimental.").unwrap_or(stem);
    let emitter = Emitter::new(cx, types);
    let name_of = |(index, &arg): (u32, &Value)| if arg.is_const() { arg } else { Value::param(index) };
    let args: SmallVec<[Value; 6]> = (0..).zip(args).map(name_of).collect();
    let (result, is_exact) = if let Some((answer, is_exact)) = answer(stem) {
        (answer.value(&emitter, ty, &args), is_exact)
    } else {
        let rule = rule(stem).ok_or(Refusal::Unknown)?;
        let results = cx.as_struct(ty).map_or(std::slice::from_ref(&ty), |data| data.fields());
        let fits = results.iter().chain(types).all(|&ty| is_workable(cx, ty));
        (fits.then(|| rule(&emitter, stem, ty, &args)).flatten(), true)
    };
    let result = result.filter(|&result| emitter.type_of(result) == ty).ok_or(Refusal::Arguments)?;
    let steps = emitter.finish().ok_or(Refusal::Arguments)?;
    Ok(Expansion { steps, result: (ty != Type::VOID).then_some(result), is_exact })
}

fn is_workable(cx: &Context, ty: Type) -> bool {
    let lane = cx.scalar_type(ty);
    (lane.is_scalar() || ty == Type::VOID || ty == Type::METADATA)
        && lane.int_width().is_none_or(|width| width <= MOST_BITS)
        && cx.as_vector(ty).is_none_or(|vector| !vector.scalable && vector.len <= MOST_LANES)
}

/// The rule for a name without `llvm.`, `experimental.` and type suffixes.
fn rule(stem: &str) -> Option<Rule> {
    Some(match stem {
        "smul.fix" | "umul.fix" | "sdiv.fix" | "udiv.fix" => arithmetic::fixed_point,
        "smul.fix.sat" | "umul.fix.sat" | "sdiv.fix.sat" | "udiv.fix.sat" => arithmetic::fixed_point,
        "clmul" => arithmetic::carryless_product,
        "convert.from.fp16" | "convert.to.fp16" => arithmetic::convert_half,
        "frexp" => arithmetic::split_exponent,
        "modf" => arithmetic::split_fraction,
        "sincos" => arithmetic::sine_and_cosine,
        "get.vector.length" => lanes::vector_length,
        "stepvector" => lanes::step,
        "cttz.elts" => lanes::first_active,
        "get.active.lane.mask" => lanes::active_mask,
        "loop.dependence.raw.mask" | "loop.dependence.war.mask" => lanes::dependence_mask,
        "vector.compress" => lanes::compress,
        "vector.extract" => lanes::extract,
        "vector.extract.last.active" => lanes::last_active,
        "vector.insert" => lanes::insert,
        "vector.match" => lanes::matches,
        "vector.partial.reduce.add" | "vector.partial.reduce.fadd" => lanes::partial_sum,
        "vector.reverse" => lanes::reverse,
        "vector.splice" | "vector.splice.left" | "vector.splice.right" => lanes::splice,
        "masked.load" | "masked.gather" | "masked.expandload" => memory::masked_load,
        "masked.store" | "masked.scatter" | "masked.compressstore" => memory::masked_store,
        "load.relative" => memory::load_relative,
        "memset.pattern" => memory::fill,
        "matrix.transpose" => matrix::transpose,
        "matrix.multiply" => matrix::multiply,
        "matrix.column.major.load" => matrix::load,
        "matrix.column.major.store" => matrix::store,
        _ if stem.starts_with("vector.interleave") => lanes::interleave,
        _ if stem.starts_with("vector.deinterleave") => lanes::deinterleave,
        _ if stem.starts_with("vector.histogram.") => memory::histogram,
        _ if stem.starts_with("constrained.") => wrappers::constrained,
        _ if stem.starts_with("vp.") => wrappers::predicated,
        _ => return None,
    })
}

/// The result of an intrinsic that takes no code.
#[derive(Clone, Copy)]
enum Answer {
    /// Zero or null, if it has a result at all.
    Zero,
    One,
    FirstArgument,
}

impl Answer {
    fn value(self, e: &Emitter<'_>, ty: Type, args: &[Value]) -> Option<Value> {
        match self {
            Self::Zero if ty == Type::VOID => Some(e.nothing()),
            Self::Zero => (ty.is_scalar() || ty == Type::TOKEN).then(|| e.cx.zero(ty)),
            Self::One => Some(e.int(ty, 1)),
            Self::FirstArgument => args.first().copied(),
        }
    }
}

/// The answer for a name, and whether it is exact.
fn answer(stem: &str) -> Option<(Answer, bool)> {
    Some(match stem {
        "ssa.copy" => (Answer::FirstArgument, true),
        // Notes for debuggers, profilers and other tools.
        "codeview.annotation" | "fake.use" | "pseudoprobe" | "var.annotation" => (Answer::Zero, true),
        "annotation" | "ptr.annotation" => (Answer::FirstArgument, false),
        // Promises to the optimizer.
        "launder.invariant.group" | "strip.invariant.group" => (Answer::FirstArgument, false),
        "invariant.start" | "invariant.end" => (Answer::Zero, false),
        "public.type.test" => (Answer::One, false),
        // One thread has no others to converge with.
        "convergence.anchor" | "convergence.entry" | "convergence.loop" => (Answer::Zero, false),
        // Either answer is allowed, and this one keeps the check.
        "allow.runtime.check" | "allow.ubsan.check" | "widenable.condition" => (Answer::One, false),
        // Rounding is always to nearest.
        "get.rounding" => (Answer::One, false),
        // What LangRef gives on a target that has no such thing.
        "readcyclecounter" | "readsteadycounter" | "get.dynamic.area.offset" | "clear_cache" => (Answer::Zero, false),
        "xray.customevent" | "xray.typedevent" => (Answer::Zero, false),
        _ => return None,
    })
}
