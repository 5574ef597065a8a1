//! What each operation on scalars means, as terms. A property test holds this to [`llathe_ir::eval`].

mod float;
mod integer;
mod intrinsic;
#[cfg(test)]
mod tests;

use llathe_ir::{Flags, Intrinsic, Op, Type};

use crate::terms::{Scalar, Term, Terms};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    Op(Op),
    Intrinsic(Intrinsic),
}

/// One operation on one lane.
pub(crate) struct Meaning<'t> {
    pub terms: &'t mut Terms,
    pub operation: Operation,
    pub flags: Flags,
    /// The types of the result and of the first operand.
    pub ty: Type,
    pub operand_type: Type,
    /// A number that is the same wherever all of the above is, for an operation that is left unknown.
    pub key: u32,
    /// A number for what this execution of it picks, where LangRef allows several results.
    pub choice: u32,
    /// Whether to take the plainest of the results that LangRef allows a floating-point operation.
    pub is_plain: bool,
}

impl Meaning<'_> {
    /// The result, and the condition under which computing it is undefined behaviour.
    pub fn apply(mut self, args: &[Scalar]) -> Option<(Scalar, Term)> {
        let bits: crate::terms::Args = args.iter().map(|arg| arg.bits).collect();
        let mut undefined = Term::FALSE;
        let result = match self.operation {
            _ if self.ty.is_float() || self.operand_type.is_float() => self.float(&bits)?,
            Operation::Op(Op::Binary(op)) => {
                if op.is_division() {
                    undefined = integer::division_fails(self.terms, op, args[0], args[1]);
                }
                integer::binary(self.terms, op, self.flags, bits[0], bits[1])?
            }
            Operation::Op(Op::ICmp(predicate)) => integer::compare(self.terms, predicate, self.flags, bits[0], bits[1]),
            Operation::Op(Op::Cast(op)) => integer::cast(self.terms, op, self.flags, bits[0], self.ty.int_width()?)?,
            Operation::Intrinsic(id) => intrinsic::integer(self.terms, id, &bits, self.ty.int_width()?)?,
            Operation::Op(_) => return None,
        };
        let poison = self.terms.any(args.iter().map(|arg| arg.poison).chain([result.poison]));
        Some((Scalar::new(result.bits, poison), undefined))
    }
}

pub(crate) use float::{has_class, passed_float};
pub(crate) use integer::overflows;
