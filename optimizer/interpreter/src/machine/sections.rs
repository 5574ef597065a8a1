//! Sections that a program walks from `__start_NAME` to `__stop_NAME`.
//!
//! A pointer steps from one variable of such a section to the next, so all of them are one object. The variables of
//! any other section stay apart, each with its own bounds.

use llathe_ir::{Context, Global, Symbol, Value};
use llathe_libc::{Result, Stop};

use super::objects::fitting_pointer;
use super::{Machine, Mode};
use crate::memory::{Fill, Kind, Object};
use crate::value::{Shape, Word, unsupported_type};

/// The variables of a section, in the module's order, as a linker lays them out.
pub(super) struct Section {
    pub members: Vec<Member>,
    size: u64,
    align: u64,
    writable: bool,
}

pub(super) struct Member {
    id: Global,
    pub offset: u64,
    pub initializer: Value,
}

impl Section {
    pub fn new(cx: &Context, name: Symbol) -> Result<Self> {
        let mut section = Self { members: Vec::new(), size: 0, align: 1, writable: false };
        for (id, data) in cx.globals().filter(|(_, data)| data.section == Some(name)) {
            let Some(variable) = data.as_variable() else { continue };
            let Some(initializer) = variable.initializer else { continue };
            let align = data.align.unwrap_or_else(|| cx.preferred_align(data.value_type)).bytes();
            let size = cx.alloc_size(data.value_type).ok_or_else(unsupported_type)?;
            let offset = section.size.checked_next_multiple_of(align).ok_or_else(|| Stop::limit("memory"))?;
            section.members.push(Member { id, offset, initializer });
            section.size = offset.saturating_add(size);
            section.align = section.align.max(align);
            section.writable |= !variable.is_constant;
        }
        Ok(section)
    }
}

/// The declarations of the start and the end of a section.
fn bounds(cx: &Context, section: Symbol) -> [Option<Global>; 2] {
    let find = |prefix: &[u8]| cx.find_global([prefix, cx.bytes(section)].concat());
    [find(b"__start_"), find(b"__stop_")].map(|id| id.filter(|&id| cx.global(id).is_declaration()))
}

impl Machine<'_> {
    /// The section that `id` is in or is an end of, if the program can walk it.
    pub(super) fn walked_section(&self, id: Global) -> Option<Symbol> {
        let (cx, data) = (self.cx, self.cx.global(id));
        let section = if self.mode != Mode::Program {
            return None;
        } else if data.is_declaration() {
            let name = cx.bytes(data.name());
            cx.symbol(name.strip_prefix(b"__start_").or(name.strip_prefix(b"__stop_"))?)
        } else {
            data.as_variable().and(data.section)?
        };
        bounds(cx, section).iter().any(Option::is_some).then_some(section)
    }

    /// The address of a variable in such a section, or of an end of one that has variables.
    pub(super) fn address_in_section(&mut self, id: Global) -> Result<Option<Word>> {
        let Some(name) = self.walked_section(id) else { return Ok(None) };
        if !self.in_sections.contains_key(&id) {
            self.place_section(name)?;
        }
        Ok(self.in_sections.get(&id).cloned())
    }

    fn place_section(&mut self, name: Symbol) -> Result<()> {
        let (cx, section) = (self.cx, Section::new(self.cx, name)?);
        let Some(first) = section.members.first() else { return Ok(()) };
        let mut object = Object::new(Kind::Variable, section.size, section.align, Fill::Initializer);
        (object.writable, object.name) = (section.writable, Some(format!("__start_{}", cx.text(name)).into()));
        let object = self.world.add(object)?;
        self.globals.insert(object, first.id);
        let start = self.world.object(object).map_or(0, |object| object.address);
        let ends = bounds(cx, name).into_iter().zip([0, section.size]).filter_map(|(id, offset)| Some((id?, offset)));
        for (id, offset) in section.members.iter().map(|member| (member.id, member.offset)).chain(ends) {
            let width = Shape::of(cx, cx.global(id).pointer_type())?.width;
            self.in_sections.insert(id, fitting_pointer(width, start + offset, object)?);
        }
        Ok(())
    }
}
