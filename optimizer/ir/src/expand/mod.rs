//! What the intrinsics that passes know nothing of mean, spelled in plainer operations.
//!
//! The table of intrinsics names the rule for each [`DeclaredIntrinsic`]. An [`Expansion`] is straight-line code that
//! the code generator emits and the interpreter runs, so the two agree. Nothing has checked the types of such a call,
//! and the rules here do not either: the verifier checks the steps that they give.

pub(crate) mod arithmetic;
mod emitter;
pub(crate) mod lanes;
pub(crate) mod matrix;
pub(crate) mod memory;
pub(crate) mod wrappers;

use smallvec::SmallVec;

use crate::{Context, DeclaredIntrinsic, Intrinsic, Op, Type, Value, intrinsic_stem};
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

/// Emits the steps for a call with this result type and these arguments, and gives the result.
pub(crate) type Rule = fn(&Emitter<'_>, Type, &[Value]) -> Option<Value>;

/// What an intrinsic stands for.
#[derive(Clone, Copy)]
pub(crate) enum Meaning {
    Expanded(Rule),
    Gives(Answer),
    /// This is one of several behaviours that it allows.
    MayGive(Answer),
}

/// Expands a call of the function `name` whose arguments have `types`. Of `args`, only the constants are looked at.
pub fn intrinsic(cx: &Context, name: &[u8], ty: Type, args: &[Value], types: &[Type]) -> Result<Expansion, Refusal> {
    let stem = intrinsic_stem(name).ok_or(Refusal::Unknown)?;
    let declared = || DeclaredIntrinsic::from_stem(stem)?.meaning();
    let meaning = Intrinsic::from_keyword(stem).map_or_else(declared, Intrinsic::meaning).ok_or(Refusal::Unknown)?;
    let emitter = Emitter::new(cx, stem, types);
    let name_of = |(index, &arg): (u32, &Value)| if arg.is_const() { arg } else { Value::param(index) };
    let args: SmallVec<[Value; 6]> = (0..).zip(args).map(name_of).collect();
    let result = match meaning {
        Meaning::Gives(answer) | Meaning::MayGive(answer) => answer.value(&emitter, ty, &args),
        Meaning::Expanded(rule) => {
            let results = cx.as_struct(ty).map_or(std::slice::from_ref(&ty), |data| data.fields());
            let fits = results.iter().chain(types).all(|&ty| is_workable(cx, ty));
            fits.then(|| rule(&emitter, ty, &args)).flatten()
        }
    };
    let is_exact = !matches!(meaning, Meaning::MayGive(_));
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

/// The result of an intrinsic that takes no code.
#[derive(Clone, Copy)]
pub(crate) enum Answer {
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
