//! What has to stay the same of a fault, so that a reduction does not slide to another one.

use crate::{Counterexample, Error};

/// The kind of a wrong change. Values and names are left out, as they change with the module.
pub(super) struct Symptom {
    /// Why the new version has undefined behaviour, if it has.
    undefined: Option<String>,
    gives_poison: bool,
    gives_undef: bool,
    /// An `undef` in the input makes many a rewrite wrong that is right otherwise.
    takes_undef: bool,
}

impl Symptom {
    pub fn of(example: &Counterexample) -> Self {
        let has = |text: &str, wanted| text.split(|c: char| !c.is_alphanumeric()).any(|word| word == wanted);
        let is_detail = |c: char| !c.is_alphabetic() && c != ' ';
        let cause = example.after.split_once("undefined behaviour: ").and_then(|it| it.1.split(is_detail).next());
        Self {
            undefined: cause.map(Into::into),
            gives_poison: cause.is_none() && has(&example.after, "poison"),
            gives_undef: cause.is_none() && has(&example.after, "undef"),
            takes_undef: example.input.iter().any(|fact| has(fact, "undef")),
        }
    }

    /// Whether `other` is the same, and needs no more than this.
    pub fn covers(&self, other: &Self) -> bool {
        (&self.undefined, self.gives_poison, self.gives_undef)
            == (&other.undefined, other.gives_poison, other.gives_undef)
            && (self.takes_undef || !other.takes_undef)
    }
}

/// The message of a failure, without the names of local values and the numbers of unnamed globals.
pub(super) fn failure_text(error: &Error) -> String {
    let (mut text, mut sigil) = (String::new(), None);
    for c in error.message.chars() {
        let is_skipped = match sigil {
            Some('%') => c.is_alphanumeric() || "._$-".contains(c),
            Some('@') => c.is_ascii_digit(),
            _ => false,
        };
        if !is_skipped {
            text.push(c);
            sigil = Some(c);
        }
    }
    text
}
