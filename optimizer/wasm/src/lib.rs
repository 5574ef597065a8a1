//! The wasm32 code generator of llathe.
