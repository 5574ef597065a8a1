//! `docs/passes.md` lists what the registry holds. Set `LLATHE_BLESS` to write it anew.

use std::path::Path;

use llathe_passes::{PassKind, Registry};

const INTRODUCTION: &str = "\
# Passes

Every built-in pass, by the name that `-passes=` takes. Parameters follow the name, as in `inline<threshold=100>`, and
`no-` before a flag turns it off. [What the passes do](pass-notes.md) has their methods and limits.

This page is generated from the registry by `LLATHE_BLESS=1 cargo test -p llathe-passes reference`.
";

const SECTIONS: [(PassKind, &str); 5] = [
    (PassKind::Function, "On each function"),
    (PassKind::Loop, "On each loop"),
    (PassKind::CallGraph, "On each function, callees first"),
    (PassKind::Module, "On the module"),
    (PassKind::Analysis, "Analyses and reports"),
];

#[test]
fn the_reference_is_current() {
    let (registry, mut page) = (Registry::default(), INTRODUCTION.to_owned());
    for (kind, title) in SECTIONS {
        let passes = registry.passes().filter(|it| kind == if it.analysis_only { PassKind::Analysis } else { it.kind });
        let mut rows: Vec<String> = passes.map(|it| format!("| `{}` | {} |\n", it.name, it.description)).collect();
        rows.sort();
        if !rows.is_empty() {
            page += &format!("\n## {title}\n\n| Pass | What it does |\n|---|---|\n{}", rows.concat());
        }
    }
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/passes.md");
    if std::env::var_os("LLATHE_BLESS").is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    let saved = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(saved == page, "run `LLATHE_BLESS=1 cargo test -p llathe-passes reference`");
}
