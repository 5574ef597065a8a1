//! Bitcode with random damage gets an error, or is a module that prints as text that can be read.

use std::panic::catch_unwind;

use llathe::text::ReadOptions;
use llathe::{Serial, bitcode, verify};
use llathe_ir::Random;

use super::for_seeds;
use crate::bitcode::{PROGRAMS, fixture};

fn damage(bytes: &mut Vec<u8>, random: &mut Random) {
    let (at, other) = (random.index(bytes.len()), random.index(bytes.len()));
    let len = (1 + random.index(16)).min(bytes.len() - at.max(other));
    match random.below(16) {
        0 => bytes.truncate(at + 1),
        1 => _ = bytes.drain(at + 1..at + len),
        2 => bytes.copy_within(other..other + len, at),
        3 => bytes[at..at + len].fill(random.pick(&[0, 0xff])),
        4 | 5 => bytes[at] = random.bits() as u8,
        _ => bytes[at] ^= 1 << random.below(8),
    }
}

#[test]
fn damaged_bitcode_is_refused_or_valid() {
    let (programs, everything) = (PROGRAMS.map(fixture), fixture("everything-22.bc"));
    for_seeds(3000, |seed| {
        let random = &mut Random::new(seed);
        let mut bytes = if random.one_in(2) { everything.clone() } else { random.pick(&programs) };
        (0..random.pick(&[1, 1, 1, 2, 4])).for_each(|_| damage(&mut bytes, random));
        let options = ReadOptions { discard_names: random.one_in(3), discard_debug_info: random.one_in(3) };
        let works = catch_unwind(|| {
            let symbols = llathe_ir::bitcode::symbols(&bytes);
            match bitcode::parse(&bytes, &options, &Serial) {
                Ok(module) if verify::module(&module, &Serial).is_ok() => {
                    assert!(symbols.is_ok());
                    let text = module.to_string();
                    text.parse::<llathe::Module>().map(drop).unwrap_or_else(|error| panic!("{error:?}\n{text}"));
                }
                Ok(_) => {}
                Err(error) => assert!(error.pos.offset().is_some(), "{error}"),
            }
        });
        assert!(works.is_ok(), "seed {seed}");
    });
}
