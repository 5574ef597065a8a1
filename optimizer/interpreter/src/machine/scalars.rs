//! Operations on scalars, and on vectors lane by lane. Settled operands go to the evaluator.

use llathe_ir::eval::{self, Scalar, ScalarType};
use llathe_ir::{ApInt, BinOp, CastOp, Flags, Intrinsic, Op, Type};
use llathe_libc::{Result, Stop};
use smallvec::SmallVec;

use super::{Machine, Mode, floats, known_bits};
use crate::bound::{Bound, Relative};
use crate::value::{Class, Provenance, Shape, Val, Word, element_count};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operation {
    Op(Op),
    Intrinsic(Intrinsic),
}

impl From<Op> for Operation {
    fn from(op: Op) -> Self {
        Self::Op(op)
    }
}

impl From<Intrinsic> for Operation {
    fn from(intrinsic: Intrinsic) -> Self {
        Self::Intrinsic(intrinsic)
    }
}

impl Machine<'_> {
    /// An operation without flags.
    pub(super) fn apply(&mut self, operation: impl Into<Operation>, ty: Type, args: &[&Val]) -> Result<Val> {
        let mut args: SmallVec<[Val; 3]> = args.iter().map(|&arg| arg.clone()).collect();
        self.lanewise(operation.into(), Flags::empty(), ty, &mut args)
    }

    /// An operation whose result has type `ty`. It may change `args`.
    pub(super) fn lanewise(&mut self, operation: Operation, flags: Flags, ty: Type, args: &mut [Val]) -> Result<Val> {
        if operation == Operation::Op(Op::Select) && !matches!(args[0], Val::List(_)) {
            return self.select(flags, args);
        } else if !ty.is_vector() {
            return self.scalar(operation, flags, Shape::of(self.cx, ty)?, args);
        }
        let (lanes, lane_type) = (element_count(self.cx, ty)?, self.cx.scalar_type(ty));
        self.spend(lanes as u64 / 4)?;
        Val::list(lanes, &mut |lane| {
            let mut args: SmallVec<[Val; 3]> = args.iter().map(|arg| arg.element(lane).clone()).collect();
            self.lanewise(operation, flags, lane_type, &mut args)
        })
    }

    fn scalar(&mut self, operation: Operation, flags: Flags, shape: Shape, args: &mut [Val]) -> Result<Val> {
        let is_plain =
            |arg: &Val| arg.as_word().is_none_or(|it| it.unknown.is_none() && it.provenance == Provenance::NONE);
        if !args.iter().all(is_plain) {
            args.iter_mut().for_each(|arg| self.choose(arg));
            if let Some(result) = self.on_addresses(operation, flags, shape, args) {
                return Ok(result);
            }
            let relative = match self.relative(operation, flags, shape, args) {
                Some(Relative { times: 0, bits, .. }) => return Ok(Word::new(shape.class, bits).into()),
                relative => relative,
            };
            args.iter_mut().for_each(|arg| self.forget_address(arg));
            floats::see_through_nans(operation, args);
            if args.iter().any(|arg| arg.as_word().is_some_and(|word| word.unknown.is_some())) {
                return Ok(match (self.in_doubt(operation, flags, shape, args)?, relative) {
                    (Val::Word(word), Some(relative)) if word.bound().is_none() => {
                        self.world.bind(word, Bound::Relative(relative)).into()
                    }
                    (result, _) => result,
                });
            }
        }
        self.settled(operation, flags, shape, args)
    }

    /// An operation of which an operand is unknown.
    fn in_doubt(&mut self, operation: Operation, flags: Flags, shape: Shape, args: &[Val]) -> Result<Val> {
        if self.mode != Mode::All {
            return known_bits::operate(operation, flags, shape, args, false);
        }
        let bounds = || args.iter().filter_map(|arg| arg.as_word()?.bound());
        if let Some(result) = self.by_cases(args, &|machine, args| machine.settled(operation, flags, shape, args))? {
            return Ok(result);
        } else if (flags.intersects(floats::INEXACT) || bounds().any(|bound| matches!(bound, Bound::Near(_))))
            && let Some(result) = self.estimate(operation, flags, shape, args)
        {
            return Ok(result);
        }
        Ok(match known_bits::operate(operation, flags, shape, args, true)? {
            Val::Word(word) if let Some(excluded) = known_bits::excluded(operation, shape, args) => {
                self.world.bind(word, Bound::Except(excluded)).into()
            }
            result => {
                let is_open = result.as_word().is_none_or(|word| word.unknown.is_some());
                self.world.has_lost_bounds |= is_open && self.world.is_approximate;
                result
            }
        })
    }

    /// An operation on settled operands, subnormal or not. Where all behaviours are followed, so are its roundings.
    pub(super) fn rounded(&mut self, operation: Operation, flags: Flags, shape: Shape, args: &[Val]) -> Result<Val> {
        let result = evaluate(operation, flags, shape, args)?;
        let (Mode::All, Val::Word(word)) = (self.mode, &result) else { return Ok(result) };
        Ok(match word.as_float() {
            Some(float) if floats::is_inexact(operation, flags, args, float) => {
                self.estimate(operation, flags, shape, args).unwrap_or_else(|| floats::anything(flags, shape))
            }
            Some(_) => floats::widen(operation, flags, args, word.clone()).into(),
            None => result,
        })
    }

    /// Where one behaviour is shown, picks a value for this use of an `undef`.
    pub(super) fn choose(&mut self, value: &mut Val) {
        if let Val::Word(word) = value
            && self.mode == Mode::One
            && word.is_undef()
            && let Some(unknown) = word.unknown.take()
        {
            word.bits = &word.bits | &(&self.any_bits(word.bits.width()) & &unknown.mask);
        }
    }

    fn any_bits(&mut self, width: u32) -> ApInt {
        match self.random.below(4) {
            0 => ApInt::zero(width),
            1 => ApInt::all_ones(width),
            _ => self.random.int(width),
        }
    }

    pub(super) fn freeze(&mut self, value: &Val, ty: Type) -> Result<Val> {
        if !ty.is_scalar() {
            let cx = self.cx;
            return Val::list(element_count(cx, ty)?, &mut |index| {
                self.freeze(value.element(index), crate::value::element_type(cx, ty, index))
            });
        }
        let mut word = value.as_word().cloned().unwrap_or(Word::unknown(Shape::of(self.cx, ty)?, false));
        if self.mode == Mode::All && !word.is_undef() {
            return Ok(word.into());
        } else if let Some(cases) = (self.mode == Mode::All).then(|| word.cases()).flatten() {
            return Ok(match &mut self.forks {
                Some(forks) => Word::new(word.class, cases[forks.choose(cases.len())].clone()),
                None => self.one_of(word.class, cases, true, None),
            }
            .into());
        }
        let Some(unknown) = word.unknown.take() else { return Ok(word.into()) };
        match self.mode {
            Mode::Program => {}
            Mode::One if !self.is_generalized => {
                word.bits = &word.bits | &(&self.any_bits(word.bits.width()) & &unknown.mask);
            }
            _ => word = word.with_unknown(&unknown.mask, true),
        }
        Ok(word.into())
    }

    fn select(&mut self, flags: Flags, args: &mut [Val]) -> Result<Val> {
        self.choose(&mut args[0]);
        let arm = |condition: &Word| 1 + usize::from(condition.bits.is_zero());
        let chosen = match &args[0] {
            Val::Word(condition) if condition.unknown.is_none() => std::mem::take(&mut args[arm(condition)]),
            Val::Word(condition) => {
                let pick = |_: &mut Self, args: &[Val]| Ok(args[args[0].as_word().map_or(0, arm)].clone());
                // A case is only an address, which would reach whatever lies there.
                let is_open_pointer = |word: &Word| word.class == Class::Pointer && word.unknown.is_some();
                let has_cases = self.mode == Mode::All && !args.iter().filter_map(Val::as_word).any(is_open_pointer);
                let listed = if has_cases { self.by_cases(args, &pick)? } else { None };
                listed.unwrap_or_else(|| self.either(&args[1], &args[2], !condition.is_undef()))
            }
            _ => Val::Poison,
        };
        Ok(self.pass_float(flags, chosen))
    }

    /// A value that stands for both `a` and `b`.
    pub(super) fn either(&self, a: &Val, b: &Val, frozen: bool) -> Val {
        match (a, b) {
            _ if a == b => a.clone(),
            (Val::List(a), Val::List(b)) => {
                Val::List(a.iter().zip(&**b).map(|(a, b)| self.either(a, b, frozen)).collect())
            }
            (Val::Word(a), Val::Word(b)) => {
                let (a, b) = (self.without_address(a), self.without_address(b));
                let differing = &(&a.bits ^ &b.bits) | &(&a.mask() | &b.mask());
                let frozen = frozen && !b.is_undef();
                Word { provenance: Provenance::NONE, ..a }.with_unknown(&differing, frozen).into()
            }
            _ => Val::Poison,
        }
    }

    /// What the fast-math flags of a `select` or phi make of the value that it passes on.
    pub(super) fn pass_float(&self, flags: Flags, value: Val) -> Val {
        if flags.is_empty() {
            return value;
        }
        value.map(&mut |word| floats::passed(flags, word, self.mode == Mode::All))
    }
}

