//! What the numbers in a file mean. The reader looks them up here, and the writer finds them here.

pub mod attributes;
pub mod codes;
pub mod globals;
pub mod layouts;
pub mod operators;
pub mod words;

/// The names of the flags in `bits`, and the bits that have none. A name for several bits comes before theirs.
pub fn flag_names(names: &[(&'static str, u64)], mut bits: u64) -> (Vec<&'static str>, u64) {
    let mut found = Vec::new();
    for &(name, flag) in names {
        if bits & flag == flag {
            bits &= !flag;
            found.push(name);
        }
    }
    (found, bits)
}

/// The bits of a flag that is given by one of its `names`, or as a number.
pub fn flag_bits(names: &[(&str, u64)], word: &str) -> Option<u64> {
    names.iter().find(|flag| flag.0 == word).map(|flag| flag.1).or_else(|| word.parse().ok())
}

/// The number of something in a table that has all of its kind.
pub fn number_of<T: PartialEq>(table: &[T], meaning: T) -> u64 {
    table.iter().position(|entry| *entry == meaning).expect("the table is complete") as u64
}
