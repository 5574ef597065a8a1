//! Reads the input out of the solver's last solution.

use llathe_ir::ApInt;

use super::Execution;
use crate::terms::{Facet, Kind, Name, Role, Scalar, Term};
use crate::{Datum, Witness};

impl Execution<'_, '_> {
    pub fn witness(&self) -> Witness {
        let t = &self.terms;
        let number = |term| self.solver.value(t, term).and_then(|value| value.to_u64());
        let is_made = |&&(guard, _): &&(Term, _)| number(guard) != Some(0);
        let mut witness = Witness {
            arguments: self.arguments.iter().flatten().map(|&scalar| self.datum(scalar)).collect(),
            results: self
                .results
                .iter()
                .filter(is_made)
                .flat_map(|it| &it.1)
                .map(|&scalar| self.datum(scalar))
                .collect(),
            ..Witness::default()
        };
        for term in self.solver.unknowns() {
            match (t.kind(term), t.args(term), number(term)) {
                (Kind::Read, &[array, address, ..], Some(byte))
                    if t.kind(array) == Kind::Unknown(Role::Memory.into()) =>
                {
                    let (bits, undef) = (ApInt::from_u64(8, byte), ApInt::zero(8));
                    // Its lowest bit is set if it is no pointer's.
                    let datum = Datum {
                        bits,
                        undef,
                        poison: byte >> 8 & 1 != 0,
                        object: Some(byte >> 9).filter(|it| it & 1 == 0),
                    };
                    witness.memory.extend(number(address).map(|address| (address, datum)));
                }
                (Kind::Unknown(name), &[object], value) if let Some(object) = number(object) => match name.role {
                    Role::Base => witness.objects.entry(object).or_default().base = value,
                    Role::Size => witness.objects.entry(object).or_default().size = value,
                    Role::IsWritable => witness.objects.entry(object).or_default().is_constant = value == Some(0),
                    _ => {}
                },
                _ => {}
            }
        }
        for &(id, pointer) in &self.objects.globals {
            if let Some(object) = t.value(pointer.object).and_then(ApInt::to_u64) {
                let pointee = witness.objects.entry(object).or_default();
                (pointee.global, pointee.base) = (Some(id), number(pointer.bits));
            }
        }
        witness
    }

    fn datum(&self, scalar: Scalar) -> Datum {
        let (t, zero) = (&self.terms, ApInt::zero(self.terms.width(scalar.bits)));
        let source = |term| match t.kind(term) {
            Kind::Sample(name, _) | Kind::Unknown(name @ Name { facet: Facet::Fixed { .. }, .. }) => {
                Some(Name { facet: Facet::Bits, ..name })
            }
            _ => None,
        };
        // The bits in which its samples differ are `undef`.
        let own = source(scalar.bits);
        let samples =
            self.solver.unknowns().filter(|&term| term == scalar.bits || own.is_some() && source(term) == own);
        let values: Vec<ApInt> = samples.filter_map(|term| self.solver.value(t, term)).collect();
        let bits = values.first().unwrap_or(&zero).clone();
        Datum {
            undef: values.iter().fold(zero, |undef, value| &undef | &(value ^ &bits)),
            bits,
            poison: self.solver.value(t, scalar.poison).is_some_and(|it| it.is_one()),
            object: self
                .solver
                .value(t, scalar.object)
                .filter(|_| scalar.object != Term::NO_OBJECT)
                .and_then(|it| it.to_u64()),
        }
    }
}
