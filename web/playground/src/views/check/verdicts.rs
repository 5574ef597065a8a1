//! The verdicts of a check, as they are counted and shown.

use std::collections::BTreeMap;

use llathe_driver::{CheckedChange, Counterexample, Verdict};
use yew::prelude::*;

use crate::bridge::compiler::Checked;
use crate::format;

/// A verdict without its details. Each says more for a change than the one before.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Wrong,
    Skipped,
    Tested,
    Bounded,
    Proved,
}

impl Kind {
    pub const ALL: [Self; 5] = [Self::Wrong, Self::Skipped, Self::Tested, Self::Bounded, Self::Proved];

    pub fn of(verdict: &Verdict) -> Self {
        match verdict {
            Verdict::Wrong => Self::Wrong,
            Verdict::Tested { .. } => Self::Tested,
            Verdict::Bounded { .. } => Self::Bounded,
            Verdict::Proved => Self::Proved,
            _ => Self::Skipped,
        }
    }

    pub fn name(self) -> &'static str {
        ["wrong", "skipped", "tested", "proved up to a bound", "proved"][self as usize]
    }

    /// With a `meaning`, it stands alone. Otherwise words follow it.
    pub fn sign(self, meaning: Option<String>) -> Html {
        let (class, sign) =
            [("wrong", "✗"), ("skipped", "?"), ("tested", "○"), ("proved", "◐"), ("proved", "✓")][self as usize];
        let (role, is_hidden) = if meaning.is_some() { (Some("img"), None) } else { (None, Some("true")) };
        html! { <span class={classes!("verdict", class)} {role} aria-hidden={is_hidden} aria-label={meaning.clone()} title={meaning}>{sign}</span> }
    }
}

/// How many changes got each kind of verdict.
#[derive(Default)]
pub struct Counts([usize; Kind::ALL.len()]);

impl Counts {
    /// The kinds that occur, from the weakest, each with its count in words.
    pub fn kinds(&self) -> impl DoubleEndedIterator<Item = (Kind, String)> {
        let occurring = Kind::ALL.into_iter().zip(self.0).filter(|it| it.1 > 0);
        occurring.map(|(kind, count)| (kind, format!("{} {}", format::number(count), kind.name())))
    }

    pub fn describe(&self) -> String {
        self.kinds().rev().map(|it| it.1).collect::<Vec<_>>().join(", ")
    }
}

/// What a check has found.
pub struct Findings {
    pub changes: Vec<CheckedChange>,
    pub counterexamples: Vec<Counterexample>,
    pub total: Counts,
    pub steps: BTreeMap<usize, Counts>,
}

impl From<Checked> for Findings {
    fn from(Checked { changes, counterexamples }: Checked) -> Self {
        let (mut total, mut steps) = (Counts::default(), BTreeMap::<_, Counts>::new());
        for change in &changes {
            let kind = Kind::of(&change.verdict) as usize;
            total.0[kind] += 1;
            change.step.into_iter().for_each(|step| steps.entry(step).or_default().0[kind] += 1);
        }
        Self { changes, counterexamples, total, steps }
    }
}

/// The verdict on a change, and below it why it is no proof.
pub fn verdict(change: &CheckedChange, is_proving: bool) -> Html {
    let (inputs, reason) = match &change.verdict {
        Verdict::Tested { reason } => {
            let inputs = format!(" on {}", format::count(change.inputs, "input"));
            (Some(inputs), Some(if is_proving { "looking for a proof…" } else { reason }))
        }
        Verdict::Skipped { reason } => (None, Some(reason.as_str())),
        _ => (None, None),
    };
    html! {
        <>
            {Kind::of(&change.verdict).sign(None)}{" "}{change.verdict.to_string()}{inputs}
            if let Some(reason) = reason { <span class="reason muted">{reason}</span> }
        </>
    }
}
