//! `malloc` and its family.

use crate::heap::GRAIN;
use crate::stop::Result;
use crate::{Call, Datum, Errno, Pointer, Row, ok};

const MAX_ALIGN: u64 = 1 << 28;

pub(super) const ROUTINES: &[Row] = &[
    ("malloc", "pz", |c| ok(aligned(c, c.size(0), GRAIN)?)),
    ("calloc", "pzz", calloc),
    ("realloc", "ppz", |c| ok(reallocate(c, c.pointer(0), c.size(1))?)),
    ("free", "vp", free),
    ("aligned_alloc", "pzz", |c| ok(aligned(c, c.size(1), c.size(0))?)),
    ("posix_memalign", "ipzz", posix_memalign),
];

fn calloc(c: &mut Call<'_>) -> Result<Datum> {
    let size = c.size(0).saturating_mul(c.size(1));
    let block = aligned(c, size, GRAIN)?;
    block.map_or(Ok(()), |block| c.guest.fill(block, 0, size))?;
    ok(block)
}

pub(super) fn free(c: &mut Call<'_>) -> Result<Datum> {
    if c.pointer(0).is_null() { ok(()) } else { ok(c.guest.free(c.pointer(0))?) }
}

pub(super) fn reallocate(c: &mut Call<'_>, old: Pointer, size: u64) -> Result<Option<Pointer>> {
    if old.is_null() {
        return aligned(c, size, GRAIN);
    }
    let kept = c.guest.block_size(old)?.min(size);
    let Some(new) = aligned(c, size, GRAIN)? else { return Ok(None) };
    c.guest.copy(new, old, kept, false)?;
    c.guest.free(old)?;
    Ok(Some(new))
}

/// Sets `errno` if it fails.
pub(super) fn aligned(c: &mut Call<'_>, size: u64, align: u64) -> Result<Option<Pointer>> {
    let align = align.max(GRAIN).checked_next_power_of_two().filter(|&align| align <= MAX_ALIGN);
    match align.map(|align| c.guest.allocate(size, align)).transpose()?.flatten() {
        None => c.set_errno(Errno::NOMEM).map(|()| None),
        block => Ok(block),
    }
}

fn posix_memalign(c: &mut Call<'_>) -> Result<Datum> {
    if !c.size(1).is_power_of_two() || c.size(1) < c.word() {
        return ok(Errno::INVAL.number(c.target().platform));
    }
    let Some(block) = aligned(c, c.size(2), c.size(1))? else { return ok(Errno::NOMEM.number(c.target().platform)) };
    ok(c.guest.write_pointer(c.pointer(0), block)?)
}
