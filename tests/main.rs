//! End-to-end tests. They drive the real binary, and run what it writes in Node.

mod arguments;
mod binaryen;
mod bitcode;
mod builds;
mod compile;
mod coroutines;
mod errors;
mod exceptions;
mod execution;
mod files;
mod framework;
mod fuzz;
mod library;
mod reduce;
mod retargeting;
mod support;
mod terminal;
mod threads;
