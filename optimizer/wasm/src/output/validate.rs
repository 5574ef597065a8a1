//! Holds a module to the limits of engines, and to the features that it declares.

use wasmparser::{BinaryReader, Parser, Payload, Validator, WasmFeatures};

use crate::{Error, Output};

/// Only debug builds, and so all tests, look into the code, and at an object.
pub(crate) fn validate(wasm: &[u8], output: Output) -> Result<(), Error> {
    let check = || match output {
        _ if cfg!(debug_assertions) => {
            Validator::new_with_features(declared_features(wasm, output)?).validate_all(wasm).map(drop)
        }
        Output::Object => Ok(()),
        _ => {
            let mut validator = Validator::new_with_features(WasmFeatures::all());
            Parser::new(0).parse_all(wasm).try_for_each(|payload| validator.payload(&payload?).map(drop))
        }
    };
    check().map_err(|error| Error::new(format!("the module is beyond what engines accept: {error}")))
}

fn declared_features(wasm: &[u8], output: Output) -> wasmparser::Result<WasmFeatures> {
    let mut features = WasmFeatures::MVP;
    // An object only imports the stack pointer until it is linked.
    features.set(WasmFeatures::MUTABLE_GLOBAL, output == Output::Object);
    for payload in Parser::new(0).parse_all(wasm) {
        if let Payload::CustomSection(section) = payload?
            && section.name() == "target_features"
        {
            let mut reader = BinaryReader::new(section.data(), section.data_offset());
            for _ in 0..reader.read_var_u32()? {
                if let (b'+', name) = (reader.read_u8()?, reader.read_string()?) {
                    features |= feature(name);
                }
            }
        }
    }
    Ok(features)
}

pub(crate) fn feature(name: &str) -> WasmFeatures {
    match name {
        "atomics" => WasmFeatures::THREADS,
        "exception-handling" => WasmFeatures::EXCEPTIONS | WasmFeatures::LEGACY_EXCEPTIONS,
        "multivalue" => WasmFeatures::MULTI_VALUE,
        "mutable-globals" => WasmFeatures::MUTABLE_GLOBAL,
        "nontrapping-fptoint" => WasmFeatures::SATURATING_FLOAT_TO_INT,
        "sign-ext" => WasmFeatures::SIGN_EXTENSION,
        "simd128" => WasmFeatures::SIMD,
        #[allow(clippy::unwrap_or_default, reason = "the default is not empty")]
        _ => WasmFeatures::from_name(&name.to_uppercase().replace('-', "_")).unwrap_or(WasmFeatures::empty()),
    }
}
