//! Rules for numbers: wide integers, the floating-point types that WebAssembly lacks, and arithmetic intrinsics.

mod convert;
mod float;
mod integer;
mod limbs;
mod multiply;
