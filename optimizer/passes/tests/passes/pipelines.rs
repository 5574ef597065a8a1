use llathe_ir::Serial;
use llathe_passes::{Pipeline, RunOptions};

use crate::support::parse;

#[test]
fn compacting_bodies_frees_ids_and_changes_no_output() {
    let samples = [
        include_str!("../../../../web/playground/examples/calculator.ll"),
        include_str!("../../../../web/playground/examples/iterators.ll"),
        include_str!("../../../../tests/programs/numba_entropy.ll"),
    ];
    let run = |text: &str, compact: bool| {
        let (mut module, mut options) = (parse(text), RunOptions::default());
        (options.compact, options.verify_each) = (compact, true);
        Pipeline::parse("default<O3>").unwrap().run(&mut module, &options, &Serial).unwrap();
        assert!(module.definitions().all(|f| f.use_lists_are_consistent()));
        (module.to_string(), module.definitions().map(|f| f.inst_id_bound()).sum::<usize>())
    };
    let mut freed = 0;
    for text in samples {
        let (plain, compacted) = (run(text, false), run(text, true));
        assert_eq!(plain.0, compacted.0);
        freed += plain.1 - compacted.1;
    }
    assert!(freed > 0);
}
