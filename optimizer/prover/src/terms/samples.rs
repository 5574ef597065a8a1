//! `undef`. A value that may be `undef` is a set, from which each use takes a sample.
//!
//! A term numbers the samples that it has taken of each source from 0. Before two terms are combined, the samples of
//! the second are renumbered to follow those of the first. So `x + x` has two and `x * 2` has one, and versions that
//! use a source alike get the same terms. Nothing ties one sample to another, so a proof holds for every set.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Args, Kind, Name, Scalar, Term, Terms};

/// A source of samples, and their width.
type Source = (Name, u32);
/// How many samples a term has of each source.
pub(super) type Counts = Option<Rc<[(Source, u32)]>>;

impl Terms {
    pub fn sample(&mut self, name: Name, width: u32) -> Term {
        self.node(Kind::Sample(name, 0), width, &[])
    }

    pub fn has_samples(&self, term: Term) -> bool {
        self.nodes[term.index()].samples.is_some()
    }

    fn counts(&self, term: Term) -> &[(Source, u32)] {
        self.nodes[term.index()].samples.as_deref().unwrap_or_default()
    }

    pub(super) fn count_samples(&mut self, kind: Kind, width: u32, args: &[Term]) -> Counts {
        if let Kind::Sample(name, index) = kind {
            return Some([((name, width), index + 1)].into());
        }
        let mut lists = args.iter().filter_map(|arg| self.nodes[arg.index()].samples.as_ref());
        let first = lists.next()?;
        if lists.all(|list| list == first) {
            return Some(first.clone());
        }
        let mut counts = Vec::new();
        args.iter().for_each(|&arg| self.tally(&mut counts, arg));
        self.steps += (counts.len() * counts.len() / 4) as u64;
        Some(counts.into())
    }

    fn tally(&self, counts: &mut Vec<(Source, u32)>, term: Term) {
        for &(source, count) in self.counts(term) {
            match counts.iter_mut().find(|entry| entry.0 == source) {
                Some(entry) => entry.1 = entry.1.max(count),
                None => counts.push((source, count)),
            }
        }
    }

    /// Makes the operands of one operation take samples of their own.
    pub fn separate(&mut self, operands: &mut [Scalar]) {
        let mut taken = Vec::<(Source, u32)>::new();
        for operand in operands.iter_mut().filter(|_| !self.shares_samples).collect::<Vec<_>>() {
            let first = |source| taken.iter().find(|entry| entry.0 == source).map_or(0, |entry| entry.1);
            if operand.terms().iter().any(|&term| self.counts(term).iter().any(|entry| first(entry.0) > 0)) {
                *operand = self.resample(*operand, |terms, name, index, width| {
                    terms.node(
                        Kind::Sample(name, index.saturating_add(first((name, width))).min(u32::MAX - 1)),
                        width,
                        &[],
                    )
                });
            }
            operand.terms().into_iter().for_each(|term| self.tally(&mut taken, term));
        }
    }

    /// The most samples that a term has of one source.
    pub fn most_samples(&self, term: Term) -> u32 {
        self.counts(term).iter().map(|entry| entry.1).max().unwrap_or(0)
    }

    /// The scalar on no more samples of each source than `model` has, taken from the first or else from the last.
    pub fn match_samples(&mut self, scalar: Scalar, model: Term, from_last: bool) -> Scalar {
        self.resample(scalar, |terms, name, index, width| {
            let last = terms.counts(model).iter().find(|entry| entry.0 == (name, width)).map_or(0, |entry| entry.1 - 1);
            terms.node(
                Kind::Sample(name, if from_last { last.saturating_sub(index) } else { index.min(last) }),
                width,
                &[],
            )
        })
    }

    /// The scalar on the samples so many further on.
    pub fn shift_samples(&mut self, scalar: Scalar, by: u32) -> Scalar {
        self.resample(scalar, |terms, name, index, width| terms.node(Kind::Sample(name, index + by), width, &[]))
    }

    /// The scalar with all samples of a source held to one value, for each source that `by` has a number for; see
    /// [`Facet::Fixed`](super::Facet::Fixed).
    pub fn fix_samples(&mut self, scalar: Scalar, by: impl Fn(Name) -> Option<u32>) -> Scalar {
        self.resample(scalar, |terms, name, index, width| match by(name) {
            Some(by) => terms.variable(name.fixed(0, by), width),
            None => terms.node(Kind::Sample(name, index), width, &[]),
        })
    }

    /// The scalar with each sample replaced, given its source, number and width.
    pub fn resample(&mut self, scalar: Scalar, mut replace: impl FnMut(&mut Self, Name, u32, u32) -> Term) -> Scalar {
        let mut done = FxHashMap::<Term, Term>::default();
        let mut work: Vec<Term> = scalar.terms().into_iter().filter(|&term| self.has_samples(term)).collect();
        while let Some(&term) = work.last() {
            self.steps += 1;
            let waiting = work.len();
            work.extend(self.args(term).iter().filter(|&&arg| self.has_samples(arg) && !done.contains_key(&arg)));
            if work.len() > waiting || work.pop().is_some_and(|term| done.contains_key(&term)) {
                continue;
            }
            let args: Args = self.args(term).iter().map(|arg| *done.get(arg).unwrap_or(arg)).collect();
            let new = match self.kind(term) {
                Kind::Sample(name, index) => replace(self, name, index, self.width(term)),
                _ => self.rebuild(term, &args),
            };
            done.insert(term, new);
        }
        let [bits, poison, object] = scalar.terms().map(|term| *done.get(&term).unwrap_or(&term));
        Scalar { bits, poison, object }
    }

    /// The scalar with `fill` for each bit pattern that an `undef` may have. Samples of arguments stay.
    pub fn fill_undef(&mut self, scalar: Scalar, fill: Scalar) -> Scalar {
        self.resample(scalar, |terms, name, index, width| match width {
            _ if name.role != super::Role::Undef => terms.node(Kind::Sample(name, index), width, &[]),
            0 => {
                let bits = terms.repeat(fill.bits, 8);
                terms.uniform(Scalar { bits, poison: Term::FALSE, ..fill })
            }
            _ => terms.repeat(fill.bits, width),
        })
    }

    /// Whether it depends on the constant `undef` or on memory that was never written.
    pub fn has_undef(&self, scalar: Scalar) -> bool {
        scalar.terms().iter().any(|&term| self.counts(term).iter().any(|entry| entry.0.0.role == super::Role::Undef))
    }
}
