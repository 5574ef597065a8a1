//! The command lines that give the results on the page, as a POSIX shell takes them.

use llathe_driver::{CodeOptions, OutputKind, PipelineOptions, TuningOptions};

/// A document's name as the stem of a file's, which no browser or system changes and no command takes for an option.
pub fn file_stem(name: &str) -> String {
    let is_kept = |letter: char| letter.is_alphanumeric() || " -_.,+=()".contains(letter);
    let stem: String = name.chars().map(|letter| if is_kept(letter) { letter } else { '_' }).collect();
    let stem = stem.trim_start_matches(['-', '.', ' ']).trim_end_matches(['.', ' ']);
    // Most systems take 255 bytes, and an extension follows.
    if stem.is_empty() { "input" } else { &stem[..stem.floor_char_boundary(200)] }.into()
}

/// `extension` is that of the output.
pub fn opt(options: &PipelineOptions, stem: &str, extension: &str) -> String {
    format!("llathe opt {}", arguments(options, stem, extension))
}

pub fn compile(options: &PipelineOptions, code: Option<&CodeOptions>, stem: &str, wasm_opt: Option<&str>) -> String {
    let kind = if code.is_some_and(|it| it.output == OutputKind::SideModule) { " --side-module" } else { "" };
    let exports: String =
        code.iter().flat_map(|it| &it.exports).map(|name| format!(" --export={}", quoted(name))).collect();
    let binaryen = wasm_opt.map(|level| format!(" --wasm-opt='-g {level}'")).unwrap_or_default();
    format!("llathe compile {}{kind}{exports}{binaryen}", arguments(options, stem, "wasm"))
}

fn arguments(options: &PipelineOptions, stem: &str, extension: &str) -> String {
    let PipelineOptions { passes, tuning, ignore_optnone, verify_each, .. } = options;
    // Without `..`, so that a new field cannot be forgotten here.
    let TuningOptions {
        inline_threshold,
        unroll_loops,
        vectorize_loops,
        interleave_loops,
        vectorize_slp,
        simplify_library_calls,
        aa_pipeline,
        public_symbols,
    } = tuning;
    let switches = [
        ("unroll-loops", unroll_loops),
        ("vectorize-loops", vectorize_loops),
        ("interleave-loops", interleave_loops),
        ("vectorize-slp", vectorize_slp),
    ];
    let flags = [
        ("--disable-simplify-libcalls", *simplify_library_calls == Some(false)),
        ("--ignore-optnone", *ignore_optnone),
        ("--verify-each", *verify_each),
    ];
    let mut words = Vec::from_iter(passes.as_ref().map(|text| format!("-passes={}", quoted(text))));
    words.extend(inline_threshold.map(|cost| format!("--inline-threshold={cost}")));
    words.extend(switches.into_iter().filter_map(|(name, value)| Some(format!("--{name}={}", (*value)?))));
    words.extend(aa_pipeline.as_ref().map(|names| format!("--aa-pipeline={}", quoted(names))));
    if !public_symbols.is_empty() {
        words.push(format!("--internalize-public-api-list={}", quoted(&public_symbols.join(","))));
    }
    words.extend(flags.into_iter().filter(|flag| flag.1).map(|flag| flag.0.to_owned()));
    words.extend([quoted(&format!("{stem}.ll")), "-o".into(), quoted(&format!("{stem}.{extension}"))]);
    words.join(" ")
}

pub fn quoted(word: &str) -> String {
    let is_plain = !word.is_empty() && word.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_.,+".contains(&it));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
