//! Runs the input that the solver has found, and makes it small.

use std::rc::Rc;

use llathe_interpreter::refinement::{Difference, Outcome};
use llathe_ir::{ApInt, Context, Random};
use llathe_prover::{Datum, Witness};

use crate::script::{Layout, REACH, Script};
use crate::testing::Tester;

/// How often an input is run, as the interpreter still picks what `undef` is and what callees write.
const SEEDS: u64 = 36;
/// How many smaller values are tried.
const MAX_SHRINKS: usize = 2000;

/// The difference that the witness shows, if it does. `cx` is that of the claim which it is a witness against.
#[inline(never)]
pub(crate) fn confirm(tester: &Tester<'_>, cx: &Context, witness: &Witness) -> Option<Difference> {
    let names = witness.objects.values().filter_map(|object| Some(cx.global_name(object.global?)));
    let globals: Vec<_> = names.filter_map(|name| tester.codes[0].module.cx.find_global(&*name)).collect();
    let run = |witness: &Witness, layout, seed| {
        let script = Script::new(cx, witness.clone(), layout, tester.inputs(true));
        let mut trial = tester.trial(Rc::new(script), Random::new(seed));
        trial.globals.clone_from(&globals);
        (trial.callees_hang, trial.explores_choices) = (seed * 3 / SEEDS == 1, seed * 3 / SEEDS == 2);
        if let Outcome::Differs(difference) = trial.run().0 { Some(difference) } else { None }
    };
    let (seed, mut layout, mut difference) = (0..SEEDS).find_map(|seed| {
        let layout = Layout { reach: [REACH; 2], separates_objects: seed % 2 == 0, fills_with_zero: false };
        Some((seed, layout, run(witness, layout, seed)?))
    })?;

    let zeroed = Layout { fills_with_zero: true, ..layout };
    if let Some(found) = run(witness, zeroed, seed) {
        (layout, difference) = (zeroed, found);
    }
    let (mut smallest, mut budget) = (witness.clone(), MAX_SHRINKS);
    for index in 0..data(&mut smallest).count() {
        let mut step = 0;
        while budget > 0 {
            let mut candidate = smallest.clone();
            let datum = data(&mut candidate).nth(index).expect("the index is in range");
            let Some(smaller) = shrink(datum, step) else { break };
            step += 1;
            if std::mem::replace(datum, smaller.clone()) != smaller {
                budget -= 1;
                if let Some(found) = run(&candidate, layout, seed) {
                    (smallest, difference) = (candidate, found);
                }
            }
        }
    }
    for side in 0..2 {
        let mut reaches = std::iter::once(0).chain((0..REACH.ilog2()).map(|power| 1 << power));
        let tighter = reaches.find_map(|reach| {
            let mut candidate = layout;
            candidate.reach[side] = reach;
            Some((candidate, run(&smallest, candidate, seed)?))
        });
        (layout, difference) = tighter.unwrap_or((layout, difference));
    }
    Some(difference)
}

fn data(witness: &mut Witness) -> impl Iterator<Item = &mut Datum> {
    witness.arguments.iter_mut().chain(&mut witness.results).chain(witness.memory.values_mut())
}

/// The attempts at a simpler value, in order: a defined one, zero, one, and then one without each bit from the highest.
fn shrink(datum: &Datum, step: u32) -> Option<Datum> {
    let width = datum.bits.width();
    Some(match step {
        0 => Datum { poison: false, ..datum.clone() },
        1 => Datum { undef: ApInt::zero(width), ..datum.clone() },
        2 => Datum { bits: ApInt::zero(width), ..datum.clone() },
        3 if !datum.bits.is_zero() => Datum { bits: ApInt::one(width), ..datum.clone() },
        3 => return None,
        _ => Datum { bits: &datum.bits & &!&ApInt::single_bit(width, (width + 3).checked_sub(step)?), ..datum.clone() },
    })
}
