//! Holds each pass's `keeps_cfg` to what the pass does, in both directions.

use llathe_ir::{Module, Serial};

use super::{Builtin, builtins};
use crate::{Pipeline, Registry, RunOptions, Violation};

/// Has something for each pass that can change a graph.
const SAMPLE: &str = include_str!("sample.ll");

/// Whether the pass changes a graph, as enforcing mode finds when the pass is declared not to.
fn changes_cfg((info, make): &Builtin) -> bool {
    let mut registry = Registry::empty();
    registry.register(info.clone().keeps_cfg(), *make).unwrap();
    let parameters = if info.name == "replace-calls" { "<from=opaque;to=quiet>" } else { "" };
    let pipeline = Pipeline::parse_with(&format!("{}{parameters}", info.name), &registry).unwrap();
    let mut module: Module = SAMPLE.parse().unwrap();
    let Err(error) = pipeline.run(&mut module, &RunOptions { enforce: true, ..RunOptions::default() }, &Serial) else {
        return false;
    };
    assert_eq!(error.violation(), Some(&Violation::ChangedCfg), "{error}");
    true
}

#[test]
fn a_pass_is_declared_to_keep_the_cfg_exactly_if_it_does() {
    let wrong: Vec<_> = builtins().filter(|it| changes_cfg(it) != it.0.changes_cfg).map(|it| &it.0.name).collect();
    assert!(wrong.is_empty(), "correct the declarations of {wrong:?}, or give them work in sample.ll");
}
