//! Numba's IR for a 64-bit target, run as wasm32.

use crate::support::{Folder, program};

#[test]
fn what_numba_made_gives_what_numba_got() {
    for name in ["numba_dot.ll", "numba_stencil.ll", "numba_entropy.ll", "../../web/playground/examples/sieve.ll"] {
        let source = program(name);
        let expected = source.lines().find_map(|line| line.strip_prefix("; Numba's result: ")).unwrap();
        for level in ["-O0", "-O2"] {
            let ended = Folder::with(&[("in.ll", &source)]).llathe(&format!("run {level} in.ll"));
            assert_eq!((ended.code, &*ended.out), (Some(0), expected), "{name} {level}: {}", ended.errors);
            assert!(ended.errors.contains("retargeted from x86_64"), "{}", ended.errors);
        }
    }
}
