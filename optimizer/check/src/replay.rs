//! Runs the input that the solver has found, and makes it small.

use std::cell::RefCell;
use std::rc::Rc;

use llathe_interpreter::refinement::{
    Class, Constraints, Difference, Generator, Input, Origin, Outcome, Pointees, Shape,
};
use llathe_ir::{ApInt, Random};
use llathe_prover::{Datum, Witness};

use crate::inputs::Inputs;
use crate::testing::Tester;

/// How often an input is run, as the interpreter still picks what `undef` is and what callees write.
const SEEDS: u64 = 24;
/// How many smaller inputs are tried.
const MAX_SHRINKS: usize = 2000;
/// How much of an object is kept on each side of a pointer.
const REACH: u64 = 1 << 16;

/// The difference that the witness shows, if it does.
pub(crate) fn confirm(tester: &Tester<'_>, witness: &Witness) -> Option<Difference> {
    let run = |witness: &Witness, seed| {
        let cx = &tester.codes[0].module.cx;
        let named = witness.objects.values().filter_map(|it| Some((cx.global_name(it.global?).into_owned(), it.base?)));
        let script = Script {
            witness: witness.clone(),
            globals: named.collect(),
            big_endian: cx.data_layout().big_endian,
            others: tester.inputs(true),
            progress: RefCell::default(),
        };
        let mut trial = tester.trial(Rc::new(script), Random::new(seed));
        trial.callees_hang = seed >= SEEDS / 2;
        if let Outcome::Differs(difference) = trial.run().0 { Some(difference) } else { None }
    };
    let (seed, mut difference) = (0..SEEDS).find_map(|seed| Some((seed, run(witness, seed)?)))?;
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
                if let Some(found) = run(&candidate, seed) {
                    (smallest, difference) = (candidate, found);
                }
            }
        }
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

/// Gives the values of a witness, and makes up those that it leaves out.
struct Script {
    witness: Witness,
    /// The address of each global in the witness.
    globals: Vec<(String, u64)>,
    big_endian: bool,
    others: Inputs,
    progress: RefCell<Progress>,
}

#[derive(Default)]
struct Progress {
    /// How many arguments and results have been given.
    given: [usize; 2],
    /// Each object that has been made: its index, and its address in the witness.
    made: Vec<(usize, u64)>,
}

impl Generator for Script {
    fn start(&self) {
        self.progress.take();
    }

    fn scalar(&self, random: &mut Random, shape: Shape, constraints: &Constraints, pointees: Pointees<'_>) -> Input {
        let next = |list: &[Datum], which: usize| {
            let given = &mut self.progress.borrow_mut().given[which];
            list.get(std::mem::replace(given, *given + 1)).cloned()
        };
        let datum = match constraints.origin {
            Origin::Argument => next(&self.witness.arguments, 0),
            Origin::Result => next(&self.witness.results, 1),
            Origin::Memory(byte) => self.stored(byte, shape, pointees),
            Origin::Other => None,
        };
        let scripted = datum.filter(|datum| datum.bits.width() == shape.width).and_then(|datum| match shape.class {
            _ if datum.poison => Some(Input::Poison),
            Class::Pointer if datum.undef.is_zero() => self.pointer(&datum, constraints, pointees),
            _ => Some(Input::Bits { bits: datum.bits, undef: datum.undef }),
        });
        scripted.unwrap_or_else(|| self.others.scalar(random, shape, constraints, pointees))
    }
}

impl Script {
    fn stored(&self, byte: u32, shape: Shape, pointees: Pointees<'_>) -> Option<Datum> {
        let (index, name, offset) = pointees.locate(byte)?;
        let global = self.globals.iter().find(|global| Some(&*global.0) == name).map(|global| global.1);
        let base =
            global.or_else(|| self.progress.borrow().made.iter().find(|made| made.0 == index).map(|made| made.1))?;
        let at = |index: u32| self.witness.memory.get(&base.wrapping_add(offset + u64::from(index)));
        let first = (0..shape.width.div_ceil(8)).find_map(at)?;
        let mut bytes: Vec<u8> =
            (0..shape.width.div_ceil(8)).map(|it| at(it).map_or(0, |it| it.bits.low_u128() as u8)).collect();
        if self.big_endian {
            bytes.reverse();
        }
        // The interpreter's memory holds no poison.
        let (bits, undef) = (ApInt::from_le_bytes(shape.width, &bytes), ApInt::zero(shape.width));
        Some(Datum { bits, undef, poison: false, object: first.object })
    }

    fn pointer(&self, datum: &Datum, constraints: &Constraints, pointees: Pointees<'_>) -> Option<Input> {
        let (address, mut progress) = (datum.bits.to_u64()?, self.progress.borrow_mut());
        if address == 0 {
            // An address that nothing depends on is zero too.
            let is_null =
                datum.object.is_none_or(|object| !self.witness.objects.contains_key(&object)) && !constraints.non_null;
            return is_null.then(|| Input::Bits { bits: datum.bits.clone(), undef: datum.undef.clone() });
        }
        let alias = progress.made.iter().filter(|_| !constraints.is_no_alias()).find_map(|&(index, base)| {
            let (object, offset) = (pointees.get(index)?, address.checked_sub(base)?);
            (offset < object.size).then_some(Input::Alias { index, address: object.address + offset })
        });
        alias.or_else(|| {
            let object = datum.object.and_then(|object| self.witness.objects.get(&object)).copied().unwrap_or_default();
            let below = object.base.and_then(|base| address.checked_sub(base)).unwrap_or(REACH.min(address));
            let above = object.size.and_then(|size| size.checked_sub(below)).unwrap_or(REACH).min(REACH);
            let offset = below.min(REACH + address % 64);
            progress.made.push((pointees.count(), address - offset));
            let align = 1 << (address - offset).trailing_zeros().min(6);
            Some(Input::Fresh { size: offset + above, align, writable: !object.is_constant, offset })
        })
    }
}
