//! The machine as the C library sees it.

use std::rc::Rc;

use llathe_ir::{ApInt, Flags, Function, Inst, Intrinsic, ModRef, Type};
use llathe_libc::{Byte, Console, Datum, Guest, Pointer, Result, Routine, Stop, StopKind, Target};

use super::{Ending, Machine, Mode, floats};
use crate::bound::Bound;
use crate::memory::{Cell, Fill, Kind, Lifetime, Object, State};
use crate::value::{Class, Provenance, Shape, Val, Word};
use crate::world::Constraints;

/// How deeply calls from the library back into the program may nest, as those use the host's stack.
const MAX_CALLBACKS: u32 = 32;

impl<'m> Machine<'m> {
    pub(super) fn call_routine(&mut self, routine: Routine, f: Function<'m>, inst: Inst, args: &[Val]) -> Result<Val> {
        // Passes turn these functions and their intrinsics into each other, so `check` gives both one meaning.
        if self.mode != Mode::Program
            && let Some(id) = intrinsic_of(routine)
        {
            return self.lanewise(id.into(), f.flags(inst), f.result_type(inst), &mut args.to_vec());
        }
        let (fixed, slots) = (routine.signature().1.len(), self.slots.len());
        let mut data = args[..fixed].iter().map(|arg| self.datum(arg)).collect::<Result<Vec<_>>>()?;
        if routine.is_variadic() {
            let area = self.spill_variadic(f, &f.call(inst).expect("a call is running"), args, fixed)?;
            data.push(pointer_of(&area).into());
        }
        let result = routine.call(&Rc::clone(&self.library), self, &data)?;
        self.release_slots(slots);
        let Ok(shape) = Shape::of(self.cx, f.result_type(inst)) else { return Ok(Val::Poison) };
        let is_abs = matches!(routine.name(), "abs" | "labs" | "llabs");
        if is_abs && self.mode == Mode::All && word_of(result, shape).bits.is_signed_min() {
            return Err(Stop::undefined("`abs` of the least integer"));
        }
        Ok(match self.mode {
            Mode::All => self.widen_result(routine, f.flags(inst), &data, result, shape),
            _ => word_of(result, shape).into(),
        })
    }

    /// Does what is due when `main` has returned.
    pub fn finish_program(&mut self) -> Result<()> {
        Rc::clone(&self.library).finish(self)
    }

    /// Every result that a routine may have, where C leaves it open.
    fn widen_result(&mut self, routine: Routine, flags: Flags, args: &[Datum], result: Datum, shape: Shape) -> Val {
        let (is, word) = (|stem: &str| routine.name().starts_with(stem), word_of(result, shape));
        let has_nan = args.iter().any(|arg| matches!(arg, Datum::Float(number) if number.is_nan()));
        let open = match (result, shape.class) {
            (Datum::Order(order), _) if order != 0 && is("bcmp") => ApInt::all_ones(shape.width),
            (Datum::Order(order), _) if order != 0 => ApInt::signed_max(shape.width),
            (Datum::Int(1), _) if is("is") => ApInt::all_ones(shape.width),
            (Datum::Float(number), Class::Float(kind)) if number.is_nan() && !flags.intersects(floats::INEXACT) => {
                return floats::any_nan(kind, &word.bits, has_nan).into();
            }
            (Datum::Float(_), _) if has_nan || flags.intersects(floats::INEXACT) => {
                let estimate = self.approximately(flags, &word).filter(|_| !has_nan);
                self.world.has_lost_bounds |= has_nan;
                return estimate.unwrap_or_else(|| floats::anything(flags, shape));
            }
            _ => return word.into(),
        };
        self.world.is_approximate = true;
        let word = word.with_unknown(&open, true);
        if word.bits.is_zero() { self.world.bind(word, Bound::Except(ApInt::zero(shape.width))) } else { word }.into()
    }

    fn datum(&mut self, value: &Val) -> Result<Datum> {
        if let Some(pointer) = value.as_word().filter(|word| word.class == Class::Pointer && word.unknown.is_none()) {
            return Ok(pointer_of(pointer).into());
        }
        let word = self.definite(value.clone(), "a call of the C library with").map_err(|stop| self.soften(stop))?;
        Ok(match word.as_float() {
            Some(float) if float.kind.bits() > 64 => float.into(),
            Some(float) => float.to_f64()?.into(),
            None => word.bits.to_i64().unwrap_or(0).into(),
        })
    }

