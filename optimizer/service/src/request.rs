//! What a host asks for, and the one call of the driver that answers each request.

use llathe_driver::catalogue::{self, ExpandedPipeline};
use llathe_driver::{
    CheckOptions, CodeOptions, Error, Options, PipelineOptions, ProgramOptions, ReduceOptions, Source, Task, Warning,
    inspect, trace,
};
use llathe_ir::{DataLayout, bitcode};
use serde::{Deserialize, Serialize};

use crate::channel::{Channel, Phase};
use crate::objects::{Machine, TypeRow, measure, table};
use crate::{Reply, Service, encode, from_json, to_json};

/// The export that stands in for a start function, which could not reach memory through the C library.
const INITIALIZE: &str = "llathe.initialize";

/// What [`Service::call`] is asked to do with its inputs.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub(crate) enum Request {
    Verify {},
    Optimize {
        options: Given<NoMore>,
    },
    Compile {
        options: Given<CodeOptions>,
    },
    /// With `against`, the last input is compared with those before it.
    Check {
        options: Given<CheckOptions>,
        against: bool,
    },
    Reduce {
        options: Given<CheckOptions>,
        reduce: ReduceOptions,
    },
    Interpret {
        options: Given<ProgramOptions>,
    },
    CompileProgram {
        options: Given<ProgramOptions>,
    },
    DeferStart {},
    ListPasses {},
    ExpandPipeline {
        options: Given<NoMore>,
    },
    Inspect {},
    Trace {
        options: Given<NoMore>,
    },
    TraceFunction {
        options: Given<NoMore>,
        symbol: u32,
        step: i32,
    },
    TraceModule {
        options: Given<NoMore>,
        step: i32,
    },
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
    CompileModule {
        id: u32,
        machine: Machine,
        options: Given<CodeOptions>,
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

/// The options of one function, in one object. Any other name is refused.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Given<T> {
    #[serde(flatten)]
    pub pipeline: PipelineOptions,
    #[serde(flatten)]
    more: T,
}

#[derive(Deserialize)]
pub(crate) struct NoMore {}

#[cfg(feature = "typescript")]
#[wasm_bindgen::prelude::wasm_bindgen(typescript_custom_section)]
const GIVEN: &str = "export type Given<T> = PipelineOptions & T;\nexport type NoMore = unknown;";

/// The name of an input, and how many bytes it has.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
struct InputName {
    name: String,
    length: usize,
}

/// How a compiled program is started.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
struct Start {
    entry: &'static str,
    warnings: Vec<Warning>,
}

impl Service<'_> {
    /// Serves a request. `inputs` lists the name and length of each input, and `bytes` holds them one after the other.
    pub fn call(self, request: &str, inputs: &str, bytes: &[u8], channel: &dyn Channel) -> String {
        let serve = || serve(self, from_json(request)?, &from_json::<Vec<InputName>>(inputs)?, bytes, channel);
        encode(serve())
    }
}

