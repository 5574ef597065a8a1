//! The values of constants, and the objects of globals.

use llathe_ir::{ApInt, Const, Global, GlobalData, GlobalKind, Linkage, Type, Value};
use llathe_libc::{Result, Stop, StopKind};

use super::objects::fitting_pointer;
use super::sections::Section;
use super::{Machine, Mode, Scope};
use crate::memory::{Cell, Cells, Fill, Kind, Object, Observers};
use crate::value::{Class, Provenance, Shape, Val, Word, element_count, element_type, unsupported_type};

/// The size that a variable gets whose declaration does not tell.
const UNKNOWN_SIZE: u64 = 4096;
/// How many aliases may stand between a name and its object.
const MAX_ALIAS_DEPTH: u32 = 16;

impl Machine<'_> {
    pub fn constant(&mut self, value: Value) -> Result<Val> {
        if let Some(bits) = self.cx.as_int(value) {
            return Ok(Word::new(Class::Int, bits).into());
        }
        self.nested_constant(value, 0)
    }

    /// The reader bounds how deeply constants nest.
    fn nested_constant(&mut self, value: Value, aliases: u32) -> Result<Val> {
        if let Some(known) = self.constants.get(&value) {
            return Ok(known.clone());
        }
        let cx = self.cx;
        let Some(constant) = cx.constant(value) else { return Ok(Val::Poison) };
        let ty = cx.const_type(value);
        let result = match constant {
            Const::Int(bits) => Word::new(Class::Int, bits).into(),
            Const::Float(bits) => {
                let shape = Shape::of(cx, ty)?;
                Word::new(shape.class, ApInt::from_u128(shape.width, bits)).into()
            }
            Const::Poison | Const::Metadata(_) => Val::Poison,
            Const::Zero => {
                Val::build(cx, ty, &mut |shape| Ok(Word::new(shape.class, ApInt::zero(shape.width)).into()))?
            }
            Const::Undef => Val::build(cx, ty, &mut |shape| Ok(Word::unknown(shape, false).into()))?,
            Const::Aggregate(_) | Const::Bytes(_) | Const::Splat(_) => {
                Val::list(element_count(cx, ty)?, &mut |index| {
                    self.nested_constant(cx.element(value, index as u64).ok_or_else(unsupported_type)?, aliases)
                })?
            }
            Const::Global(id) | Const::NoCfi(id) | Const::DsoLocalEquivalent(id) => match cx.global(id).kind {
                GlobalKind::Alias(target) if aliases < MAX_ALIAS_DEPTH => self.nested_constant(target, aliases + 1)?,
                GlobalKind::Alias(_) | GlobalKind::IFunc(_) => return Err(Stop::unsupported("an ifunc or deep alias")),
                _ => self.global_address(id)?.into(),
            },
            Const::BlockAddress(function, label) => {
                let address = self.allocate(Object::new(Kind::Label, 0, 1, Fill::Undef), ty)?;
                let block = self.body_of(function).and_then(|f| f.labelled(label));
                self.labels.extend(block.map(|block| (address.provenance, block)));
                address.into()
            }
            Const::Expr(expr) => {
                let operands = expr.operands.iter().map(|&operand| self.nested_constant(operand, aliases));
                let mut args = operands.collect::<Result<Vec<_>>>()?;
                self.compute(expr.op, expr.flags, [ty, cx.const_type(expr.operands[0])], &mut args)?
            }
            Const::Asm(_) => return Err(Stop::unsupported("inline assembly")),
            _ => return Err(Stop::unsupported("a constant of the target's own")),
        };
        self.constants.insert(value, result.clone());
        Ok(result)
    }

    fn global_address(&mut self, id: Global) -> Result<Word> {
        if let Some(address) = self.address_in_section(id)? {
            return Ok(address);
        }
        let (data, name) = (self.cx.global(id), self.cx.global_name(id));
        let width = Shape::of(self.cx, data.pointer_type())?.width;
        if self.mode == Mode::Program && data.is_declaration() && !llathe_libc::defines(&name) {
            if data.linkage == Linkage::ExternWeak {
                return Ok(Word::pointer(width, 0, Provenance::NONE));
            } else if data.as_variable().is_some() {
                return Err(Stop::new(StopKind::Missing, name.into_owned()));
            }
        }
        let is_own = self.is_modules_own(data);
        let mut key = self.cx.bytes(data.name()).to_vec();
        if key.is_empty() || is_own {
            // The two modules need not agree on such a global, whatever its name.
            let side = if is_own { self.mode as u8 } else { 0 };
            key.extend([0, side].into_iter().chain(id.as_u32().to_le_bytes()));
        }
        let object = match self.world.globals.get(&key) {
            Some(&object) => object,
            None => {
                let mut object = self.global_object(data)?;
                object.name = Some(name.into());
                let object = self.world.add(object)?;
                self.world.globals.insert(key, object);
                object
            }
        };
        self.globals.insert(object, id);
        fitting_pointer(width, self.world.object(object).map_or(0, |object| object.address), object)
    }

    /// Whether a change to the whole module may have split, merged or removed a global.
    fn is_modules_own(&self, data: &GlobalData) -> bool {
        self.code.scope == Scope::Module && data.linkage.is_local()
    }

    fn global_object(&mut self, data: &GlobalData) -> Result<Object> {
        let (cx, is_program) = (self.cx, self.mode == Mode::Program);
        let mut object = Object::new(Kind::Function, 0, data.align.map_or(16, |align| align.bytes()), Fill::Undef);
        object.writable = false;
        if let Some(variable) = data.as_variable() {
            let stated = cx.alloc_size(data.value_type).filter(|&size| size > 0 || !data.is_declaration());
            let size = stated.unwrap_or(UNKNOWN_SIZE);
            let is_as_initialized =
                (variable.is_constant || self.is_modules_own(data)) && data.definitive_initializer().is_some();
            let fill = if is_program || is_as_initialized { Fill::Initializer } else { self.world.input(size)? };
            let align = data.align.unwrap_or_else(|| cx.preferred_align(data.value_type)).bytes();
            // A pass may raise the alignment of a definition.
            object = Object::new(Kind::Variable, size, if is_program { align } else { align.max(64) }, fill);
            object.writable = !variable.is_constant;
        }
        object.movable = self.is_modules_own(data) || !object.writable && data.unnamed_addr.is_some();
        object.observers = match data.linkage.is_local() {
            _ if object.movable => Observers::Nobody,
            true => Observers::Module,
            false => Observers::Everybody,
        };
        Ok(object)
    }

    /// Writes out a variable's initializer, if this is the first access to it.
    pub(super) fn initialize(&mut self, id: Provenance) -> Result<()> {
        let Some(&global) = self.globals.get(&id) else { return Err(Stop::uncertain()) };
        let data = self.cx.global(global);
        let object = self.object_mut(id);
        object.reset(Fill::Zero);
        let size = object.size;
        self.bytes_in_use = self.bytes_in_use.saturating_add(size);
        if self.bytes_in_use > self.limits.memory {
            return Err(Stop::limit("memory"));
        }
        if let Some(name) = self.walked_section(global).filter(|_| !data.is_declaration()) {
            let members = Section::new(self.cx, name)?.members;
            return members.iter().try_for_each(|member| self.write_constant(id, member.offset, member.initializer));
        }
        match data.as_variable().and_then(|variable| variable.initializer) {
            Some(initializer) => self.write_constant(id, 0, initializer),
            None if self.mode == Mode::Program => {
                let first = llathe_libc::initial_value(&self.cx.global_name(global)).unwrap_or(0);
                let value = Word::int(8 * size.min(8) as u32, first.into());
                let cells = self.encode(&value.into(), Type::int(8 * size.min(8) as u32))?;
                self.object_mut(id).set(0, &cells);
                Ok(())
            }
            None => Err(Stop::uncertain()),
        }
    }

    fn write_constant(&mut self, id: Provenance, offset: u64, value: Value) -> Result<()> {
        let (cx, ty) = (self.cx, self.cx.const_type(value));
        let cells: Cells = match cx.constant(value) {
            Some(Const::Zero) => return Ok(()),
            Some(Const::Bytes(bytes)) => bytes.iter().map(|&byte| Cell::byte(byte)).collect(),
            // Clang pads with `undef`, and a program may copy or compare what the loader has cleared.
            Some(Const::Undef | Const::Poison) if self.mode != Mode::All => return Ok(()),
            Some(Const::Undef) => smallvec::smallvec![Cell::UNDEF; cx.store_size(ty).unwrap_or(0) as usize],
            Some(Const::Poison) => smallvec::smallvec![Cell::POISON; cx.store_size(ty).unwrap_or(0) as usize],
            Some(Const::Aggregate(elements)) if ty.is_aggregate() => {
                let mut end = 0;
                for (index, &element) in elements.iter().enumerate() {
                    let (_, start) = cx.element_offset(ty, index as u64).ok_or_else(unsupported_type)?;
                    self.pad(id, offset + end..offset + start);
                    self.write_constant(id, offset + start, element)?;
                    end = start + cx.store_size(element_type(cx, ty, index)).unwrap_or(0);
                }
                self.pad(id, offset + end..offset + cx.store_size(ty).unwrap_or(0));
                return Ok(());
            }
            _ => {
                let value = self.constant(value)?;
                self.encode(&value, ty)?
            }
        };
        self.object_mut(id).set(offset, &cells);
        Ok(())
    }

    /// A pass may take the padding of an initializer to be anything.
    fn pad(&mut self, id: Provenance, offsets: std::ops::Range<u64>) {
        if self.mode == Mode::All {
            offsets.for_each(|offset| self.object_mut(id).set(offset, &[Cell::UNDEF]));
        }
    }
}
