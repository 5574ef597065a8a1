//! Finds where each variable is in each run of its scope.
//!
//! The records say which value it has at the run's step, and the locals say which of them holds that value at the run's
//! point. So however the code was reordered, a variable has the value that goes with the line shown, or none.

#![allow(non_upper_case_globals, reason = "patterns have the names that DWARF gives its constants")]

use std::ops::Range;

use gimli::constants::{DW_OP_and, DW_OP_constu, DW_OP_deref, DW_OP_stack_value};
use llathe_ir::{Context, Md, Sort};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::scopes::Scopes;
use super::values::{Claim, Claims, History};
use super::{Code, Expression, Operation, Origin, Record, Source, Trace};
use crate::graph::NONE;

/// The steps that any function may take, and those for each of its instructions. Later variables then have no location.
const BASE_BUDGET: usize = 1 << 20;
const BUDGET_PER_OP: usize = 256;

pub(crate) struct Variable {
    /// A `DILocalVariable`.
    pub node: Md,
    pub place: Place,
}

pub(crate) enum Place {
    /// Throughout its scope.
    Fixed(Pieces),
    /// In these runs only.
    Varying(Vec<(Range<u32>, Pieces)>),
}

/// In ascending order of their bits.
pub(crate) type Pieces = SmallVec<[Piece; 1]>;

/// The whole of a variable or a fragment, as operations on one operand.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Piece {
    pub operand: Operand,
    /// They give the address, unless the last is `DW_OP_stack_value`.
    pub operations: SmallVec<[Operation; 1]>,
    pub fragment: Option<Range<u64>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operand {
    /// A local plus a number.
    Local(u32, i64),
    /// The frame base plus a number.
    Frame(i64),
    Number(u64),
}

/// A record that has been read: its step, its fragment, and the number of its claim or `NONE`.
type Event = (u32, Option<Range<u64>>, u32);

struct Locator<'a> {
    trace: &'a Trace,
    code: &'a Code<'a>,
    runs: &'a [Origin],
    /// The block of each run's step.
    blocks: Vec<u32>,
    /// How far the frame base lies above the frame's start, if there is one.
    frame_base: Option<u32>,
    claims: Claims,
    budget: usize,
}

pub(super) fn locate(
    cx: &Context,
    trace: &Trace,
    code: &Code,
    runs: &[Origin],
    frame_base: Option<u32>,
    scopes: &mut Scopes,
) {
    let blocks = runs.iter().map(|run| if run.step == NONE { NONE } else { trace.block_of(run.step) }).collect();
    let budget = BASE_BUDGET + BUDGET_PER_OP * code.ops.len();
    let mut locator = Locator { trace, code, runs, blocks, frame_base, claims: Claims::default(), budget };
    let (mut variables, mut indices) = (Vec::<(u32, Md, Vec<Event>)>::new(), FxHashMap::default());
    let mut expressions = FxHashMap::default();
    for record in &trace.records {
        let Some(scope) = scopes.find(record.variable, record.location) else { continue };
        let index = *indices.entry((scope, record.variable)).or_insert_with(|| {
            variables.push((scope, record.variable, Vec::new()));
            variables.len() - 1
        });
        for node in [record.expression].into_iter().chain(record.address) {
            expressions.entry(node).or_insert_with(|| Expression::read(cx, node));
        }
        let claim = claim(record, &expressions[&record.address.unwrap_or(record.expression)]);
        let number = claim.map_or(NONE, |claim| locator.claims.number(claim));
        variables[index].2.push((record.step, expressions[&record.expression].fragment.clone(), number));
    }
    for (scope, node, events) in variables {
        let scope = &mut scopes.list[scope as usize];
        let place = locator.fixed(&events).map(Place::Fixed).or_else(|| locator.place(&events, &scope.runs));
        scope.variables.push(Variable { node, place: place.unwrap_or(Place::Varying(Vec::new())) });
    }
}

/// DWARF computes in the size of an address, so only such values can take part.
fn claim(record: &Record, expression: &Expression) -> Option<Claim> {
    const VALUE: Operation = (DW_OP_stack_value, 0);
    let (source, bits) = record.source?;
    let operations = match &expression.operations.as_ref()?[..] {
        [] | [VALUE] if record.address.is_none() => match source {
            // The rest of its last byte may hold anything.
            Source::Value(_) if bits < 32 && bits % 8 != 0 => {
                [(DW_OP_constu, (1 << bits) - 1), (DW_OP_and, 0), VALUE][..].into()
            }
            Source::Value(_) if bits % 8 != 0 => return None,
            _ => [VALUE].into(),
        },
        _ if bits != 32 => return None,
        all if record.address.is_some() => all.into(),
        all @ [.., VALUE] => all.into(),
        [address @ .., (DW_OP_deref, _)] => address.into(),
        _ => return None,
    };
    Some(Claim { source, operations })
}

