//! The `target datalayout` string: byte order, pointer sizes and alignments.

use std::fmt;

/// An alignment in bytes, which is a power of two.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Align(u8);

impl Align {
    /// No alignment.
    pub const ONE: Self = Self(0);

    /// The alignment of `bytes`, if that is a power of two up to 2³².
    pub const fn new(bytes: u64) -> Option<Self> {
        if bytes.is_power_of_two() && bytes <= 1 << 32 { Some(Self(bytes.trailing_zeros() as u8)) } else { None }
    }

    /// The least alignment of at least `bytes`, up to 2³².
    pub fn covering(bytes: u64) -> Self {
        Self(bytes.min(1 << 32).next_power_of_two().trailing_zeros() as u8)
    }

    /// The alignment in bytes.
    pub const fn bytes(self) -> u64 {
        1 << self.0
    }

    /// The base-two logarithm.
    pub const fn log2(self) -> u32 {
        self.0 as u32
    }

    /// What is known of an address `offset` bytes from one with this alignment.
    pub fn at_offset(self, offset: u64) -> Self {
        Self(self.0.min(offset.trailing_zeros() as u8))
    }

    /// Rounds `size` up to a multiple, unless that overflows.
    pub fn round_up(self, size: u64) -> Option<u64> {
        Some(size.checked_add(self.bytes() - 1)? & !(self.bytes() - 1))
    }
}

impl fmt::Debug for Align {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "align {}", self.bytes())
    }
}

/// A part of a data layout string that could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a valid part of a data layout")]
pub struct DataLayoutError(String);

#[derive(Clone, Copy, Debug)]
pub(super) struct Alignments {
    pub abi: Align,
    pub preferred: Align,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct PointerSpec {
    space: u32,
    bits: u32,
    index_bits: u32,
    pub align: Alignments,
}

/// Alignments by size in bits, sorted.
type AlignTable = Vec<(u32, Alignments)>;

/// How a target lays out data.
#[derive(Clone, Debug)]
pub struct DataLayout {
    text: Option<String>,
    /// Whether the most significant byte comes first.
    pub big_endian: bool,
    /// The address space of functions.
    pub program_space: u32,
    /// The address space of allocas.
    pub alloca_space: u32,
    /// The default address space of global variables.
    pub globals_space: u32,
    /// The alignment that the stack keeps, if stated.
    pub stack_align: Option<Align>,
    /// The integer widths that the target has registers for.
    pub native_widths: Vec<u32>,
    non_integral: Vec<u32>,
    pointers: Vec<PointerSpec>,
    pub(super) ints: AlignTable,
    pub(super) floats: AlignTable,
    pub(super) vectors: AlignTable,
    pub(super) aggregate: Alignments,
}

impl DataLayout {
    /// Reads the string of a `target datalayout` line.
    pub fn parse(text: &str) -> Result<Self, DataLayoutError> {
        let entry = |bits: u32, abi: u64, preferred: u64| {
            (bits, Alignments { abi: Align::covering(abi), preferred: Align::covering(preferred) })
        };
        let mut layout = Self {
            text: Some(text.to_owned()),
            big_endian: false,
            program_space: 0,
            alloca_space: 0,
            globals_space: 0,
            stack_align: None,
            native_widths: Vec::new(),
            non_integral: Vec::new(),
            pointers: vec![PointerSpec { space: 0, bits: 64, index_bits: 64, align: entry(64, 8, 8).1 }],
            ints: vec![entry(8, 1, 1), entry(16, 2, 2), entry(32, 4, 4), entry(64, 4, 8)],
            floats: vec![entry(16, 2, 2), entry(32, 4, 4), entry(64, 8, 8), entry(128, 16, 16)],
            vectors: vec![entry(64, 8, 8), entry(128, 16, 16)],
            aggregate: entry(0, 1, 8).1,
        };
        for part in text.split('-').filter(|_| !text.is_empty()) {
            layout.apply(part).ok_or_else(|| DataLayoutError(part.to_owned()))?;
        }
        Ok(layout)
    }

    /// The layout of a module that states none. No triple means wasm32.
    pub fn for_triple(triple: &str) -> Self {
        Self { text: None, ..Self::parse(Self::text_for_triple(triple)).expect("the built-in layouts are valid") }
    }

