//! Holds simplified terms, and reads of memory, to plain evaluation.

use llathe_ir::eval::int_compare;
use llathe_ir::{ApInt, IntPredicate, Random};

use super::trial::{Trial, Way, edgy};
use super::{Kind, OBJECT_BITS, Place, Role, Scalar, Term};

/// A term, and the value that it should have.
type Known = (Term, ApInt);

/// Expressions that are made of earlier ones, so that the same terms meet again.
struct Expressions {
    trial: Trial,
    random: Random,
    made: Vec<Known>,
}

impl Expressions {
    fn operand(&mut self, width: u32) -> Known {
        let fitting: Vec<_> = self.made.iter().filter(|it| it.1.width() == width).collect();
        match self.random.below(8) {
            0 | 1 => {
                let value = edgy(&mut self.random, width);
                (self.trial.terms.constant(value.clone()), value)
            }
            2..5 if !fitting.is_empty() => self.random.pick(&fitting[fitting.len().saturating_sub(3)..]).clone(),
            5 | 6 if !fitting.is_empty() => self.random.pick(&fitting).clone(),
            _ => {
                let ((term, value), signed) = (self.random.pick(&self.made), self.random.one_in(2));
                (self.trial.terms.resize(term, width, signed), value.resize(width, signed))
            }
        }
    }

    fn make(&mut self, usual_width: u32) -> Known {
        let width = if self.random.one_in(3) { self.random.pick(&self.made).1.width() } else { usual_width };
        let [(a, x), (b, y), (c, z)] = [width, width, 1].map(|width| self.operand(width));
        let (t, random) = (&mut self.trial.terms, &mut self.random);
        let (cut, amount) = (random.below(width.into()) as u32, y.to_shift_amount().unwrap_or(width));
        let (quotient, rest) = x.udiv_rem(&y).unwrap_or((ApInt::all_ones(width), x.clone()));
        match random.below(24) {
            0 | 1 => (t.add(a, b), &x + &y),
            2 => (t.sub(a, b), &x - &y),
            3 => (t.mul(a, b), &x * &y),
            4 => (t.divide(Kind::UDiv, a, b), quotient),
            5 => (t.divide(Kind::URem, a, b), rest),
            6 | 7 => (t.and(a, b), &x & &y),
            8 => (t.or(a, b), &x | &y),
            9 => (t.xor(a, b), &x ^ &y),
            10 => (t.not(a), !&x),
            11 => (t.shift(Kind::Shl, a, b), x.shl(amount)),
            12 => (t.shift(Kind::LShr, a, b), x.lshr(amount)),
            13 => (t.shift(Kind::AShr, a, b), x.ashr(amount)),
            14 | 15 => (t.ite(c, a, b), if z.is_one() { x } else { y }),
            16 => {
                let len = 1 + random.below((width - cut).into()) as u32;
                (t.extract(a, cut, len), x.extract(cut, len))
            }
            17 | 18 if cut > 0 => {
                let from = random.pick(&[0, cut]);
                let pieces = [t.truncate(a, cut), t.extract(b, from, width - cut)];
                (t.concat(&pieces), &x.trunc(cut).zext(width) | &y.lshr(from).shl(cut))
            }
            19 => {
                let signed = random.one_in(2);
                (t.fits(a, cut + 1, signed), ApInt::from_bool(x.fits(cut + 1, signed)))
            }
            20 => {
                let same = t.constant(x);
                (t.eq(a, same), ApInt::one(1))
            }
            _ => {
                let predicate = random.pick(IntPredicate::ALL);
                (t.compare(predicate, a, b), ApInt::from_bool(int_compare(predicate, &x, &y)))
            }
        }
    }
}

