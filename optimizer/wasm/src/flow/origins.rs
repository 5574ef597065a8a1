//! The origins of a block's instructions, which lie beside them so that they change no decision.

use crate::debug::Origin;
use crate::graph::NONE;

/// Those of the first instructions. Any others, such as those that are appended, share that of the exit.
///
/// Without debug information there is nothing in it, and it stays so.
#[derive(Clone, Default)]
pub(super) struct Origins(Option<Box<Known>>);

#[derive(Clone)]
struct Known {
    list: Vec<Origin>,
    exit: Origin,
}

impl Origins {
    /// The last is that of the exit.
    pub fn new(mut list: Vec<Origin>) -> Self {
        Self(list.pop().map(|exit| Box::new(Known { list, exit })))
    }

    pub fn get(&self, index: usize) -> Origin {
        self.0.as_ref().map_or_else(Origin::default, |known| known.list.get(index).copied().unwrap_or(known.exit))
    }

    pub fn exit(&self) -> Origin {
        self.get(usize::MAX)
    }

    /// Those of a block that takes over a part of this one's exit.
    pub fn of_exit(&self) -> Self {
        Self::new(self.0.iter().map(|known| known.exit).collect())
    }

    pub fn truncate(&mut self, len: usize) {
        self.0.iter_mut().for_each(|known| known.list.truncate(len));
    }

    /// Notes that the instructions from `len` on run elsewhere, and so have written no local by the exit.
    pub fn end_at(&mut self, len: usize) {
        let exit = self.get(len);
        self.truncate(len);
        self.0.iter_mut().for_each(|known| known.exit = exit);
    }

    pub fn remove(&mut self, index: usize) {
        self.0.iter_mut().filter(|known| index < known.list.len()).for_each(|known| _ = known.list.remove(index));
    }

    /// Makes room for instructions at the start, before which the locals are not yet what they are said to be.
    pub fn prepend(&mut self, count: usize) {
        let first = Origin { point: NONE, ..self.get(0) };
        self.0.iter_mut().for_each(|known| _ = known.list.splice(..0, std::iter::repeat_n(first, count)));
    }

    /// Those of the last `length` instructions and the exits of several blocks, as one. Each comes with its block's length.
    pub fn of_tails<'a>(mut blocks: impl Iterator<Item = (&'a Self, usize)>, length: usize) -> Self {
        let Some((first @ Self(Some(_)), len)) = blocks.next() else { return Self::default() };
        let mut list: Vec<Origin> = (len - length..=len).map(|index| first.get(index)).collect();
        for (other, len) in blocks {
            list.iter_mut().zip(len - length..).for_each(|(origin, index)| *origin = origin.merged(other.get(index)));
        }
        Self::new(list)
    }
}
