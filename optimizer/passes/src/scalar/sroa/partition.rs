//! Cuts the bytes of an alloca into partitions, and decides where each partition lives.
//!
//! Every write covers whole partitions. So no partition is ever merged with part of its old value, which would let
//! poison in one field spread to its neighbour. For the same reason, bytes that are copied in and out again stay in
//! memory: a copy carries poison and provenance byte by byte, and no type of value does.

use std::ops::Range;

use llathe_ir::{Context, Function, Inst, Sort, Type, Value};

use super::slices::{Slice, Touch, Uses};
use crate::utils::bytes::{
    common_unit, has_plain_bytes, in_units, int_of_bytes, is_bit_packed, is_dense_vector, poison_unit,
};

/// Bytes that are only filled or copied may become integers up to this size.
const MAX_COPIED_SCALAR: u64 = 8;
/// The rewritten accesses may outnumber the original ones by this factor, beyond a fixed allowance.
const GROWTH: usize = 8;
const ALLOWANCE: usize = 256;

/// Where the bytes of a partition live.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Storage {
    /// Nowhere: they are never read, or never written.
    None,
    /// Nowhere: all that is ever written is this constant byte.
    Filled(Value),
    /// In a value of this type.
    Scalar(Type),
    /// In a smaller alloca that is only copied and filled.
    Memory,
}

#[derive(Clone, Copy)]
pub(super) struct Partition {
    pub start: u64,
    pub end: u64,
    pub storage: Storage,
    /// Whether a load touches it.
    pub is_loaded: bool,
    /// Whether a scalar is also kept as plain bytes, which is where copies read it.
    pub keeps_bytes: bool,
    /// The alloca of a scalar's value, and that of plain bytes.
    pub value: Option<Inst>,
    pub bytes: Option<Inst>,
}

impl Partition {
    pub(super) fn needs_value(&self) -> bool {
        matches!(self.storage, Storage::Scalar(_)) && (self.is_loaded || !self.keeps_bytes)
    }

    pub(super) fn needs_bytes(&self) -> bool {
        self.keeps_bytes || self.storage == Storage::Memory
    }
}

/// The indices of the partitions that a slice touches.
pub(super) fn touched(partitions: &[Partition], slice: &Slice) -> Range<usize> {
    partitions.partition_point(|partition| partition.end <= slice.start)
        ..partitions.partition_point(|partition| partition.start < slice.end)
}

/// What the slices do to one partition.
#[derive(Clone, Copy, Default)]
struct Usage {
    loaded: bool,
    copied_out: bool,
    /// What the writes so far amount to: `Filled`, or `Memory` for anything else.
    written: Option<Storage>,
    /// Whether a load or store touches it.
    accessed: bool,
    /// The best type among the loads and stores of exactly these bytes.
    ty: Option<Type>,
    /// Where lanes of stored vectors meet inside it: the offsets from its start, joined with `|`.
    stored_edges: u64,
    /// The same for loaded vectors.
    loaded_edges: u64,
    copied_in: bool,
}

/// The partitions of an alloca in order, unless splitting is impossible or gains nothing.
pub(super) fn cut(f: Function<'_>, alloca: Inst, uses: &Uses, has_poison: bool) -> Option<Vec<Partition>> {
    let cx = f.cx;
    let new_piece = |pair: &[u64]| Partition {
        start: pair[0],
        end: pair[1],
        storage: Storage::None,
        is_loaded: false,
        keeps_bytes: false,
        value: None,
        bytes: None,
    };
    let partitions: Vec<Partition> = boundaries(&uses.slices).windows(2).map(new_piece).collect();
    let mut usages = vec![Usage::default(); partitions.len()];
    let mut budget = GROWTH * uses.slices.len() + ALLOWANCE;
    for slice in &uses.slices {
        let range = touched(&partitions, slice);
        budget = budget.checked_sub(range.len())?;
        range.for_each(|index| usages[index].note(cx, slice, &partitions[index]));
    }
    let mut placed = Vec::with_capacity(partitions.len());
    for (partition, usage) in partitions.into_iter().zip(usages) {
        place(cx, partition, usage, has_poison, &mut placed)?;
    }
    let is_whole = |partition: &Partition| {
        partition.needs_bytes()
            && !partition.needs_value()
            && Some(partition.end - partition.start) == f.alloca_size(alloca)
    };
    let possible = uses.slices.iter().all(|slice| can_convert(cx, slice, &placed[touched(&placed, slice)]));
    (possible && !placed.iter().any(is_whole)).then_some(placed)
}

/// The sorted offsets at which partitions meet.
fn boundaries(slices: &[Slice]) -> Vec<u64> {
    let mut events: Vec<(u64, bool, Touch)> =
        slices.iter().flat_map(|slice| [(slice.start, true, slice.touch), (slice.end, false, slice.touch)]).collect();
    events.sort_on(|event| event.0);
    let (mut open_stores, mut open_copies) = (0, 0);
    let mut cuts = Vec::new();
    for group in events.chunk_by(|a, b| a.0 == b.0) {
        // A load of part of a stored value extracts it. Copied bytes are better read one field at a time.
        let only_loads = group.iter().all(|event| matches!(event.2, Touch::Load(_)));
        if !(only_loads && open_stores > 0 && open_copies == 0) {
            cuts.push(group[0].0);
        }
        for &(_, starts, touch) in group {
            let step = if starts { 1 } else { -1 };
            match touch {
                Touch::Store(_) => open_stores += step,
                Touch::CopyIn => open_copies += step,
                _ => {}
            }
        }
    }
    cuts
}