fn overlap(a: &Option<Range<u64>>, b: &Option<Range<u64>>) -> bool {
    a.as_ref().zip(b.as_ref()).is_none_or(|(a, b)| a.start < b.end && b.start < a.end)
}

impl Locator<'_> {
    /// The place of a variable that only ever lies in one slot of the frame.
    fn fixed(&self, events: &[Event]) -> Option<Pieces> {
        let (_, fragment, number) = &events[0];
        let claim = self.claims.get(*number)?;
        let is_slot = matches!(claim.source, Source::Frame(_))
            && claim.operations.last().is_none_or(|last| last.0 != DW_OP_stack_value);
        let is_alone = events.iter().all(|event| (&event.1, event.2) == (fragment, *number));
        (is_slot && is_alone && self.frame_base.is_some())
            .then(|| self.piece(claim, fragment, NONE).into_iter().collect())
    }

    fn piece(&self, claim: &Claim, fragment: &Option<Range<u64>>, point: u32) -> Option<Piece> {
        let local = |value| self.code.local(self.code.contents.holder(value, point)?);
        let from = |offset: u32, distance: u32| i64::from(offset) - i64::from(distance);
        let operand = match (claim.source, self.frame_base) {
            (Source::Number(number), _) => Operand::Number(number),
            (Source::Value(value), _) => Operand::Local(local(value)?, 0),
            (Source::Frame(offset), Some(distance)) => Operand::Frame(from(offset, distance)),
            (Source::Frame(offset), None) => {
                let mut anchors = self.trace.frame.as_ref()?.anchors();
                anchors.find_map(|(value, distance)| Some(Operand::Local(local(value)?, from(offset, distance))))?
            }
        };
        Some(Piece { operand, operations: claim.operations.clone(), fragment: fragment.clone() })
    }

    /// `None` if the budget runs out.
    fn place(&mut self, events: &[Event], scope: &[Range<u32>]) -> Option<Place> {
        let mut fragments: Vec<_> = events.iter().filter(|event| event.2 != NONE).map(|event| &event.1).collect();
        fragments.sort_on(|fragment| fragment.as_ref().map(|bits| (bits.start, bits.end)));
        fragments.dedup();
        let count: usize = scope.iter().map(Range::len).sum();
        self.budget = self.budget.checked_sub(fragments.len() * (count + events.len()))?;
        let runs = || scope.iter().flat_map(Range::clone);
        (!fragments.is_empty()).then_some(())?;
        let last_block = runs().map(|run| self.blocks[run as usize]).filter(|&block| block != NONE).max()?;
        let mut histories = Vec::with_capacity(fragments.len());
        for &fragment in &fragments {
            // What is said of some of its bits ends what was known of it.
            let touching = events.iter().filter(|event| overlap(&event.1, fragment));
            let own = touching.map(|event| (event.0, if event.1 == *fragment { event.2 } else { NONE })).collect();
            histories.push(History::new(
                own,
                last_block,
                self.trace,
                self.code.predecessors,
                &mut self.claims,
                &mut self.budget,
            )?);
        }

        let mut list: Vec<(Range<u32>, Pieces)> = Vec::new();
        for run in runs().filter(|&run| self.blocks[run as usize] != NONE) {
            let Origin { step, point, .. } = self.runs[run as usize];
            let piece = |(history, fragment): (&History, &&Option<Range<u64>>)| {
                let claim = self.claims.get(history.at(step, self.blocks[run as usize], self.trace))?;
                self.piece(claim, fragment, point)
            };
            let pieces: Pieces = histories.iter().zip(&fragments).filter_map(piece).collect();
            match list.last_mut() {
                _ if pieces.is_empty() => {}
                Some((last, same)) if last.end == run && *same == pieces => last.end += 1,
                _ => list.push((run..run + 1, pieces)),
            }
        }
        let is_fixed = list.iter().map(|entry| entry.0.len()).sum::<usize>() == count
            && list.iter().all(|entry| entry.1 == list[0].1);
        Some(if is_fixed { Place::Fixed(list.swap_remove(0).1) } else { Place::Varying(list) })
    }
}
