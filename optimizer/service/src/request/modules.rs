//! Requests on open modules.

use llathe_driver::{Error, Options};
use llathe_ir::{DataLayout, bitcode};
use serde::Deserialize;

use super::Call;
use crate::objects::{TypeRow, measure, table};
use crate::{Reply, from_json, to_json};

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
enum ModuleRequest {
    OpenModule {
        id: u32,
    },
    /// Opens one input, which has to be in this format, without verifying it.
    ParseModule {
        id: u32,
        bitcode: bool,
    },
    CloneModule {
        id: u32,
        original: u32,
    },
    LinkModules {
        id: u32,
        other: u32,
    },
    WriteBitcode {
        id: u32,
    },
    /// The data layout that goes with a triple, or the empty string.
    DataLayout {
        triple: String,
    },
    Measure {
        layout: String,
        types: Vec<TypeRow>,
    },
}

#[inline(never)]
pub(super) fn serve(call: &Call<'_>) -> Reply {
    let mut sources = call.sources()?;
    Ok(match from_json(call.request)? {
        ModuleRequest::OpenModule { id } => {
            table::open(id, call.session(Options::default(), None)?.load(sources)?, true);
            to_json(&())
        }
        ModuleRequest::ParseModule { id, bitcode } => {
            let source = sources.pop().ok_or_else(|| Error::usage("there is no input"))?;
            if bitcode != bitcode::is_bitcode(call.bytes) {
                return Err(Error::input(if bitcode {
                    "this is not LLVM bitcode"
                } else {
                    "this is bitcode, not text"
                }));
            }
            table::open(id, call.session(Options::default(), None)?.parse(source)?, false);
            to_json(&())
        }
        ModuleRequest::CloneModule { id, original } => table::clone(id, original)?,
        ModuleRequest::LinkModules { id, other } => table::link(call.service, id, other)?,
        ModuleRequest::WriteBitcode { id } => {
            call.channel.output(table::write_bitcode(call.service, id)?);
            to_json(&())
        }
        ModuleRequest::DataLayout { triple } => to_json(&DataLayout::text_for_triple(&triple)),
        ModuleRequest::Measure { layout, types } => to_json(&measure(&layout, &types)?),
    })
}