    /// The string of that layout. It is empty for an architecture that is not known.
    pub fn text_for_triple(triple: &str) -> &'static str {
        let arch = triple.split('-').next().unwrap_or_default();
        let is_any = |prefixes: &[&str]| prefixes.iter().any(|prefix| arch.starts_with(prefix));
        match arch {
            "" | "wasm32" if triple.contains("emscripten") => {
                "e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-f128:64-n32:64-S128-ni:1:10:20"
            }
            "" | "wasm32" => "e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20",
            "wasm64" => "e-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20",
            "x86_64" | "amd64" => "e-i64:64-i128:128-f80:128-n8:16:32:64-S128",
            "i386" | "i486" | "i586" | "i686" => "e-p:32:32-i128:128-f64:32:64-f80:32-n8:16:32-S128",
            "aarch64" | "arm64" | "arm64e" | "riscv64" | "loongarch64" | "powerpc64le" | "ppc64le" => {
                "e-i64:64-i128:128-n32:64-S128"
            }
            "aarch64_be" | "powerpc64" | "ppc64" | "mips64" | "sparcv9" | "s390x" => "E-i64:64-n32:64",
            "powerpc" | "ppc" | "mips" | "sparc" | "armeb" => "E-p:32:32-i64:64-n32",
            _ if is_any(&["arm", "thumb"]) => "e-p:32:32-i64:64-v128:64:128-a:0:32-n32-S64",
            _ if is_any(&["riscv32", "mipsel"]) => "e-p:32:32-i64:64-n32",
            _ => "",
        }
    }

    /// The string that the module stated; `None` if the layout follows from its triple.
    pub fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    /// The size of a pointer in bits.
    #[inline]
    pub fn pointer_bits(&self, space: u32) -> u32 {
        self.pointer(space).bits
    }

    /// The width in which offsets from a pointer are computed.
    #[inline]
    pub fn index_bits(&self, space: u32) -> u32 {
        self.pointer(space).index_bits
    }

    /// Whether pointers of the address space have no stable integer form.
    pub fn is_non_integral(&self, space: u32) -> bool {
        self.non_integral.contains(&space)
    }

    #[inline]
    pub(super) fn pointer(&self, space: u32) -> &PointerSpec {
        let (default, others) = self.pointers.split_first().expect("address space 0 comes first");
        if space == 0 { default } else { others.iter().find(|spec| spec.space == space).unwrap_or(default) }
    }

    fn apply(&mut self, part: &str) -> Option<()> {
        let (head, rest) = part.split_at(part.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(part.len()));
        if head == "m" {
            return matches!(rest, ":e" | ":l" | ":m" | ":o" | ":x" | ":w" | ":a").then_some(());
        }
        let number = |field: &str| if field.is_empty() { Some(0) } else { field.parse().ok().filter(|&n| n < 1 << 24) };
        let numbers: Vec<u32> = rest.split(':').map(number).collect::<Option<_>>()?;
        match (head, &numbers[..]) {
            ("e" | "E", [0]) => self.big_endian = head == "E",
            ("S", &[bits]) => self.stack_align = if bits == 0 { None } else { Some(align_of_bits(bits)?) },
            ("P", &[space]) => self.program_space = space,
            ("A", &[space]) => self.alloca_space = space,
            ("G", &[space]) => self.globals_space = space,
            ("Fi" | "Fn", &[bits]) => drop(align_of_bits(bits)?),
            ("s", _) => {}
            ("n", widths) if !widths.contains(&0) => self.native_widths = widths.to_vec(),
            ("ni", [0, spaces @ ..]) if !spaces.contains(&0) => self.non_integral.extend(spaces),
            ("a", &[0, abi, ref preferred @ ..]) => {
                let preferred: Vec<u32> = preferred.iter().map(|&bits| bits.max(8)).collect();
                self.aggregate = alignments(abi.max(8), &preferred)?;
            }
            ("i" | "f" | "v", &[bits @ 1..=u32::MAX, abi, ref preferred @ ..]) => {
                let table = match head {
                    "i" => &mut self.ints,
                    "f" => &mut self.floats,
                    _ => &mut self.vectors,
                };
                table.retain(|entry| entry.0 != bits);
                table.insert(table.partition_point(|entry| entry.0 < bits), (bits, alignments(abi, preferred)?));
            }
            ("p" | "pu" | "pe" | "pue" | "peu", &[space, bits @ 1..=0x80_0000, abi, ref more @ ..])
                if more.len() <= 2 =>
            {
                let index_bits = more.get(1).copied().unwrap_or(bits);
                (1..=bits).contains(&index_bits).then_some(())?;
                let spec = PointerSpec { space, bits, index_bits, align: alignments(abi, &more[..more.len().min(1)])? };
                match self.pointers.iter_mut().find(|other| other.space == space) {
                    Some(other) => *other = spec,
                    None => self.pointers.push(spec),
                }
                self.non_integral.extend((head != "p").then_some(space));
            }
            _ => return None,
        }
        Some(())
    }
}

fn align_of_bits(bits: u32) -> Option<Align> {
    Align::new(u64::from(bits / 8)).filter(|_| bits.is_multiple_of(8))
}

fn alignments(abi: u32, preferred: &[u32]) -> Option<Alignments> {
    let abi = align_of_bits(abi)?;
    match *preferred {
        [] => Some(Alignments { abi, preferred: abi }),
        [bits] => {
            align_of_bits(bits).filter(|&preferred| preferred >= abi).map(|preferred| Alignments { abi, preferred })
        }
        _ => None,
    }
}
