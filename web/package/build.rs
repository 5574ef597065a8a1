//! xtask splits the module along its relocations, which tell an address from any other number.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-link-arg-cdylib=--emit-relocs");
    }
    // The playground shares this script, and the path is relative to either crate.
    println!("cargo::rerun-if-changed=../package/build.rs");
}