#[test]
fn simplified_expressions_keep_their_values() {
    for seed in 0..4000 {
        let way = if seed % 16 == 0 { Way::Circuits } else { Way::Substitution };
        let mut all = Expressions { trial: Trial::new(way), random: Random::new(seed), made: Vec::new() };
        let usual_width = all.random.pick(&[1, 2, 3, 4, 8, 8, 13, if way == Way::Circuits { 17 } else { 65 }]);
        for width in [usual_width, usual_width, 3, 1] {
            let value = edgy(&mut all.random, width);
            all.made.push((all.trial.input(&value), value));
        }
        for step in 0..30 {
            let (term, value) = all.make(usual_width);
            let claim = all.trial.has_value(term, &value);
            assert!(
                all.trial.holds(claim),
                "seed {seed}, step {step}: {:?} is not {value:?}",
                all.trial.terms.kind(term)
            );
            all.made.push((term, value));
        }
    }
}

/// Sums of more terms than are merged.
#[test]
fn long_sums_keep_their_values() {
    for seed in 0..40 {
        let (mut trial, mut random) =
            (Trial::new([Way::Substitution, Way::Circuits][seed % 2]), Random::new(seed as u64));
        let (mut sum, mut total) = (trial.terms.int(8, 5), ApInt::from_i64(8, 5));
        for _ in 0..20 {
            let [value, factor] = [random.int(8), edgy(&mut random, 8)];
            let input = trial.input(&value);
            let product = trial.terms.scale(input, &factor);
            (sum, total) = (trial.terms.add(sum, product), &total + &(&value * &factor));
            let (low, wanted) = (trial.terms.truncate(sum, 3), trial.terms.constant(total.clone()));
            let claims = [trial.has_value(low, &total.trunc(3)), trial.terms.eq(sum, wanted)];
            assert!(claims.into_iter().all(|claim| trial.holds(claim)), "seed {seed}");
        }
    }
}

/// Addresses have 8 bits, so that a test can hold all of memory, and accesses can wrap around its end.
const ADDRESS_BITS: u32 = 8;

#[derive(Clone, Copy)]
enum Byte {
    /// What the unknown array has at this address.
    Initial(u8),
    Value(u8),
    Poison,
}

/// An array, and the bytes that it should have.
type Memory = (Term, [Byte; 1 << ADDRESS_BITS]);

struct Accesses {
    trial: Trial,
    random: Random,
    unknown: Term,
    pointers: Vec<Known>,
}

impl Accesses {
    fn number(&mut self, value: &ApInt) -> Term {
        if self.random.one_in(2) { self.trial.input(value) } else { self.trial.terms.constant(value.clone()) }
    }

    fn place(&mut self) -> (Place, u8) {
        let ((pointer, value), offset) = (self.random.pick(&self.pointers), self.random.below(7) as i64 - 3);
        (Place::anywhere(self.trial.terms.offset(pointer, offset)), value.offset(offset).low_u128() as u8)
    }

    fn value(&mut self, len: u32) -> (Scalar, Vec<Byte>) {
        let (value, is_poison) = (self.random.int(8 * len), self.random.one_in(8));
        let bytes =
            value.to_le_bytes().into_iter().map(|byte| if is_poison { Byte::Poison } else { Byte::Value(byte) });
        (Scalar::new(self.number(&value), self.number(&ApInt::from_bool(is_poison))), bytes.collect())
    }

    fn change(&mut self, history: &[Memory]) -> Memory {
        let ((array, mut bytes), (other, theirs)) = (history[history.len() - 1], self.random.pick(history));
        let (to, start) = self.place();
        let (array, written) = match self.random.below(6) {
            0 => {
                let keeps = self.random.one_in(2);
                let condition = self.trial.input(&ApInt::from_bool(keeps));
                return (self.trial.terms.ite(condition, array, other), if keeps { bytes } else { theirs });
            }
            1 | 2 => {
                let ((from, first), count) = (self.place(), self.random.pick(&[0, 1, 2, 3, 4, 7, 200, 255]));
                let len = self.number(&ApInt::from_u64(ADDRESS_BITS, count.into()));
                let copied = (0..count).map(|index| theirs[usize::from(first.wrapping_add(index))]);
                (self.trial.terms.copy(array, to, len, other, from), copied.collect())
            }
            _ => {
                let len = self.random.pick(&[1, 2, 3, 4, 8]);
                let (value, written) = self.value(len);
                (self.trial.terms.write(array, to, value), written)
            }
        };
        (0..).zip(written).for_each(|(index, byte)| bytes[usize::from(start.wrapping_add(index))] = byte);
        (array, bytes)
    }