pub(super) fn evaluate(operation: Operation, flags: Flags, shape: Shape, args: &[Val]) -> Result<Val> {
    let to = if let Class::Float(kind) = shape.class { ScalarType::Float(kind) } else { ScalarType::Int(shape.width) };
    let arg = |index: usize| args[index].to_scalar();
    let result = match operation {
        Operation::Op(Op::Binary(op)) => eval::binary(op, flags, &arg(0), &arg(1))?,
        Operation::Op(Op::ICmp(predicate)) => eval::icmp(predicate, flags, &arg(0), &arg(1))?,
        Operation::Op(Op::FCmp(predicate)) => eval::fcmp(predicate, flags, &arg(0), &arg(1))?,
        Operation::Op(Op::FNeg) => eval::fneg(flags, &arg(0))?,
        Operation::Op(Op::Cast(op)) if is_pointer_cast(op) => {
            return Ok(args[0].map(&mut |word| Word::new(shape.class, word.bits.resize(shape.width, false)).into()));
        }
        Operation::Op(Op::Cast(op)) => eval::cast(op, flags, &arg(0), to)?,
        Operation::Op(op) => return Err(super::cannot_run(op)),
        Operation::Intrinsic(Intrinsic::Canonicalize) => {
            eval::intrinsic(Intrinsic::Minimum, flags, &[arg(0), arg(0)], to)?
        }
        Operation::Intrinsic(id) => {
            let args: SmallVec<[Scalar; 3]> = args.iter().map(Val::to_scalar).collect();
            eval::intrinsic(id, flags, &args, to).map_err(|_| Stop::unsupported(format!("this use of `llvm.{id}`")))?
        }
    };
    Ok(result.into())
}

pub(super) fn is_pointer_cast(op: CastOp) -> bool {
    matches!(op, CastOp::PtrToInt | CastOp::PtrToAddr | CastOp::IntToPtr)
}

pub(super) fn binary(op: BinOp) -> Operation {
    Operation::Op(Op::Binary(op))
}
