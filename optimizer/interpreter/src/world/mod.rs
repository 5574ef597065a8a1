//! What lies outside the function that runs: globals and, in `check`, made-up memory.
//!
//! The two runs that `check` compares share one world, so they see the same addresses and the same input. An input
//! byte gets its value when either run first reads it, from the type that it is read as. So a pointer that is loaded
//! leads to more memory, and a linked structure grows as far as the function follows it.

mod inputs;

use std::rc::Rc;

use llathe_ir::{Context, DenormalMode, Random};
use rustc_hash::FxHashMap;

pub use inputs::{Constraints, Generator, Input, Origin, Pointee, Pointees};

use crate::bound::Bound;
use crate::memory::{Cell, Cells, Fill, Object, State, encode};
use crate::value::{Class, Provenance, Shape, Val, Word};
use llathe_libc::{Result, Stop};

/// The most input bytes of one object, which keeps their numbers within 32 bits.
const MAX_INPUT: u64 = 1 << 28;

pub(crate) struct World {
    /// By number, from 1, and so by rising address.
    objects: Vec<Rc<Object>>,
    /// The object of each global, by a key that is the same in both modules.
    pub globals: FxHashMap<Vec<u8>, Provenance>,
    next_address: u64,
    /// Where the world's addresses end and those of a run's own objects begin.
    pub boundary: u64,
    /// The input bytes that have a value, by their numbers.
    pub input: FxHashMap<u32, Cell>,
    input_len: u32,
    /// Each value that was chosen for input bytes, with the number of its first byte.
    pub chosen: Vec<(u32, Val)>,
    /// The numbers of the input bytes that the C library was the first to read.
    pub text: Vec<u32>,
    /// What calls have given, by the callee and by what else the result depends on.
    pub results: FxHashMap<(String, String), Val>,
    /// Each result that was made up, with the text of its call.
    pub replies: Vec<(String, Val)>,
    pub random: Random,
    /// What makes up values. A whole program has none.
    pub generator: Option<Rc<dyn Generator>>,
    /// Whether a load may find `undef` in made-up memory. Few inputs that have it get past many loads.
    pub has_undef_memory: bool,
    /// The mode of a first function that leaves it to its caller.
    pub denormals: DenormalMode,
    /// The words that have a bound, by its number, from 1.
    bounded: Vec<Word>,
    /// Whether the first run has had a result that is not defined exactly.
    pub is_approximate: bool,
    /// Whether it has then had one without bounds, which may have turned into poison or `undef`.
    pub has_lost_bounds: bool,
    /// Whether something that the first run shows has no bounds to hold the second to, for that reason.
    pub is_vague: bool,
    big_endian: bool,
}

impl World {
    pub fn new(cx: &Context, random: Random) -> Self {
        let layout = cx.data_layout();
        let boundary = 1 << (layout.index_bits(0).clamp(8, 40) - 2);
        Self {
            objects: Vec::new(),
            globals: FxHashMap::default(),
            next_address: boundary / 4,
            boundary,
            input: FxHashMap::default(),
            input_len: 0,
            chosen: Vec::new(),
            text: Vec::new(),
            results: FxHashMap::default(),
            replies: Vec::new(),
            random,
            generator: None,
            has_undef_memory: false,
            denormals: DenormalMode::Ieee,
            bounded: Vec::new(),
            is_approximate: false,
            has_lost_bounds: false,
            is_vague: false,
            big_endian: layout.big_endian,
        }
    }

    pub fn object(&self, id: Provenance) -> Option<&Rc<Object>> {
        self.objects.get((id.0 as usize).checked_sub(1)?)
    }

    pub fn objects(&self) -> impl Iterator<Item = (Provenance, &Rc<Object>)> {
        (1..).map(Provenance).zip(&self.objects)
    }