    /// Whether a read somewhere finds the right bytes.
    fn reads_right(&mut self, (array, bytes): &Memory) -> bool {
        let ((place, start), len) = (self.place(), self.random.pick(&[1, 2, 3, 4]));
        let t = &mut self.trial.terms;
        let (found, _) = t.read(*array, place, len.into());
        let wanted = (0..len).map(|index| match bytes[usize::from(start.wrapping_add(index))] {
            Byte::Initial(address) => {
                let address = t.int(ADDRESS_BITS, address.into());
                t.peek(self.unknown, Place::anywhere(address))
            }
            Byte::Value(byte) => Scalar::defined(t.int(8, byte.into())),
            Byte::Poison => Scalar::new(t.int(8, 0), Term::TRUE),
        });
        let (bits, poisons): (Vec<_>, Vec<_>) = wanted.map(|byte| (byte.bits, byte.poison)).unzip();
        let (bits, poison) = (t.concat(&bits), t.any(poisons));
        let has_bits = t.eq(found.bits, bits);
        let claims = [t.eq(found.poison, poison), t.or(poison, has_bits)];
        claims.into_iter().all(|claim| self.trial.holds(claim))
    }
}

#[test]
fn reads_find_what_was_written_at_overlapping_addresses() {
    for seed in 0..120 {
        let way = [Way::Folding, Way::Circuits, Way::Circuits, Way::Substitution][seed as usize % 4];
        let (mut trial, mut random) = (Trial::new(way), Random::new(seed));
        let (base, unknown) = (edgy(&mut random, ADDRESS_BITS), trial.terms.variable(Role::Memory.at(0), 0));
        let pointers = [0, random.below(3), random.below(8)].map(|offset| base.offset(offset as i64));
        let pointers = pointers.into_iter().map(|value| (trial.input(&value), value)).collect();
        let mut all = Accesses { trial, random, unknown, pointers };
        let (fill, filled) = all.value(1);
        let initial = std::array::from_fn(|address| Byte::Initial(address as u8));
        let mut history = vec![(all.trial.terms.uniform(fill), [filled[0]; _]), (unknown, initial)];
        for step in 0..6 {
            let memory = all.change(&history);
            assert!(all.reads_right(&memory), "seed {seed}, step {step}");
            history.push(memory);
        }
    }
}

/// Only two objects that are known to differ keep a read from seeing a write.
#[test]
fn a_read_passes_a_write_only_to_another_object() {
    const FROM_INTEGER: u64 = 1 << (OBJECT_BITS - 1);
    for way in [Way::Folding, Way::Substitution, Way::Circuits] {
        for (objects, wanted) in [([1, 1], 7), ([1, 2], 0), ([FROM_INTEGER, 2], 7), ([1, FROM_INTEGER | 2], 7)] {
            let mut trial = Trial::new(way);
            let [to, from] = [0, 1].map(|side| {
                let address = trial.terms.variable(Role::Address.at(side), ADDRESS_BITS);
                Place {
                    object: trial.input(&ApInt::from_u64(OBJECT_BITS, objects[side as usize])),
                    ..Place::anywhere(address)
                }
            });
            let t = &mut trial.terms;
            let [old, new, wanted] = [0, 7, wanted].map(|byte| Scalar::defined(t.int(8, byte)));
            let array = t.uniform(old);
            let array = t.write(array, to, new);
            let (found, _) = t.read(array, from, 1);
            let (meet, is_right) = (t.eq(to.address, from.address), t.eq(found.bits, wanted.bits));
            let claim = t.implies(meet, is_right);
            assert!(trial.holds(claim), "{objects:?} by {way:?}");
        }
    }
}