    fn pointer(&self, pointer: Pointer) -> Val {
        Word::pointer(self.cx.data_layout().pointer_bits(0), pointer.address, Provenance(pointer.provenance)).into()
    }

    /// A program may print or compare bytes that it never set, such as padding.
    fn known_byte(&mut self, cell: Cell) -> Result<u8> {
        let cell = if cell.state == State::Input { self.world.settle_text(cell) } else { cell };
        match cell.state {
            State::Poison => Err(self.soften(Stop::undefined("the C library reads poison"))),
            State::Pointer if self.is_unsettled(Provenance(cell.link)) => Err(Stop::uncertain()),
            _ if cell.unknown != 0 && self.mode != Mode::Program => Err(Stop::uncertain()),
            _ => Ok(cell.bits),
        }
    }
}

/// The intrinsic that computes what a function of `<math.h>` does.
fn intrinsic_of(routine: Routine) -> Option<Intrinsic> {
    let name = match routine.signature().0 {
        b'd' => routine.name(),
        b'f' => routine.name().strip_suffix('f')?,
        _ => return None,
    };
    match name {
        "fmin" => Some(Intrinsic::MinNum),
        "fmax" => Some(Intrinsic::MaxNum),
        _ => Intrinsic::from_keyword(name.as_bytes()).filter(|id| id.is_lanewise()),
    }
}

fn pointer_of(word: &Word) -> Pointer {
    Pointer { address: word.low(), provenance: word.provenance.0 }
}

fn word_of(datum: Datum, shape: Shape) -> Word {
    let bits = |number: i64| Word::new(shape.class, ApInt::from_i64(shape.width, number));
    match datum {
        Datum::Int(number) => bits(number),
        Datum::Order(order) => bits(order.into()),
        Datum::Wide(number) => Word::new(shape.class, ApInt::from_u128(shape.width, number.bits)),
        Datum::Float(number) if shape.width == 32 => bits((number as f32).to_bits().into()),
        Datum::Float(number) => bits(number.to_bits() as i64),
        Datum::Pointer(pointer) => Word { provenance: Provenance(pointer.provenance), ..bits(pointer.address as i64) },
    }
}