    pub fn pointees(&self) -> Pointees<'_> {
        Pointees(&self.objects)
    }

    /// Gives an object an address that has its alignment and no more.
    pub fn add(&mut self, mut object: Object) -> Result<Provenance> {
        let align = object.align;
        let start = self.next_address.checked_next_multiple_of(2 * align).and_then(|start| start.checked_add(align));
        let end = start.and_then(|start| start.checked_add(object.size)?.checked_add(16));
        let (start, end) = start.zip(end.filter(|&end| end <= self.boundary)).ok_or_else(|| Stop::limit("memory"))?;
        (object.address, self.next_address) = (start, end);
        Ok(self.add_placed(object))
    }

    /// Adds an object whose address is above all others so far.
    pub fn add_placed(&mut self, object: Object) -> Provenance {
        self.objects.push(Rc::new(object));
        Provenance(self.objects.len() as u32)
    }

    /// The last object that starts at or below `address`.
    pub fn object_near(&self, address: u64) -> Provenance {
        Provenance(self.objects.partition_point(|object| object.address <= address) as u32)
    }

    /// Notes that the second run is held to nothing in some bits, which are frozen, or else poison or `undef`.
    pub fn note_open(&mut self, frozen: bool) {
        self.is_vague |= if frozen { self.is_approximate } else { self.has_lost_bounds };
    }

    pub fn next_bound(&self) -> u32 {
        self.bounded.len() as u32 + 1
    }

    /// Gives a word a bound, if it is unknown.
    pub fn bind(&mut self, mut word: Word, bound: Bound) -> Word {
        if let Some(unknown) = &mut word.unknown {
            Rc::make_mut(unknown).bound = Some((self.next_bound(), bound));
            self.bounded.push(word.clone());
        }
        word
    }

    /// The bounded word whose bytes are `cell(0)`, `cell(1)` and so on, if there is one.
    pub fn bounded(&self, cell: &dyn Fn(usize) -> Option<Cell>) -> Option<&Word> {
        let number = cell(0)?.bound()?;
        let word = self.bounded.get(number as usize - 1)?;
        let len = word.bits.width().div_ceil(8) as usize;
        let continues = |index| {
            let part = if self.big_endian { len - 1 - index } else { index };
            cell(index).is_some_and(|cell| cell.bound() == Some(number) && usize::from(cell.part) == part)
        };
        (0..len).all(continues).then_some(word)
    }

    /// So many new input bytes.
    pub fn input(&mut self, len: u64) -> Result<Fill> {
        let end = (len <= MAX_INPUT).then(|| self.input_len.checked_add(len.next_multiple_of(16) as u32)).flatten();
        Ok(Fill::Input(std::mem::replace(&mut self.input_len, end.ok_or_else(|| Stop::limit("memory"))?)))
    }

    /// Replaces the input bytes among `cells` by their values. Those that have none yet get it from one new value.
    pub fn settle(&mut self, cells: &mut [Cell], shape: Shape, constraints: &Constraints) -> Result<()> {
        let mut fresh = Cells::new();
        for index in 0..cells.len() {
            let Cell { state: State::Input, link, .. } = cells[index] else { continue };
            if fresh.is_empty() && !self.input.contains_key(&link) {
                let first = link.saturating_sub(index as u32);
                let value =
                    self.scalar(shape, &Constraints { origin: Origin::Memory(first), ..constraints.clone() })?;
                fresh.resize(cells.len(), Cell::UNDEF);
                encode(&value, shape.width.next_multiple_of(8), self.big_endian, &mut fresh);
                self.chosen.push((first, value));
            }
            cells[index] = *self.input.entry(link).or_insert_with(|| fresh[index]);
        }
        Ok(())
    }

    /// The value of a byte that is read as part of a string, which tends to be short.
    pub fn settle_text(&mut self, cell: Cell) -> Cell {
        *self.input.entry(cell.link).or_insert_with(|| {
            self.text.push(cell.link);
            Cell::byte(if self.random.one_in(4) { 0 } else { b'a' + self.random.below(3) as u8 })
        })
    }

    /// The value of one byte, whose type nobody knows.
    pub fn settle_byte(&mut self, cell: Cell) -> Result<Cell> {
        let mut cells = [cell];
        self.settle(&mut cells, Shape { class: Class::Int, width: 8 }, &Constraints::default())?;
        Ok(cells[0])
    }
}
