//! The `memory(…)` attribute: what a call may read and write.

use crate::keyword::keywords;

bitflags::bitflags! {
    /// Whether memory may be read, written, both or neither.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct ModRef: u8 {
        /// It may be read.
        const READ = 1;
        /// It may be written.
        const WRITE = 2;
    }
}

keywords! {
    /// A kind of memory. `Other` is the default, which the text gives no name.
    #[non_exhaustive]
    pub enum MemoryLocation {
        Argument = "argmem", Inaccessible = "inaccessiblemem", Errno = "errnomem", Other = "",
        Target0 = "target_mem0", Target1 = "target_mem1",
    }
}

/// A [`ModRef`] for each kind of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemoryEffects(u16);

impl MemoryEffects {
    /// Touches no memory.
    pub const NONE: Self = Self(0);
    /// May read and write anything.
    pub const ANY: Self = Self::everywhere(ModRef::all());

    /// The same access to every kind of memory.
    pub const fn everywhere(access: ModRef) -> Self {
        Self(0x555 * access.bits() as u16)
    }

    /// Access to one kind of memory and no other.
    pub const fn only(location: MemoryLocation, access: ModRef) -> Self {
        Self::NONE.with(location, access)
    }

    /// These effects with the access to `location` replaced.
    pub const fn with(self, location: MemoryLocation, access: ModRef) -> Self {
        let shift = 2 * location as u32;
        Self(self.0 & !(3 << shift) | (access.bits() as u16) << shift)
    }

    /// The access to one kind of memory.
    pub fn at(self, location: MemoryLocation) -> ModRef {
        ModRef::from_bits_truncate((self.0 >> (2 * location as u32)) as u8)
    }

    /// The access to memory of any kind.
    pub fn overall(self) -> ModRef {
        ModRef::from_bits_truncate(u8::from(self.0 & 0x555 != 0) | u8::from(self.0 & 0xaaa != 0) << 1)
    }
}

impl std::ops::BitAnd for MemoryEffects {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl std::ops::BitOr for MemoryEffects {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
