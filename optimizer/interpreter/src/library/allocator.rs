//! `malloc` and its family.

use super::{Call, Datum, Pointer, Row, ok};
use crate::heap::GRAIN;
use crate::stop::Result;

pub(super) const ROUTINES: &[Row] = &[
    ("malloc", "pz", |c| ok(c.guest.allocate(c.size(0), GRAIN)?)),
    ("calloc", "pzz", calloc),
    ("realloc", "ppz", |c| ok(reallocate(c, c.pointer(0), c.size(1))?)),
    ("free", "vp", free),
    ("aligned_alloc", "pzz", |c| ok(aligned(c, c.size(1), c.size(0))?)),
    ("posix_memalign", "ipzz", posix_memalign),
];

fn calloc(c: &mut Call<'_>) -> Result<Datum> {
    let size = c.size(0).saturating_mul(c.size(1));
    let block = c.guest.allocate(size, GRAIN)?;
    block.map_or(Ok(()), |block| c.guest.fill(block, 0, size))?;
    ok(block)
}

pub(super) fn free(c: &mut Call<'_>) -> Result<Datum> {
    if c.pointer(0).is_null() { ok(()) } else { ok(c.guest.free(c.pointer(0))?) }
}

pub(super) fn reallocate(c: &mut Call<'_>, old: Pointer, size: u64) -> Result<Option<Pointer>> {
    if old.is_null() {
        return c.guest.allocate(size, GRAIN);
    }
    let kept = c.guest.block_size(old)?.min(size);
    let Some(new) = c.guest.allocate(size, GRAIN)? else { return Ok(None) };
    c.guest.copy(new, old, kept, false)?;
    c.guest.free(old)?;
    Ok(Some(new))
}

pub(super) fn aligned(c: &mut Call<'_>, size: u64, align: u64) -> Result<Option<Pointer>> {
    if align.is_power_of_two() && align <= 1 << 28 { c.guest.allocate(size, align.max(GRAIN)) } else { Ok(None) }
}

fn posix_memalign(c: &mut Call<'_>) -> Result<Datum> {
    const NO_MEMORY: i32 = 12;
    let Some(block) = aligned(c, c.size(2), c.size(1))? else { return ok(NO_MEMORY) };
    ok(c.guest.write_pointer(c.pointer(0), block)?)
}
