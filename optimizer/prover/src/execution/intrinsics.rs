//! The intrinsics whose meaning the prover knows. Any other is a call like the rest.

use llathe_ir::{BinOp, Call, Flags, Inst, Intrinsic, Op, ReductionOp, Type};

use super::control::Frame;
use super::{Execution, Result, Scalars, unsupported};
use crate::meaning::Operation;
use crate::terms::{Scalar, Term};

impl<'a> Execution<'a, '_> {
    pub(super) fn intrinsic(
        &mut self,
        frame: &Frame<'a>,
        inst: Inst,
        call: &Call<'_>,
        args: &[Scalars],
    ) -> Result<Option<Scalars>> {
        use Intrinsic::*;
        let (cx, f) = (self.cx, frame.f);
        let Some(id) = call.intrinsic().filter(|_| !call.is_volatile()) else { return Ok(None) };
        let (ty, flags) = (f.result_type(inst), f.flags(inst));
        let first = call.args.first().map_or(Type::VOID, |&arg| f.type_of(arg));
        self.refuse_flushing(frame, [ty, first])?;
        match id {
            Expect | ExpectWithProbability | ThreadLocalAddress => return Ok(Some(args[0].clone())),
            DoNothing | SideEffect | NoAliasScopeDecl | Prefetch => {}
            LifetimeStart | LifetimeEnd => self.mark_lifetime(args[0][0], id == LifetimeStart)?,
            Assume => self.assume(call, args)?,
            IsConstant | ObjectSize => return self.query(id, ty, args).map(Some),
            PtrMask if ty.is_ptr() => {
                let mut both = [args[0][0], args[1][0]];
                let masked =
                    self.scalar(Operation::Op(Op::Binary(BinOp::And)), flags, [f.type_of(call.args[1]); 2], &mut both)?;
                self.ground(both[0].object);
                return Ok(Some([Scalar { object: both[0].object, ..masked }].into()));
            }
            PtrMask | StackSave | StackRestore | FrameAddress => return unsupported(format!("`llvm.{id}`")),
            _ if id.is_transfer() || id.is_fill() => self.bulk_access(frame, inst, id, args)?,
            _ if let Some(reduction) = id.reduction() => {
                let operation = match reduction {
                    ReductionOp::Binary(op) => Operation::Op(Op::Binary(op)),
                    ReductionOp::MinMax(id) => Operation::Intrinsic(id),
                };
                let lanes = args.concat();
                let combine = |total, &lane| self.scalar(operation, flags, [ty; 2], &mut [total, lane]);
                let total = lanes[1..].iter().try_fold(lanes[0], combine)?;
                return self
                    .pass_floats([total].into(), ty, if lanes.len() == 1 { flags } else { Flags::empty() })
                    .map(Some);
            }
            _ if let Some((op, _)) = id.checked_operator() => {
                let mut result = self.lanewise(Operation::Op(Op::Binary(op)), Flags::empty(), [first; 2], args)?;
                let types = [cx.with_scalar_type(first, Type::I1), first];
                result.extend(self.lanewise(Operation::Intrinsic(id), flags, types, args)?);
                return Ok(Some(result));
            }
            _ if id.is_lanewise() => {
                return self.lanewise(Operation::Intrinsic(id), flags, [ty, first], args).map(Some);
            }
            _ => return Ok(None),
        }
        Ok(Some(Scalars::new()))
    }

    /// `is.constant` and `objectsize` answer with what the optimizer knows. Only the answer of one that knows nothing is
    /// always allowed, so only the old version can have them. Of a constant, it may also say that it is one.
    fn query(&mut self, id: Intrinsic, ty: Type, args: &[Scalars]) -> Result<Scalars> {
        if self.side == super::Side::After {
            return unsupported(format!("`llvm.{id}`"));
        }
        if id == Intrinsic::IsConstant && args[0].iter().all(|arg| self.terms.value(arg.bits).is_some()) {
            self.has_made_choices = true;
            return Ok([Scalar::defined((self.policy() == super::Policy::Mirror).into())].into());
        }
        let wants_most = id == Intrinsic::ObjectSize && args[1][0].bits == Term::FALSE;
        Ok([Scalar::defined(self.terms.int(self.width_of(ty)?, -i64::from(wants_most)))].into())
    }

    /// `args` has the operands of the bundles too.
    fn assume(&mut self, call: &Call<'_>, args: &[Scalars]) -> Result<()> {
        let holds = self.definite(args[0][0])?.bits;
        self.require(holds)?;
        let mut rest = &args[1..];
        for &(tag, count) in &call.info.bundles {
            let operands = rest.split_off(..count as usize).unwrap_or_default().concat();
            let number = |index: usize| self.terms.value(operands.get(index)?.bits)?.to_u64();
            match (self.cx.bytes(tag), &operands[..], number(1)) {
                (b"ignore" | b"cold", ..) => {}
                (b"noundef", ..) => operands.iter().try_for_each(|&scalar| self.definite(scalar).map(drop))?,
                (b"dereferenceable", &[pointer, _], Some(len @ 1..)) => {
                    self.require_bytes(pointer, len, false).map(drop)?
                }
                (b"nonnull", &[pointer], _) => {
                    let address = self.definite(pointer)?.bits;
                    self.ground(pointer.object);
                    let holds = self.terms.is_not(address, 0);
                    self.require(holds)?;
                }
                (b"align", &[pointer, _], Some(align)) if align.is_power_of_two() => {
                    let address = self.definite(pointer)?.bits;
                    let holds = self.is_aligned(address, align);
                    self.require(holds)?;
                }
                _ => return unsupported(format!("this assumption of `{}`", self.cx.text(tag))),
            }
        }
        Ok(())
    }

    fn bulk_access(&mut self, frame: &Frame<'a>, inst: Inst, id: Intrinsic, args: &[Scalars]) -> Result<()> {
        let (width, len) = (self.pointer_bits(), self.definite(args[2][0])?.bits);
        let fits = self.terms.fits(len, width, false);
        self.require(fits)?;
        let (len, path) = (self.terms.resize(len, width, false), self.state.path);
        // With no bytes, the pointers may be anything.
        let has_bytes = self.terms.is_not(len, 0);
        if has_bytes == Term::FALSE {
            return Ok(());
        }
        self.narrow(has_bytes);
        let to = self.locate(frame, inst, args[0][0], len, 1, true)?;
        if id.is_fill() {
            self.fill(&to, len, args[1][0]);
        } else {
            let from = self.locate(frame, inst, args[1][0], len, 1, false)?;
            if id != Intrinsic::MemMove {
                let may_copy = self.may_copy(&to, &from, len);
                self.require(may_copy)?;
            }
            self.copy(&to, &from, len);
        }
        self.state.path = path;
        Ok(())
    }
}
