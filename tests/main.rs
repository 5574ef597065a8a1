//! End-to-end tests. They drive the real binary, and run what it writes in Node.

mod arguments;
mod compile;
mod errors;
mod files;
mod framework;
mod linking;
mod support;
