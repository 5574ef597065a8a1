//! Objects and their bytes.
//!
//! An object's bytes are kept in small pages that exist only once they are written. Objects and pages are shared
//! until they change, so a copy of all memory, which `check` takes at each external call, is cheap.

mod cells;

use std::rc::Rc;

use llathe_ir::Global;
use rustc_hash::FxHashMap;

pub(crate) use cells::{Cell, Cells, State, decode, encode, lane_bits, split_lanes};

use crate::value::Provenance;

const PAGE: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Stack,
    Heap,
    Variable,
    Function,
    /// The address of a block.
    Label,
    /// What `check` made up behind a pointer.
    Input,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lifetime {
    Live,
    /// A stack slot outside its lifetime markers.
    Dead,
    Freed,
}

/// What the bytes hold that have not been written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fill {
    Undef,
    Zero,
    /// The world's input bytes from this number on.
    Input(u32),
    /// The initializer of the object's global, which is written out at the first access.
    Initializer,
}

/// Who outside the checked function can see an object without being given a pointer to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Observers {
    Nobody,
    /// The caller, after the return.
    Caller,
    /// Also the module's other functions.
    Module,
    Everybody,
}

#[derive(Clone, Debug)]
pub(crate) struct Object {
    pub kind: Kind,
    pub address: u64,
    pub size: u64,
    pub align: u64,
    pub lifetime: Lifetime,
    pub observers: Observers,
    pub writable: bool,
    pub freeable: bool,
    /// Whether a pass may move or remove it, so that its address means nothing.
    pub movable: bool,
    pub name: Option<Rc<str>>,
    pub fill: Fill,
    pages: Vec<Option<Rc<[Cell; PAGE]>>>,
}

impl Object {
    pub fn new(kind: Kind, size: u64, align: u64, fill: Fill) -> Self {
        let movable = matches!(kind, Kind::Stack | Kind::Heap | Kind::Label);
        Self {
            kind,
            address: 0,
            size,
            align,
            lifetime: Lifetime::Live,
            observers: if movable { Observers::Nobody } else { Observers::Everybody },
            writable: true,
            freeable: kind == Kind::Heap,
            movable,
            name: None,
            fill,
            pages: Vec::new(),
        }
    }

    /// The offset of `address`, if `len` bytes from there are inside.
    pub fn offset_of(&self, address: u64, len: u64) -> Option<u64> {
        address.checked_sub(self.address).filter(|&offset| offset <= self.size && len <= self.size - offset)
    }

    pub fn get(&self, offset: u64) -> Cell {
        match self.pages.get(offset as usize / PAGE) {
            Some(Some(page)) => page[offset as usize % PAGE],
            _ => Cell::unwritten(self.fill, offset),
        }
    }

    pub fn set(&mut self, offset: u64, mut cells: &[Cell]) {
        let (mut offset, fill) = (offset as usize, self.fill);
        while !cells.is_empty() {
            let (index, within) = (offset / PAGE, offset % PAGE);
            if self.pages.len() <= index {
                self.pages.resize(index + 1, None);
            }
            let fresh = || Rc::new(std::array::from_fn(|byte| Cell::unwritten(fill, (index * PAGE + byte) as u64)));
            let page = Rc::make_mut(self.pages[index].get_or_insert_with(fresh));
            let (here, rest) = cells.split_at(cells.len().min(PAGE - within));
            page[within..within + here.len()].copy_from_slice(here);
            (offset, cells) = (offset + here.len(), rest);
        }
    }

    pub fn reset(&mut self, fill: Fill) {
        self.fill = fill;
        self.pages.clear();
    }

    /// The offsets of each page that has been written.
    pub fn written(&self) -> impl Iterator<Item = std::ops::Range<u64>> {
        let starts = self.pages.iter().zip((0..).step_by(PAGE)).filter(|(page, _)| page.is_some());
        starts.map(|(_, start)| start..self.size.min(start + PAGE as u64))
    }

    /// What it is, for people.
    pub fn describe(&self, id: Provenance) -> String {
        match (&self.name, self.kind) {
            (Some(name), _) if name.is_empty() => "a global without a name".into(),
            (Some(name), _) => format!("@{name}"),
            (_, Kind::Stack) => "a stack slot".into(),
            (_, Kind::Heap) => "a heap block".into(),
            (_, Kind::Label) => "a block's address".into(),
            _ => format!("object{}", id.0),
        }
    }
}

/// The objects that a run has made or touched. The others are as the world has them.
pub(crate) type Objects = FxHashMap<Provenance, Rc<Object>>;

/// The global of one module that each object stands for.
pub(crate) type Globals = FxHashMap<Provenance, Global>;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_access_may_end_where_its_object_does() {
        let object = Object { address: 100, ..Object::new(Kind::Heap, 8, 1, Fill::Undef) };
        let accesses = [(100, 8), (108, 0), (101, 8), (99, 1), (109, 0), (101, u64::MAX)];
        assert_eq!(accesses.map(|(at, len)| object.offset_of(at, len)), [Some(0), Some(8), None, None, None, None]);
    }

    #[test]
    fn only_the_pages_that_are_written_exist() {
        let (mut object, edge) = (Object::new(Kind::Heap, 1 << 30, 1, Fill::Zero), 3 * PAGE as u64);
        object.set(edge - 1, &[Cell::byte(1), Cell::byte(2)]);
        assert_eq!([edge - 2, edge - 1, edge, 1 << 29].map(|at| object.get(at)), [0, 1, 2, 0].map(Cell::byte));
        assert!(object.written().eq([edge - PAGE as u64..edge, edge..edge + PAGE as u64]));
    }

    #[test]
    fn a_copy_keeps_the_bytes_that_it_was_taken_with() {
        let mut object = Object::new(Kind::Stack, 2, 1, Fill::Undef);
        object.set(0, &[Cell::byte(1)]);
        let copy = object.clone();
        object.set(0, &[Cell::POISON, Cell::POISON]);
        assert_eq!([copy.get(0), copy.get(1), object.get(0)], [Cell::byte(1), Cell::UNDEF, Cell::POISON]);
    }
}