impl Guest for Machine<'_> {
    fn target(&self) -> Target {
        self.library.target
    }

    fn console(&mut self) -> &mut dyn Console {
        self.console
    }

    fn read(&mut self, from: Pointer, len: u64) -> Result<Vec<u8>> {
        if len == 0 {
            return Ok(Vec::new());
        }
        self.spend(1)?;
        let location = self.locate(&self.pointer(from), len, 1, ModRef::READ)?;
        self.read_cells(location, len).into_iter().map(|cell| self.known_byte(cell)).collect()
    }

    fn peek(&mut self, from: Pointer, len: u64) -> Result<Vec<Byte>> {
        if len == 0 {
            return Ok(Vec::new());
        }
        let location = self.locate(&self.pointer(from), len, 1, ModRef::READ)?;
        let byte = |cell: Cell| Byte { bits: cell.bits, undef: cell.unknown, is_poison: cell.state == State::Poison };
        Ok(self.read_cells(location, len).into_iter().map(byte).collect())
    }

    fn write(&mut self, to: Pointer, bytes: &[u8]) -> Result<()> {
        if !bytes.is_empty() {
            let location = self.locate(&self.pointer(to), bytes.len() as u64, 1, ModRef::WRITE)?;
            self.write_cells(location, &bytes.iter().copied().map(Cell::byte).collect::<Vec<_>>());
        }
        Ok(())
    }

    fn read_pointer(&mut self, from: Pointer) -> Result<Pointer> {
        let value = self.load(&self.pointer(from), Type::PTR, 1, &Constraints::default())?;
        Ok(pointer_of(&self.definite(value, "a call of the C library with")?))
    }

    fn write_pointer(&mut self, to: Pointer, pointer: Pointer) -> Result<()> {
        self.store(&self.pointer(to), &self.pointer(pointer), Type::PTR, 1)
    }

    fn copy(&mut self, to: Pointer, from: Pointer, len: u64, may_overlap: bool) -> Result<()> {
        Machine::copy(self, &self.pointer(to), &self.pointer(from), len, may_overlap)
    }

    fn fill(&mut self, to: Pointer, byte: u8, len: u64) -> Result<()> {
        Machine::fill(self, &self.pointer(to), &Word::int(8, byte.into()).into(), len)
    }

    fn allocate(&mut self, size: u64, align: u64) -> Result<Option<Pointer>> {
        match Machine::allocate(self, Object::new(Kind::Heap, size, align, Fill::Undef), Type::PTR) {
            // A size that no machine has is how programs test their handling of failure.
            Err(stop) if stop.kind == StopKind::Limit && self.mode == Mode::Program && size >= 1 << 31 => Ok(None),
            block => Ok(Some(pointer_of(&block?))),
        }
    }

    fn block_size(&mut self, block: Pointer) -> Result<u64> {
        Ok(self.heap_block(block)?.1)
    }

    fn free(&mut self, block: Pointer) -> Result<()> {
        let (id, size) = self.heap_block(block)?;
        // Freeing counts as a write for what attributes promise.
        self.locate(&self.pointer(block), size.min(1), 1, ModRef::WRITE)?;
        self.release(id);
        Ok(())
    }

    fn call(&mut self, function: Pointer, args: &[Datum]) -> Result<i32> {
        let id = self.called_function(&self.pointer(function))?.ok_or_else(Stop::uncertain)?;
        let name = || self.cx.global_name(id).into_owned();
        let Some(f) = self.body_of(id) else {
            let routine = Routine::named(&name()).filter(|routine| routine.signature().1.len() == args.len());
            let routine = routine.filter(|it| !it.is_variadic()).ok_or_else(|| Stop::new(StopKind::Missing, name()))?;
            let result = routine.call(&Rc::clone(&self.library), self, args)?;
            return Ok(word_of(result, Shape { class: Class::Int, width: 32 }).low() as i32);
        };
        if self.callbacks == MAX_CALLBACKS {
            return Err(Stop::limit("nested calls"));
        }
        let values = args
            .iter()
            .zip(f.params())
            .map(|(&arg, param)| Ok(word_of(arg, Shape::of(f.cx, f.type_of(param))?).into()));
        let values: Vec<Val> = values.collect::<Result<_>>()?;
        self.callbacks += 1;
        let ending = self.run(f, &values)?;
        self.callbacks -= 1;
        match ending {
            Ending::Returned(_) if f.cx.signature(f.global().value_type).result == Type::VOID => Ok(0),
            Ending::Returned(value) => Ok(self.definite(value, "`main` or a callback returns")?.low() as i32),
            Ending::Unwound(_) => Err(Stop::new(StopKind::Trap, "an exception was not caught")),
        }
    }

    fn arguments_of(&mut self, list: Pointer) -> Result<Pointer> {
        let (size, at) = self.list_layout();
        if size == self.word_bytes() { Ok(list) } else { self.read_pointer(list.plus(at)) }
    }

    fn errno_variable(&mut self) -> Result<Option<Pointer>> {
        let is_used = |&id: &_| self.mode == Mode::Program && self.cx.global(id).is_declaration();
        let address = self.cx.find_global("errno").filter(is_used).map(|id| self.constant(id.into())).transpose()?;
        Ok(address.as_ref().and_then(Val::as_word).map(pointer_of))
    }

    fn write_errno(&mut self, variable: Pointer, number: i32) -> Result<()> {
        let id = Provenance(variable.provenance);
        let object = self.object(id).filter(|object| object.lifetime == Lifetime::Live && object.size >= 4);
        if object.ok_or_else(|| Stop::undefined("`errno` is not an `int`"))?.fill == Fill::Initializer {
            self.initialize(id)?;
        }
        let cells = self.encode(&Word::int(32, (number as u32).into()).into(), Type::I32)?;
        self.object_mut(id).set(0, &cells);
        Ok(())
    }
}
