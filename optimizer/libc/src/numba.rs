//! Numba's runtime: counted references to blocks of memory.

use crate::heap::GRAIN;
use crate::stop::{Result, Stop};
use crate::{Call, Datum, Pointer, Row, allocator, ok};

// The fields of a `MemInfo`, a word each. Numba's code reads and updates some of them itself.
const COUNT: u64 = 0;
const DESTRUCTOR: u64 = 1;
const DATA: u64 = 3;
const SIZE: u64 = 4;
const FIELDS: u64 = 6;

pub(super) const ROUTINES: &[Row] = &[
    ("NRT_incref", "vp", |c| count(c, 1)),
    ("NRT_decref", "vp", |c| count(c, -1)),
    ("NRT_MemInfo_call_dtor", "vp", destroy),
    ("NRT_MemInfo_alloc", "pz", |c| allocate(c, GRAIN, Pointer::NULL)),
    ("NRT_MemInfo_alloc_safe", "pz", |c| allocate(c, GRAIN, Pointer::NULL)),
    ("NRT_MemInfo_alloc_aligned", "pzi", |c| allocate(c, c.size(1), Pointer::NULL)),
    ("NRT_MemInfo_alloc_safe_aligned", "pzi", |c| allocate(c, c.size(1), Pointer::NULL)),
    ("NRT_MemInfo_alloc_dtor", "pzp", |c| allocate(c, GRAIN, c.pointer(1))),
    ("NRT_MemInfo_alloc_dtor_safe", "pzp", |c| allocate(c, GRAIN, c.pointer(1))),
    ("NRT_MemInfo_data_fast", "pp", |c| ok(c.guest.read_pointer(field(c, c.pointer(0), DATA))?)),
    ("NRT_Allocate", "pz", |c| ok(c.guest.allocate(c.size(0), GRAIN)?)),
    ("NRT_Reallocate", "ppz", |c| ok(allocator::reallocate(c, c.pointer(0), c.size(1))?)),
    ("NRT_Free", "vp", allocator::free),
];

fn field(c: &Call<'_>, info: Pointer, index: u64) -> Pointer {
    info.plus(index * c.word())
}

fn allocate(c: &mut Call<'_>, align: u64, destructor: Pointer) -> Result<Datum> {
    let Some(data) = allocator::aligned(c, c.size(0), align)? else { return ok(None) };
    let word = c.word();
    let info = c.guest.allocate_or_stop(FIELDS * word)?;
    c.guest.fill(info, 0, FIELDS * word)?;
    c.guest.write_int(field(c, info, COUNT), word, 1)?;
    c.guest.write_int(field(c, info, SIZE), word, c.size(0).into())?;
    c.guest.write_pointer(field(c, info, DESTRUCTOR), destructor)?;
    c.guest.write_pointer(field(c, info, DATA), data).and(ok(info))
}

fn count(c: &mut Call<'_>, change: i128) -> Result<Datum> {
    if c.pointer(0).is_null() {
        return ok(());
    }
    let address = field(c, c.pointer(0), COUNT);
    let count = c.guest.read_int(address, c.word())?.checked_add_signed(change);
    let count = count.ok_or_else(|| Stop::undefined("a reference is released that was not held"))?;
    c.guest.write_int(address, c.word(), count)?;
    if count == 0 { destroy(c) } else { ok(()) }
}

fn destroy(c: &mut Call<'_>) -> Result<Datum> {
    let info = c.pointer(0);
    let (data, destructor) =
        (c.guest.read_pointer(field(c, info, DATA))?, c.guest.read_pointer(field(c, info, DESTRUCTOR))?);
    if !destructor.is_null() {
        let size = c.guest.read_int(field(c, info, SIZE), c.word())? as u64;
        c.guest.call(destructor, &[data.into(), size.into(), Pointer::NULL.into()])?;
    }
    c.guest.free(data)?;
    ok(c.guest.free(info)?)
}
