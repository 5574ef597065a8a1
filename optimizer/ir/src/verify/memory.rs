//! Instructions that allocate or touch memory, with the rules for atomic ones.

use super::operations::Operation;
use super::{Check, Checker};
use crate::AtomicOrdering::{AcqRel, Acquire, Monotonic, Release, Unordered};
use crate::{Access, AtomicOrdering, Op, RmwOp, Symbol, Type};

impl Checker<'_> {
    #[inline]
    pub(super) fn memory_operation(&mut self, it: Operation<'_>) -> Check {
        let op = it.op;
        let result = match (op, it.types) {
            (Op::Load(access), &[pointer]) => {
                self.access(op, access, pointer, it.result, &[Release, AcqRel])?;
                it.result
            }
            (Op::Store(access), &[value, pointer]) => {
                self.access(op, access, pointer, value, &[Acquire, AcqRel])?;
                Type::VOID
            }
            (Op::Alloca { allocated, swift_error, .. }, &[count]) => {
                self.sized_type(allocated, "alloca")?;
                self.expect_kind(op, count, count.is_int(), "an integer count")?;
                self.expect_kind(op, it.result, it.result.is_ptr(), "a pointer result")?;
                let is_one_pointer = || allocated.is_ptr() && self.cx.as_u64(it.operands[0]) == Some(1);
                require!(!swift_error || is_one_pointer(), "a `swifterror` alloca must hold one pointer");
                it.result
            }
            _ => return self.rare_memory_operation(it),
        };
        self.expect(op, "result", it.result, result)
    }

    fn rare_memory_operation(&mut self, it: Operation<'_>) -> Check {
        let op = it.op;
        let result = match (op, it.types) {
            (Op::Fence(ordering, _), []) => {
                check_ordering(op, ordering, &[Unordered, Monotonic])?;
                Type::VOID
            }
            (Op::CmpXchg { access, failure, .. }, &[pointer, expected, new]) => {
                self.expect(op, "new value", new, expected)?;
                self.expect_kind(op, new, new.is_int() || new.is_ptr(), "an integer or pointer")?;
                self.update(op, access, pointer, new)?;
                require!(
                    ![Unordered, Release, AcqRel].contains(&failure),
                    "`cmpxchg` cannot be `{failure}` on failure"
                );
                self.cx.struct_type(&[new, Type::I1], false)
            }
            (Op::AtomicRmw(kind, access), &[pointer, value]) => {
                let (fits, wanted) = match kind {
                    RmwOp::Xchg => (value.is_scalar(), "an integer, floating-point value or pointer"),
                    RmwOp::FAdd | RmwOp::FSub | RmwOp::FMax | RmwOp::FMin | RmwOp::FMaximum | RmwOp::FMinimum => {
                        (self.cx.scalar_type(value).is_float(), "a floating-point value")
                    }
                    _ => (value.is_int(), "an integer"),
                };
                require!(fits, "`atomicrmw {kind}` needs {wanted}, not {}", self.show(value));
                self.update(op, access, pointer, value)?;
                value
            }
            (Op::VaArg, &[list]) => {
                self.expect_kind(op, list, list.is_ptr(), "a pointer")?;
                self.sized_type(it.result, "va_arg")?;
                it.result
            }
            _ => return self.computation(it),
        };
        self.expect(op, "result", it.result, result)
    }

    #[inline]
    fn access(&mut self, op: Op, access: Access, pointer: Type, value: Type, barred: &[AtomicOrdering]) -> Check {
        self.expect_kind(op, pointer, pointer.is_ptr(), "a pointer as its address")?;
        if !value.is_scalar() {
            self.sized_type(value, op.keyword())?;
        }
        match access.ordering {
            Some(ordering) => check_ordering(op, ordering, barred).and_then(|()| self.atomic_type(value)),
            None => {
                require!(access.scope == Symbol::EMPTY, "only an atomic `{}` can have a `syncscope`", op.keyword());
                Ok(())
            }
        }
    }

    /// Checks an access that both reads and writes.
    fn update(&mut self, op: Op, access: Access, pointer: Type, value: Type) -> Check {
        require!(access.ordering.is_some(), "`{}` needs an ordering", op.keyword());
        self.access(op, access, pointer, value, &[Unordered])
    }

    fn atomic_type(&self, ty: Type) -> Check {
        let bits = self.cx.scalar_type(ty).is_scalar().then(|| self.cx.size_in_bits(ty)).flatten();
        require!(
            bits.is_some_and(|bits| bits >= 8 && bits.is_power_of_two()),
            "{} cannot be accessed atomically: that takes a scalar or vector of 1, 2, 4, 8, … bytes",
            self.show(ty)
        );
        Ok(())
    }
}

fn check_ordering(op: Op, ordering: AtomicOrdering, barred: &[AtomicOrdering]) -> Check {
    require!(!barred.contains(&ordering), "`{}` cannot be `{ordering}`", op.keyword());
    Ok(())
}
