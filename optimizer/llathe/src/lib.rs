//! Optimizes LLVM IR and compiles it to WebAssembly, with no LLVM inside.
