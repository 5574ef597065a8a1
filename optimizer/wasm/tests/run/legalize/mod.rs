//! Types and operations that WebAssembly lacks.

mod abi;
mod operations;
mod oracle;
mod selection;
mod special;

/// The attributes that turn SIMD on.
const SIMD: &str = r#""target-features"="+simd128""#;
