//! Spellings that the reader and the printer share.

use crate::{Captures, Flags, ModRef};

/// Which bytes a name may hold without quotes.
static NAME_BYTES: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | b'-');
        byte += 1;
    }
    table
};

#[inline(always)]
pub(super) fn is_name_byte(byte: u8) -> bool {
    NAME_BYTES[byte as usize]
}

/// The flags in the order in which they print. One that includes others comes before them.
pub(super) const FLAGS: [(&str, Flags); 16] = [
    ("inbounds", Flags::INBOUNDS.union(Flags::NUSW)),
    ("nusw", Flags::NUSW),
    ("nuw", Flags::NUW),
    ("nsw", Flags::NSW),
    ("exact", Flags::EXACT),
    ("disjoint", Flags::DISJOINT),
    ("nneg", Flags::NNEG),
    ("samesign", Flags::SAMESIGN),
    ("fast", Flags::FAST),
    ("reassoc", Flags::REASSOC),
    ("nnan", Flags::NNAN),
    ("ninf", Flags::NINF),
    ("nsz", Flags::NSZ),
    ("arcp", Flags::ARCP),
    ("contract", Flags::CONTRACT),
    ("afn", Flags::AFN),
];

/// The components of `captures`. One that includes another comes before it.
pub(super) const CAPTURES: [(&str, Captures); 4] = [
    ("address", Captures::ADDRESS),
    ("address_is_null", Captures::ADDRESS_IS_NULL),
    ("provenance", Captures::PROVENANCE),
    ("read_provenance", Captures::READ_PROVENANCE),
];

/// The kinds of access in `memory`, indexed by their bits.
pub(super) const ACCESSES: [(&str, ModRef); 4] =
    [("none", ModRef::empty()), ("read", ModRef::READ), ("write", ModRef::WRITE), ("readwrite", ModRef::all())];

/// The calling conventions that have a keyword.
#[rustfmt::skip]
pub(super) const CONVENTIONS: [(&str, u16); 57] = [
    ("ccc", 0), ("fastcc", 8), ("coldcc", 9), ("ghccc", 10), ("anyregcc", 13), ("preserve_mostcc", 14),
    ("preserve_allcc", 15), ("swiftcc", 16), ("cxx_fast_tlscc", 17), ("tailcc", 18), ("cfguard_checkcc", 19),
    ("swifttailcc", 20), ("preserve_nonecc", 21), ("x86_stdcallcc", 64), ("x86_fastcallcc", 65), ("arm_apcscc", 66),
    ("arm_aapcscc", 67), ("arm_aapcs_vfpcc", 68), ("msp430_intrcc", 69), ("x86_thiscallcc", 70), ("ptx_kernel", 71),
    ("ptx_device", 72), ("spir_func", 75), ("spir_kernel", 76), ("intel_ocl_bicc", 77), ("x86_64_sysvcc", 78),
    ("win64cc", 79), ("x86_vectorcallcc", 80), ("hhvmcc", 81), ("hhvm_ccc", 82), ("x86_intrcc", 83),
    ("avr_intrcc", 84), ("avr_signalcc", 85), ("amdgpu_vs", 87), ("amdgpu_gs", 88), ("amdgpu_ps", 89),
    ("amdgpu_cs", 90), ("amdgpu_kernel", 91), ("x86_regcallcc", 92), ("amdgpu_hs", 93), ("amdgpu_ls", 95),
    ("amdgpu_es", 96), ("aarch64_vector_pcs", 97), ("aarch64_sve_vector_pcs", 98), ("amdgpu_gfx", 100),
    ("aarch64_sme_preservemost_from_x0", 102), ("aarch64_sme_preservemost_from_x2", 103), ("amdgpu_cs_chain", 104),
    ("amdgpu_cs_chain_preserve", 105), ("m68k_rtdcc", 106), ("graalcc", 107), ("riscv_vector_cc", 110),
    ("aarch64_sme_preservemost_from_x1", 111), ("amdgpu_gfx_whole_wave", 124), ("cheriot_compartmentcallcc", 125),
    ("cheriot_compartmentcalleecc", 126), ("cheriot_librarycallcc", 127),
];

/// The entry of a table that `word` spells.
pub(super) fn lookup<T: Copy>(table: &[(&str, T)], word: &[u8]) -> Option<T> {
    table.iter().find(|entry| entry.0.as_bytes() == word).map(|entry| entry.1)
}

impl std::fmt::Display for crate::CallingConvention {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match CONVENTIONS.iter().find(|entry| entry.1 == self.0) {
            Some(entry) => f.write_str(entry.0),
            None => write!(f, "cc{}", self.0),
        }
    }
}
