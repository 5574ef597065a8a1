//! The instructions that only compute, lane by lane, and those that take vectors and aggregates apart.

use llathe_ir::{CastOp, DenormalModes, Flags, Inst, Intrinsic, Op, Type};
use smallvec::SmallVec;

use super::control::Frame;
use super::{Execution, Key, Policy, Result, Scalars, unsupported};
use crate::meaning::{Meaning, Operation, passed_float};
use crate::terms::{Scalar, Term};

impl<'a> Execution<'a, '_> {
    pub(super) fn execute(&mut self, frame: &mut Frame<'a>, inst: Inst) -> Result<Scalars> {
        let (f, op) = (frame.f, frame.f.op(inst));
        match op {
            Op::Call(_) => self.call(frame, inst),
            Op::Alloca { .. } => self.alloca(frame, inst),
            Op::Load(access) | Op::Store(access) if access.is_plain() => self.access(frame, inst, access),
            Op::Load(_) | Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg { .. } | Op::Fence(..) | Op::VaArg => {
                self.observable_access(frame, inst)
            }
            _ if op.is_pad() || matches!(op, Op::Target { .. }) => unsupported(format!("`{}`", op.keyword())),
            _ => {
                let operands = f.body().operands(inst);
                let mut args = operands.iter().map(|&value| self.get(frame, value)).collect::<Result<Vec<_>>>()?;
                let types: SmallVec<[Type; 3]> = operands.iter().map(|&value| f.type_of(value)).collect();
                self.refuse_flushing(frame, [f.result_type(inst), types[0]])?;
                self.compute(op, f.flags(inst), f.result_type(inst), &types, &mut args)
            }
        }
    }

    pub(super) fn refuse_flushing(&self, frame: &Frame<'a>, types: [Type; 2]) -> Result<()> {
        let mut kinds = types.into_iter().filter_map(|ty| self.cx.scalar_type(ty).float_kind());
        let flushes = |kind| self.cx.denormal_modes(self.cx.function_attrs(frame.attrs), kind) != DenormalModes::IEEE;
        if kinds.any(flushes) { unsupported("flushing subnormal numbers") } else { Ok(()) }
    }

    pub(super) fn compute(
        &mut self,
        op: Op,
        flags: Flags,
        ty: Type,
        types: &[Type],
        args: &mut [Scalars],
    ) -> Result<Scalars> {
        let scalars = self.scalar_types(ty)?;
        let lane = |arg: &Scalars, index: usize| arg[if arg.len() == 1 { 0 } else { index }];
        match op {
            Op::Freeze => Ok(args[0].iter().zip(&scalars).map(|(&it, ty)| self.freeze(it, ty.0.is_ptr())).collect()),
            Op::Select => {
                let lanes =
                    (0..scalars.len()).map(|index| self.select(lane(&args[0], index), args[1][index], args[2][index]));
                let lanes = lanes.collect();
                self.pass_floats(lanes, ty, flags)
            }
            Op::Cast(CastOp::BitCast) if self.cx.scalar_type(ty).is_ptr() => Ok(args[0].clone()),
            Op::Cast(CastOp::BitCast) => self.regroup(&args[0], self.width_of(scalars[0].0)?),
            Op::ExtractValue | Op::InsertValue => {
                let (start, part) = self.locate_field(types[0], &args[if op == Op::InsertValue { 2 } else { 1 }..])?;
                let (mut whole, range) = (args[0].clone(), start..start + part);
                if op == Op::ExtractValue {
                    return Ok(whole[range].into());
                }
                whole[range].copy_from_slice(&args[1]);
                Ok(whole)
            }
            Op::ExtractElement => {
                let (index, poison) = (args[1][0], self.poison_like(args[0][0]));
                let pick = |rest, (position, &lane)| {
                    let is_it = self.is_lane(index, position);
                    self.select(is_it, lane, rest)
                };
                Ok([args[0].iter().enumerate().fold(poison, pick)].into())
            }
            Op::InsertElement => {
                let tests: Scalars = (0..scalars.len()).map(|position| self.is_lane(args[2][0], position)).collect();
                let is_inside = self.terms.any(tests.iter().map(|test| test.bits));
                let insert = |(&test, &old)| {
                    let lane = self.select(test, args[1][0], old);
                    Scalar { poison: self.terms.implies(is_inside, lane.poison), ..lane }
                };
                Ok(tests.iter().zip(&args[0]).map(insert).collect())
            }
            Op::ShuffleVector => {
                let (poison, both) = (self.poison_like(args[0][0]), [&args[0][..], &args[1]].concat());
                let position = |it: &Scalar| self.terms.value(it.bits).filter(|_| it.poison == Term::FALSE)?.to_u64();
                Ok(args[2].iter().map(|it| position(it).map_or(poison, |position| both[position as usize])).collect())
            }
            _ => self.lanewise(Operation::Op(op), flags, [ty, types[0]], args),
        }
    }

    /// `types` are those of the result and of the first operand. An operand that is no vector stands in every lane.
    pub(super) fn lanewise(
        &mut self,
        operation: Operation,
        flags: Flags,
        types: [Type; 2],
        args: &[Scalars],
    ) -> Result<Scalars> {
        let (lanes, types) = (self.scalar_types(types[0])?.len(), types.map(|ty| self.cx.scalar_type(ty)));
        let lane = |index| {
            let mut args: SmallVec<[Scalar; 3]> =
                args.iter().map(|arg| arg[if arg.len() == 1 { 0 } else { index }]).collect();
            self.scalar(operation, flags, types, &mut args)
        };
        (0..lanes).map(lane).collect()
    }

    pub(super) fn scalar(
        &mut self,
        operation: Operation,
        flags: Flags,
        types: [Type; 2],
        args: &mut [Scalar],
    ) -> Result<Scalar> {
        let [ty, operand_type] = types;
        // Counting or reversing bits takes a few terms for each.
        self.spend(u64::from(self.terms.width(args[0].bits)) / 16)?;
        self.terms.separate(args);
        match operation {
            Operation::Op(Op::Gep(source)) => return self.element_address(source, flags, args),
            Operation::Op(Op::Cast(CastOp::PtrToInt | CastOp::PtrToAddr)) => return self.address_of(args[0], ty),
            Operation::Op(Op::Cast(CastOp::IntToPtr)) => {
                let bits = self.terms.resize(args[0].bits, self.pointer_bits(), false);
                return Ok(self.pointer_at(Scalar { bits, ..args[0] }));
            }
            Operation::Op(Op::ICmp(_)) if operand_type.is_ptr() => self.note_comparison(args[0], args[1]),
            _ => {}
        }
        let has_floats = ty.is_float() || operand_type.is_float();
        let key = if has_floats { self.number(Key::Operation(operation, flags, ty, operand_type)) } else { 0 };
        let moves_bits =
            matches!(operation, Operation::Op(Op::FNeg) | Operation::Intrinsic(Intrinsic::FAbs | Intrinsic::CopySign));
        let has_choice = ty.is_float() && (operand_type.is_float() && !moves_bits || flags.intersects(Flags::FAST));
        self.has_made_choices |= has_floats;
        let choice = if has_choice { self.choice(key, args) } else { 0 };
        let is_plain = self.policy() == Policy::Plain;
        let meaning = Meaning { terms: &mut self.terms, operation, flags, ty, operand_type, key, choice, is_plain };
        let Some((result, undefined)) = meaning.apply(args) else {
            return unsupported(match operation {
                Operation::Op(op) => format!("`{}`", op.keyword()),
                Operation::Intrinsic(id) => format!("`llvm.{id}`"),
            });
        };
        let is_defined = self.terms.not(undefined);
        self.require(is_defined).map(|()| result)
    }

    fn select(&mut self, condition: Scalar, yes: Scalar, no: Scalar) -> Scalar {
        let [yes, no] = [yes, no].map(|arm| {
            let mut both = [condition, arm];
            self.terms.separate(&mut both);
            both[1]
        });
        let chosen = self.choose(condition.bits, yes, no);
        Scalar { poison: self.terms.or(condition.poison, chosen.poison), ..chosen }
    }

    fn is_lane(&mut self, index: Scalar, position: usize) -> Scalar {
        let wide = self.terms.resize(index.bits, self.terms.width(index.bits).max(16), false);
        Scalar::new(self.terms.is(wide, position as i64), index.poison)
    }

    pub(super) fn poison_like(&mut self, model: Scalar) -> Scalar {
        Scalar::new(self.terms.like(model.bits, 0), Term::TRUE)
    }

    /// The position of a field's first scalar, and how many it has.
    fn locate_field(&self, mut ty: Type, indices: &[Scalars]) -> Result<(usize, usize)> {
        let mut start = 0;
        for index in indices {
            let index = self.terms.value(index[0].bits).expect("an index is a constant").low_u128() as u64;
            let field = |index| self.cx.element_type(ty, index).expect("the index is in range");
            for earlier in 0..index {
                start += self.scalar_types(field(earlier))?.len();
            }
            ty = field(index);
        }
        Ok((start, self.scalar_types(ty)?.len()))
    }

    /// The same bits as lanes of another width. A lane with any poison bit is poison.
    pub(super) fn regroup(&mut self, lanes: &[Scalar], width: u32) -> Result<Scalars> {
        let (mut lanes, old) = (Scalars::from(lanes), self.terms.width(lanes[0].bits));
        if old == width {
            return Ok(lanes);
        }
        self.spend(u64::from(old) * lanes.len() as u64 / 8)?;
        // On a big-endian target the first lane is the most significant.
        let reorder = |lanes: &mut Scalars| {
            if self.cx.data_layout().big_endian {
                lanes.reverse()
            }
        };
        reorder(&mut lanes);
        self.terms.separate(&mut lanes);
        let whole = self.terms.concat(&lanes.iter().map(|lane| lane.bits).collect::<Vec<_>>());
        let lane = |start: u32| {
            let sources = &lanes[(start / old) as usize..(start + width).div_ceil(old) as usize];
            Scalar::new(self.terms.extract(whole, start, width), self.terms.any(sources.iter().map(|it| it.poison)))
        };
        let mut result = (0..old * lanes.len() as u32).step_by(width as usize).map(lane).collect();
        reorder(&mut result);
        Ok(result)
    }

    /// What the fast-math flags of a `select`, phi or call make of the value that it passes on.
    pub(super) fn pass_floats(&mut self, mut value: Scalars, ty: Type, mut flags: Flags) -> Result<Scalars> {
        flags.set(Flags::NSZ, flags.contains(Flags::NSZ) && self.policy() != Policy::Plain);
        if flags.intersects(Flags::NNAN | Flags::NINF | Flags::NSZ) {
            for (scalar, (ty, _)) in value.iter_mut().zip(self.scalar_types(ty)?) {
                let choice = if flags.contains(Flags::NSZ) { self.choice(0, &[*scalar]) } else { 0 };
                let passed = passed_float(&mut self.terms, ty, flags, choice, *scalar);
                *scalar = passed.map_or_else(|| unsupported("fast-math flags on this type"), Ok)?;
            }
        }
        Ok(value)
    }
}
