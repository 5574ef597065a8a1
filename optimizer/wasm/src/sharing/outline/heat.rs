//! Guesses how often each instruction runs, from the shape of its function alone.

use super::text::{Point, leaves_function};
use crate::code::{Op, opcode};

/// How much more code counts for each loop around it, and that of a function without calls, which has no frame yet.
const LOOP: f32 = 4.0;
const LEAF: f32 = 4.0;
/// The share of runs that go on past a `br_if`.
const GOES_ON: f32 = 0.7;

/// An open scope.
struct Scope {
    /// How often branches reach its end.
    arrivals: f32,
    /// How often its condition fails, until its `else`.
    skips: f32,
    /// For a loop, how often it is entered.
    entries: Option<f32>,
}

/// Sets the heat of the points of one function. What leads straight to an `unreachable` stays at zero.
pub(super) fn guess(points: &mut [Point]) {
    let is_leaf = !points.iter().any(|point| matches!(point.op, Op::Call(..) | Op::CallIndirect(..)));
    let factor = if is_leaf { LEAF } else { 1.0 };
    let mut scopes = vec![Scope { arrivals: 0.0, skips: 0.0, entries: None }];
    let (mut runs, mut each_label, mut loops) = (1.0f32, 0.0, 0);
    for point in &mut *points {
        // Any one case of an interpreter looks rare, but together they are all that it does.
        let repeats = [1.0, LOOP, LOOP * LOOP, LOOP * LOOP * LOOP][loops.min(3)];
        point.heat = factor * repeats * if loops > 0 { runs.max(1.0 / LOOP) } else { runs };
        let innermost = scopes.len() - 1;
        match point.op {
            Op::Block(_) => scopes.push(Scope { arrivals: 0.0, skips: 0.0, entries: None }),
            Op::Loop => {
                scopes.push(Scope { arrivals: 0.0, skips: 0.0, entries: Some(runs) });
                loops += 1;
            }
            Op::If(_) => {
                runs /= 2.0;
                scopes.push(Scope { arrivals: 0.0, skips: runs, entries: None });
            }
            Op::Plain(opcode::ELSE) => {
                scopes[innermost].arrivals += runs;
                runs = std::mem::take(&mut scopes[innermost].skips);
            }
            Op::Plain(opcode::END) if innermost > 0 => {
                let Scope { arrivals, skips, entries } = scopes.remove(innermost);
                loops -= usize::from(entries.is_some());
                runs = entries.unwrap_or(runs + arrivals + skips).min(1.0);
            }
            Op::Br(depth) => scopes[innermost - depth as usize].arrivals += std::mem::take(&mut runs),
            Op::BrIf(depth) => {
                scopes[innermost - depth as usize].arrivals += runs * (1.0 - GOES_ON);
                runs *= GOES_ON;
            }
            Op::BrTable(count) => each_label = std::mem::take(&mut runs) / (count + 1) as f32,
            Op::Label(depth) => scopes[innermost - depth as usize].arrivals += each_label,
            op if leaves_function(op) => runs = 0.0,
            _ => {}
        }
    }
    let mut is_doomed = false;
    for point in points.iter_mut().rev() {
        let op = point.op;
        let branches = matches!(op, Op::Br(_) | Op::BrIf(_) | Op::Label(_) | Op::If(_) | Op::Plain(opcode::ELSE));
        is_doomed = op == Op::Plain(opcode::UNREACHABLE) || is_doomed && !branches && !leaves_function(op);
        point.heat = if is_doomed { 0.0 } else { point.heat };
    }
}
