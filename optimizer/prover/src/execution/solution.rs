//! Reads the input out of the solver's last solution.

use llathe_ir::ApInt;

use super::Execution;
use super::refinement::HINT_SHARE;
use crate::solver::Answer;
use crate::terms::{Facet, Kind, Name, Role, Scalar, Term};
use crate::{Datum, Witness};

/// How often the solver is asked for a solution that can be run.
const MAX_RETRIES: usize = 3;

impl Execution<'_, '_> {
    /// Keeps the solution that has just been found for `goal`, or rather one without poison in the memory at the
    /// start, which the interpreter cannot have.
    pub(super) fn find_witness(&mut self, mut goal: Term) {
        self.witness = self.solution();
        for _ in 0..MAX_RETRIES {
            if self.witness.memory.values().all(|byte| !byte.poison) {
                return;
            }
            for byte in self.solver.unknowns().filter(|&term| self.is_initial_byte(term)).collect::<Vec<_>>() {
                let is_poison = self.terms.bit(byte, 8);
                goal = self.terms.and_not(goal, is_poison);
            }
            if self.glance(goal, self.guard(), HINT_SHARE) != Answer::Possible {
                return;
            }
            self.witness = self.solution();
        }
    }

    fn is_initial_byte(&self, term: Term) -> bool {
        self.terms
            .matches::<4>(term, Kind::Read)
            .is_some_and(|args| self.terms.kind(args[0]) == Kind::Unknown(Role::Memory.into()))
    }

    fn solution(&self) -> Witness {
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
                (Kind::Read, &[_, address, ..], Some(byte)) if self.is_initial_byte(term) => {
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
                (pointee.global, pointee.base) = (Some(id), self.address(pointer.bits));
            }
        }
        witness
    }

    /// The address of a known object, which is a variable above the zeros of its alignment.
    fn address(&self, base: Term) -> Option<u64> {
        let t = &self.terms;
        let (zeros, high) = t.matches(base, Kind::Concat).map_or((0, base), |[zeros, high]| (t.width(zeros), high));
        Some(self.solver.value(t, high)?.to_u64()? << zeros)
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
