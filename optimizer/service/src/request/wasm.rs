//! Requests on finished WebAssembly.

use llathe_driver::{Error, inspect};
use serde::Deserialize;

use super::Call;
use crate::{Reply, from_json, to_json};

/// The export that stands in for a start function, which could not reach memory through the C library.
const INITIALIZE: &str = "llathe.initialize";

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
enum WasmRequest {
    DeferStart {},
    Inspect {},
}

#[inline(never)]
pub(super) fn serve(call: &Call<'_>) -> Reply {
    Ok(match from_json(call.request)? {
        WasmRequest::DeferStart {} => {
            call.channel.output(defer_start(call.bytes)?);
            to_json(&())
        }
        WasmRequest::Inspect {} => to_json(&inspect::contents(call.bytes)?),
    })
}

/// The module with its start function exported instead.
#[inline(never)]
fn defer_start(wasm: &[u8]) -> Result<Vec<u8>, Error> {
    let mut module = walrus::Module::from_buffer(wasm).map_err(Error::input)?;
    if let Some(start) = module.start.take() {
        module.exports.add(INITIALIZE, start);
    }
    Ok(module.emit_wasm())
}