impl Usage {
    fn note(&mut self, cx: &Context, slice: &Slice, partition: &Partition) {
        match slice.touch {
            Touch::Load(_) => self.loaded = true,
            Touch::CopyOut => self.copied_out = true,
            Touch::Fill(byte)
                if cx.as_u64(byte).is_some() && self.written.is_none_or(|old| old == Storage::Filled(byte)) =>
            {
                self.written = Some(Storage::Filled(byte));
            }
            _ => self.written = Some(Storage::Memory),
        }
        let edges_of = |ty| {
            let edges = (slice.start..partition.end).step_by(poison_unit(cx, ty) as usize);
            edges.fold(0, |all, edge| all | edge.saturating_sub(partition.start))
        };
        match slice.touch {
            Touch::Store(ty) if is_dense_vector(cx, ty) => self.stored_edges |= edges_of(ty),
            Touch::Load(ty) if is_dense_vector(cx, ty) => self.loaded_edges |= edges_of(ty),
            Touch::CopyIn => self.copied_in = true,
            _ => {}
        }
        if let Touch::Load(ty) | Touch::Store(ty) = slice.touch {
            self.accessed = true;
            // A type must hold every bit of the others, and a pointer would lose its provenance in an integer.
            let rank = |ty: Type| (cx.size_in_bits(ty), ty.is_ptr(), ty.is_vector(), ty.is_float());
            if (slice.start, slice.end) == (partition.start, partition.end)
                && self.ty.is_none_or(|old| rank(ty) > rank(old))
            {
                self.ty = Some(ty);
            }
        }
    }

    /// The offsets that poison must not cross. Any copied byte may be poison, so there the loads decide.
    fn lane_edges(&self) -> u64 {
        self.stored_edges | if self.copied_in { self.loaded_edges } else { 0 }
    }
}

/// Appends the partition with its storage, unless no type can hold it.
fn place(
    cx: &Context,
    mut partition: Partition,
    usage: Usage,
    has_poison: bool,
    placed: &mut Vec<Partition>,
) -> Option<()> {
    let size = partition.end - partition.start;
    let holds_all_bits = |ty: &Type| cx.size_in_bits(*ty) == Some(8 * size);
    partition.is_loaded = usage.loaded;
    partition.keeps_bytes = has_poison && usage.copied_in && usage.copied_out && size > 1;
    partition.storage = match usage.written.filter(|_| usage.loaded || usage.copied_out) {
        None => Storage::None,
        Some(filled @ Storage::Filled(_)) => filled,
        _ if usage.accessed && size <= u64::from(Type::MAX_INT_WIDTH / 8) => {
            let ty = usage.ty.filter(holds_all_bits).unwrap_or(int_of_bytes(size));
            Storage::Scalar(keeping_lanes_apart(cx, ty, size, usage.lane_edges())?)
        }
        _ if size > MAX_COPIED_SCALAR || partition.keeps_bytes => Storage::Memory,
        _ => {
            // Targets have no loads of three, five, six or seven bytes.
            while partition.start < partition.end {
                let fitting = 1 << (partition.end - partition.start).ilog2();
                let len = if size.is_power_of_two() {
                    size
                } else {
                    fitting.min(1 << (partition.start | 8).trailing_zeros())
                };
                placed.push(Partition {
                    end: partition.start + len,
                    storage: Storage::Scalar(int_of_bytes(len)),
                    ..partition
                });
                partition.start += len;
            }
            return Some(());
        }
    };
    placed.push(partition);
    Some(())
}

/// `ty`, or a vector of narrower lanes if poison would cross one of `lane_edges` in it.
fn keeping_lanes_apart(cx: &Context, ty: Type, size: u64, lane_edges: u64) -> Option<Type> {
    let lane = poison_unit(cx, ty);
    if lane_edges == 0 || lane.is_power_of_two() && lane_edges.is_multiple_of(lane) && !is_bit_packed(cx, ty) {
        return Some(ty);
    }
    // A pointer would lose its provenance in a vector of integers.
    (!cx.scalar_type(ty).is_ptr()).then(|| in_units(cx, size, common_unit(lane_edges | size)))
}

/// Whether the bytes of a slice can be moved to and from its partitions.
fn can_convert(cx: &Context, slice: &Slice, partitions: &[Partition]) -> bool {
    let is_plain =
        |partition: &Partition| !matches!(partition.storage, Storage::Scalar(ty) if !has_plain_bytes(cx, ty));
    match (slice.touch, partitions) {
        (Touch::Load(ty) | Touch::Store(ty), [only])
            if [Storage::None, Storage::Scalar(ty)].contains(&only.storage) =>
        {
            true
        }
        (Touch::Load(ty) | Touch::Store(ty), _) => has_plain_bytes(cx, ty) && partitions.iter().all(is_plain),
        (Touch::Fill(byte), _) => cx.is_zero(byte) || partitions.iter().all(is_plain),
        (Touch::CopyIn | Touch::CopyOut, _) => true,
    }
}