fn serve(service: Service<'_>, request: Request, names: &[InputName], bytes: &[u8], channel: &dyn Channel) -> Reply {
    let session = |options, task| channel.session(service, options, task);
    let mut sources = sources(names, bytes)?;
    let print = |module| {
        channel.begin(Phase::Print);
        channel.output(service.session(Options::default()).print(&module));
    };
    let nothing = || to_json(&());
    Ok(match request {
        Request::Verify {} => session(Options::default(), None)?.load(sources).map(|_| nothing())?,
        Request::Optimize { options } => {
            let optimized = session(options.pipeline.into(), Some(Task::Optimize))?.optimize(sources)?;
            print(optimized.module);
            to_json(&optimized.summary)
        }
        Request::Compile { options: Given { pipeline, more: code } } => {
            let compiled = session(Options { code, ..pipeline.into() }, Some(Task::Compile))?.compile(sources)?;
            channel.output(compiled.wasm);
            to_json(&(compiled.summary, compiled.source_map))
        }
        Request::Check { options: Given { pipeline, more: check }, against } => {
            let session = session(Options { check, ..pipeline.into() }, Some(Task::Optimize))?;
            let checked = match sources.pop_if(|_| against) {
                Some(after) => session.check_against(sources, after),
                None => session.check(sources),
            }?;
            to_json(&(checked.report, checked.summary.warnings))
        }
        Request::Reduce { options: Given { pipeline, more: check }, reduce } => {
            crate::reduce::serve(service, Options { check, reduce, ..pipeline.into() }, sources, channel)?
        }
        Request::Interpret { options: Given { pipeline, more: program } } => {
            let session = session(Options { program, ..pipeline.into() }, Some(Task::Run))?;
            to_json(&channel.run(&session, session.build(sources)?)?)
        }
        Request::CompileProgram { options: Given { pipeline, more: program } } => {
            let program = session(Options { program, ..pipeline.into() }, Some(Task::Run))?.build(sources)?;
            let (wasm, entry) = program.wasm().ok_or_else(|| Error::usage("the program is to be interpreted"))?;
            channel.output(wasm.to_vec());
            to_json(&Start { entry, warnings: program.summary.warnings })
        }
        Request::DeferStart {} => {
            channel.output(defer_start(bytes)?);
            nothing()
        }
        Request::ListPasses {} => to_json(&catalogue::passes()),
        Request::ExpandPipeline { options } => {
            to_json(&ExpandedPipeline::from(&service.session(options.pipeline.into()).pipeline(Task::Optimize)?))
        }
        Request::Inspect {} => to_json(&inspect::contents(bytes)?),
        Request::Trace { options } => {
            let traced = trace::record(&session(options.pipeline.into(), Some(Task::Optimize))?, sources)?;
            print(traced.module);
            to_json(&(traced.recording, traced.calls))
        }
        Request::TraceFunction { options, symbol, step } => {
            let session = session(options.pipeline.into(), Some(Task::Optimize))?;
            to_json(&trace::follow(&session, sources, symbol, step)?)
        }
        Request::TraceModule { options, step } => {
            let session = session(options.pipeline.into(), Some(Task::Optimize))?;
            print(trace::module_at(&session, sources, step)?);
            nothing()
        }
        Request::OpenModule { id } => {
            table::open(id, session(Options::default(), None)?.load(sources)?, true);
            nothing()
        }
        Request::ParseModule { id, bitcode } => {
            let source = sources.pop().ok_or_else(|| Error::usage("there is no input"))?;
            if bitcode != bitcode::is_bitcode(bytes) {
                return Err(Error::input(if bitcode {
                    "this is not LLVM bitcode"
                } else {
                    "this is bitcode, not text"
                }));
            }
            table::open(id, session(Options::default(), None)?.parse(source)?, false);
            nothing()
        }
        Request::CloneModule { id, original } => table::clone(id, original)?,
        Request::LinkModules { id, other } => table::link(service, id, other)?,
        Request::WriteBitcode { id } => {
            channel.output(table::write_bitcode(service, id)?);
            nothing()
        }
        Request::CompileModule { id, machine, options: Given { pipeline, more: code } } => {
            let module = table::copy_for(service, id, &machine)?;
            let compiled = service.session(Options { code, ..pipeline.into() }).compile_module(module)?;
            channel.output(compiled.wasm);
            to_json(&compiled.summary)
        }
        Request::DataLayout { triple } => to_json(&DataLayout::text_for_triple(&triple)),
        Request::Measure { layout, types } => to_json(&measure(&layout, &types)?),
    })
}

fn sources<'a>(names: &[InputName], mut bytes: &'a [u8]) -> Result<Vec<Source<'a>>, Error> {
    let mut seen = rustc_hash::FxHashSet::default();
    let source = |InputName { name, length }: &InputName| {
        // An error could not say which of the two it is about.
        if !seen.insert(name.clone()) {
            return Err(Error::usage(format!("two inputs have the name `{name}`")));
        }
        Ok(Source::text(name, bytes.split_off(..*length).expect("the host has joined the inputs")))
    };
    names.iter().map(source).collect()
}

/// The module with its start function exported instead.
fn defer_start(wasm: &[u8]) -> Result<Vec<u8>, Error> {
    let mut module = walrus::Module::from_buffer(wasm).map_err(Error::input)?;
    if let Some(start) = module.start.take() {
        module.exports.add(INITIALIZE, start);
    }
    Ok(module.emit_wasm())
}
