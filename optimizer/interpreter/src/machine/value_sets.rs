//! Operations on values that have only a few cases, which are tried one by one.
//!
//! Known bits cannot tell `3 * x` from `x + x + x`, which differ if `x` is partly `undef`, nor see that a frozen value
//! equals itself. The set of results can.

use llathe_ir::ApInt;
use llathe_libc::Result;

use super::Machine;
use crate::bound::{Bound, MAX_CASES};
use crate::value::{Class, Provenance, Val, Word};

/// Operands that take their cases together.
struct Group {
    choice: Option<u32>,
    len: usize,
}

impl Machine<'_> {
    /// What `evaluate` gives for every case of the operands, if there are few and each result is settled or poison.
    pub(super) fn by_cases(
        &mut self,
        args: &[Val],
        evaluate: &dyn Fn(&mut Self, &[Val]) -> Result<Val>,
    ) -> Result<Option<Val>> {
        let (mut groups, mut open, mut frozen) = (Vec::<Group>::new(), Vec::new(), true);
        for (index, arg) in args.iter().enumerate() {
            let Some(word) = arg.as_word().filter(|word| word.unknown.is_some()) else { continue };
            let Some(values) = word.cases() else { return Ok(None) };
            let choice = if let Some(Bound::OneOf { choice, .. }) = word.bound() { *choice } else { None };
            let group = groups.iter().position(|group| choice.is_some() && group.choice == choice);
            open.push((index, word.class, group.unwrap_or(groups.len()), values.clone()));
            groups.extend(group.is_none().then_some(Group { choice, len: values.len() }));
            frozen &= !word.is_undef();
        }
        let count: usize = groups.iter().map(|group| group.len).product();
        if count > MAX_CASES {
            return Ok(None);
        }
        self.spend(count as u64)?;
        let (mut args, mut results, mut class) = (args.to_vec(), Vec::new(), Class::Int);
        for case in 0..count {
            for (index, class, group, values) in &open {
                let stride: usize = groups[..*group].iter().map(|group| group.len).product();
                args[*index] = Word::new(*class, values[case / stride % values.len()].clone()).into();
            }
            match evaluate(self, &args)? {
                Val::Poison => return Ok(Some(Val::Poison)),
                Val::Word(word) if word.unknown.is_none() && word.provenance == Provenance::NONE => {
                    class = word.class;
                    results.push(word.bits);
                }
                _ => return Ok(None),
            }
        }
        let choice = if let [only] = &groups[..] { only.choice } else { None };
        Ok(Some(self.one_of(class, results, frozen, choice).into()))
    }

    /// A word that has one of `values`, which are not empty. A frozen one without a `choice` gets a new one.
    pub(super) fn one_of(&mut self, class: Class, mut values: Vec<ApInt>, frozen: bool, choice: Option<u32>) -> Word {
        let first = values[0].clone();
        let mask = values.iter().fold(ApInt::zero(first.width()), |mask, value| &mask | &(value ^ &first));
        if choice.is_none() {
            values = values.into_iter().fold(Vec::new(), |mut distinct, value| {
                distinct.extend((!distinct.contains(&value)).then_some(value));
                distinct
            });
        }
        let choice = choice.or(frozen.then(|| self.world.next_bound()));
        self.world.bind(Word::new(class, first).with_unknown(&mask, frozen), Bound::OneOf { values, choice })
    }
}
