//! The wasm32 code generator of llathe.

mod error;
mod features;
mod legalize;
mod runtime;
mod types;

pub use error::Error;
pub use features::Features;
pub use types::{Signature, ValType};
