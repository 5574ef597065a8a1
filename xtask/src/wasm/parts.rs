//! What is split off the package and off the playground's application, and how large each file may be when gzipped.

use super::split::Part;

const fn part(name: &'static str, size_limit: usize, paths: &'static [&'static str]) -> Part {
    Part { name, paths, has_panic_places: false, size_limit: Some(size_limit) }
}

/// It reads text, runs `default<O2>` and prints.
pub const PACKAGE_CORE_LIMIT: usize = 755_000;

/// `web/package/js/engine/load.ts` lists these too. A call that meets a missing part is made again, so the paths decide
/// only what is fetched when.
pub const PACKAGE: &[Part] = &[
    part("bitcode", 90_000, &["llathe_ir::bitcode::read"]),
    part(
        "generator",
        545_000,
        &[
            "llathe_service::request::compile",
            "llathe_wasm::compile",
            "llathe_wasm::retained",
            "llathe_passes::module::reachable",
            "llathe_driver::lowering::prepare",
            "llathe_driver::options::code::CodeOptions::resolve",
        ],
    ),
    // Reading of WebAssembly.
    part("wasm", 200_000, &["llathe_service::request::wasm", "wasmparser"]),
    // Rewriting of a module that has a start function.
    part("start", 125_000, &["llathe_service::request::wasm::defer_start", "walrus"]),
    // The C library.
    part(
        "library",
        80_000,
        &["callLibrary", "llathe_libc::Library", "llathe_libc::Routine", "llathe_package::library"],
    ),
    part("interpreter", 255_000, &["llathe_service::request::interpret", "llathe_interpreter", "llathe_check"]),
    part(
        "prover",
        155_000,
        &["llathe_prover::prove", "llathe_check::replay::confirm", "llathe_check::union::Union::new"],
    ),
    part("reducer", 80_000, &["llathe_service::request::reduce"]),
    part("objects", 115_000, &["llathe_service::objects", "llathe_service::request::modules"]),
    // The words of errors.
    Part {
        has_panic_places: true,
        ..part(
            "messages",
            80_000,
            &[
                "llathe_driver::error::Error::render",
                "llathe_driver::excerpt",
                "llathe_package::start",
                "llathe_passes::manager::error",
                "llathe_ir::instruction::Op as core::fmt::Debug",
                "serde_json::error",
                "strsim",
                "llathe_passes::manager::registry::Registry::unknown",
            ],
        )
    },
    part("trace", 25_000, &["llathe_service::request::trace"]),
    // Folding of calls such as `sin` and `fma`.
    part("math", 25_000, &["libm", "llathe_ir::eval::elementary", "llathe_ir::eval::float::Float::mul_add"]),
    // What the generator and the interpreter put in the place of intrinsics.
    part("expansions", 20_000, &["llathe_ir::expand"]),
    part("linker", 30_000, &["llathe_ir::link::merge", "llathe_ir::link::platform::use_c_names"]),
    part(
        "coroutines",
        40_000,
        &[
            "llathe_passes::coro::split::split_all",
            "llathe_passes::coro::early::lower_all",
            "llathe_passes::coro::cleanup::lower_all",
        ],
    ),
    // The passes of no default pipeline.
    part(
        "passes",
        145_000,
        &[
            "llathe_ir::visit::replace_calls",
            "llathe_passes::analysis::alias::scev_aa",
            "llathe_passes::catalogue::report",
            "llathe_passes::loops::reports",
            "llathe_passes::loops::unroll::jam::jam",
            "llathe_passes::module::outline::loop_extract",
            "llathe_passes::module::outline::partial_inliner",
            "llathe_passes::module::replace_calls",
            "llathe_passes::module::strip",
            "llathe_passes::refprune",
            "llathe_passes::manager::run::ssa",
            "regex_lite",
            "llathe_passes::report",
            "llathe_passes::scalar::aggressive_instcombine",
            "llathe_passes::scalar::copy_propagation",
            "llathe_passes::scalar::early_cse",
            "llathe_passes::scalar::flag_elimination",
            "llathe_passes::scalar::instsimplify",
            "llathe_passes::scalar::lower::atomics",
            "llathe_passes::scalar::lower::switches",
            "llathe_passes::scalar::newgvn",
            "llathe_passes::scalar::normalize",
            "llathe_passes::scalar::reassociate",
            "llathe_passes::scalar::reg2mem",
            "llathe_passes::scalar::sink",
            "llathe_passes::scalar::tailcallelim",
        ],
    ),
    // The passes of `-O3`, `-Os` and `-Oz` that `-O2` does not have.
    part(
        "levels",
        60_000,
        &[
            "llathe_passes::analysis::value_ranges",
            "llathe_passes::module::constmerge",
            "llathe_passes::module::function_attrs::results::state_ranges",
            "llathe_passes::module::globalopt",
            "llathe_passes::module::ipsccp::Ipsccp",
            "llathe_passes::module::mergefunc",
            "llathe_passes::module::size_attrs",
            "llathe_passes::scalar::adce",
            "llathe_passes::scalar::correlated_propagation",
            "llathe_passes::scalar::jump_threading",
            "llathe_passes::scalar::sccp::run",
        ],
    ),
    // `npx llathe` has the whole module on its disk.
    Part { name: "command", paths: &["runCommand"], has_panic_places: false, size_limit: None },
];

pub const APPLICATION_CORE_LIMIT: usize = 230_000;

/// The application cannot make a call again, so it waits for a part before each of these functions.
pub const APPLICATION: &[Part] = &[
    part(
        "views",
        300_000,
        &[
            "llathe_playground::views::other_view",
            "llathe_playground::panels::other_panel",
            "llathe_playground::panels::document_list",
            "llathe_playground::text::names::demangled",
        ],
    ),
    part("text", 120_000, &["printWasm", "lineOffsets"]),
];
