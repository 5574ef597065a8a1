//! Rearranging lanes with `i8x16.shuffle`.

use llathe_ir::{Type, Value};

use crate::code::opcode::simd;
use crate::legalize::lowering::{Lowering, Values};

/// How many shuffles in a row are made one. Sorting four fields and merging them again takes four.
const MAX_COMPOSED: usize = 4;

/// A lane by its register and its position there; `None` if it does not matter.
pub(super) type Source = Option<(Value, u32)>;

impl Lowering<'_, '_> {
    /// The vector of type `ty` with these lanes of two packed vectors or masks.
    pub fn shuffle_registers(&self, ty: Type, vectors: [Value; 2], lanes: &[Option<(Value, u32)>]) -> Value {
        let is_mask = self.width(ty) == 1;
        let bits = self.register_bits(vectors[0]);
        let registers =
            vectors.map(|vector| if is_mask { self.mask_registers(vector, bits) } else { self.parts(vector) });
        let source = |lane: &Option<(Value, u32)>| {
            let (vector, index) = (*lane)?;
            Some((registers[usize::from(vector != vectors[0])][(index * bits / 128) as usize], index % (128 / bits)))
        };
        let parts = self.gather(bits, &lanes.iter().map(source).collect::<Vec<_>>());
        if is_mask { self.join_mask(lanes.len() as u32, bits, parts) } else { self.join(ty, parts) }
    }

    /// The registers that hold these lanes, in order.
    pub(super) fn gather(&self, bits: u32, lanes: &[Source]) -> Values {
        let mut previous: Option<(&[Source], Value)> = None;
        let registers = lanes.chunks((128 / bits) as usize).map(|chunk| {
            let repeated = previous.filter(|&(lanes, _)| lanes == chunk).map(|(_, register)| register);
            let register = repeated.unwrap_or_else(|| self.gather_register(bits, chunk.to_vec()));
            previous = Some((chunk, register));
            register
        });
        registers.collect()
    }

    /// Merges two source registers at a time, until one has every lane in place.
    fn gather_register(&self, bits: u32, mut lanes: Vec<Source>) -> Value {
        let count = 128 / bits;
        if let Some((first, _)) = lanes[0].filter(|&(first, _)| self.has_zeros_above(first)) {
            let upper = lanes.iter_mut().zip(0..).skip(count as usize / 2);
            for (lane, index) in upper.filter(|(lane, _)| lane.is_some_and(|(register, _)| self.cx.is_zero(register))) {
                *lane = Some((first, index));
            }
        }
        loop {
            let mut sources = lanes.iter().flatten().map(|&(register, _)| register);
            let Some(first) = sources.next() else { return self.cx.undef(self.register) };
            if lanes.iter().zip(0..).all(|(lane, index)| lane.is_none_or(|lane| lane == (first, index))) {
                return first;
            }
            let second = sources.find(|&register| register != first).unwrap_or(first);
            let position = |lane: &Source| {
                let (register, index) = (*lane)?;
                [first, second].iter().position(|&known| known == register).map(|side| side as u32 * count + index)
            };
            let positions: Vec<Option<u32>> = lanes.iter().map(position).collect();
            let range = if first == second { count } else { 2 * count };
            let merged = self.shuffle_lanes(first, second, bits, &complete(&positions, count, range));
            for (index, _) in positions.iter().enumerate().filter(|(_, position)| position.is_some()) {
                lanes[index] = Some((merged, index as u32));
            }
        }
    }

    /// Whether the instruction that gave a register clears its upper half.
    fn has_zeros_above(&self, register: Value) -> bool {
        let clearing = [simd::DEMOTE, simd::TRUNC_SAT_S.of(64), simd::TRUNC_SAT_U.of(64)];
        self.producer(register).is_some_and(|(opcode, ..)| clearing.contains(&opcode))
    }

    /// One shuffle, given a position below twice the lane count for every lane.
    pub(super) fn shuffle_lanes(&self, first: Value, second: Value, bits: u32, positions: &[u32]) -> Value {
        let size = bits as usize / 8;
        let bytes: [u8; 16] = std::array::from_fn(|byte| (positions[byte / size] as usize * size + byte % size) as u8);
        // Shuffles of shuffles that all come back to one register are one shuffle.
        let origins = bytes.map(|byte| self.origin([first, second], byte));
        let (only, is_one) = (origins[0].0, origins.iter().all(|origin| origin.0 == origins[0].0));
        let (first, second, bytes) = if is_one && only != first && only != second {
            (only, only, origins.map(|origin| origin.1))
        } else {
            (first, second, bytes)
        };
        let index = self.output.borrow().shuffles.len() as u32;
        self.output.borrow_mut().shuffles.push(bytes);
        self.simd_with(simd::SHUFFLE, index, self.register, &[first, second])
    }

    /// The register and position that a byte of two registers has been shuffled from.
    fn origin(&self, registers: [Value; 2], byte: u8) -> (Value, u8) {
        let earlier = |&(register, byte): &(Value, u8)| {
            let (simd::SHUFFLE, index, operands) = self.producer(register)? else { return None };
            let byte = self.output.borrow().shuffles[index as usize][usize::from(byte)];
            Some((operands[usize::from(byte / 16)], byte % 16))
        };
        let start = (registers[usize::from(byte / 16)], byte % 16);
        std::iter::successors(Some(start), earlier).take(MAX_COMPOSED).last().unwrap_or(start)
    }

    /// The register whose upper half `register` starts with, if it was made so.
    pub(super) fn upper_half_source(&self, register: Value) -> Option<Value> {
        let (simd::SHUFFLE, index, operands) = self.producer(register)? else { return None };
        self.output.borrow().shuffles[index as usize].starts_with(&[8, 9, 10, 11, 12, 13, 14, 15]).then(|| operands[0])
    }
}

/// Chooses positions below `range` for the lanes that do not matter. Engines have single instructions for regular
/// shuffles only, so a pattern in the leading lanes is carried on.
fn complete(positions: &[Option<u32>], count: u32, range: u32) -> Vec<u32> {
    let at = |index: u32| positions.get(index as usize).copied().flatten();
    let fits = |guess: &dyn Fn(u32) -> u32| (0..count).all(|index| at(index).is_none_or(|known| known == guess(index)));
    let (first, second) = (at(0).unwrap_or(0), at(1));
    let stride = second.map_or(0, |second| second.wrapping_sub(first));
    let stepped = |index: u32| first.wrapping_add(index.wrapping_mul(stride)) % range;
    let interleaved =
        |index: u32| (if index.is_multiple_of(2) { first } else { second.unwrap_or(0) } + index / 2) % range;
    let guess: &dyn Fn(u32) -> u32 = match () {
        () if fits(&stepped) => &stepped,
        () if fits(&interleaved) => &interleaved,
        () => &|index| index,
    };
    (0..count).map(|index| at(index).unwrap_or_else(|| guess(index))).collect()
}
