//! What JavaScript asks for, and the one call of the driver that answers each request.

use llathe_driver::catalogue::{self, ExpandedPipeline};
use llathe_driver::{
    CheckOptions, CodeOptions, Error, Options, PipelineOptions, ProgramOptions, Source, Task, Warning, inspect, trace,
};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::channel::{Channel, Phase};
use crate::{Reply, library, objects, to_json};

/// What [`call`](crate::call) is asked to do with its inputs.
#[derive(Deserialize, Tsify)]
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

#[wasm_bindgen::prelude::wasm_bindgen(typescript_custom_section)]
const GIVEN: &str = "export type Given<T> = PipelineOptions & T;\nexport type NoMore = unknown;";

/// The name of an input, and how many bytes it has.
#[derive(Deserialize, Tsify)]
pub(crate) struct InputName {
    name: String,
    length: usize,
}

/// How a compiled program is started.
#[derive(Serialize, Tsify)]
struct Start {
    entry: &'static str,
    warnings: Vec<Warning>,
}

/// `bytes` holds the inputs one after the other.
pub(crate) fn serve(request: Request, names: &[InputName], bytes: &[u8], channel: &Channel) -> Reply {
    let mut sources = sources(names, bytes)?;
    let print = |module| {
        channel.begin(Phase::Print);
        channel.output(&crate::session(Options::default()).print(&module));
    };
    let nothing = || to_json(&());
    Ok(match request {
        Request::Verify {} => channel.session(Options::default(), None)?.load(sources).map(|_| nothing())?,
        Request::Optimize { options } => {
            let optimized = channel.session(options.pipeline.into(), Some(Task::Optimize))?.optimize(sources)?;
            print(optimized.module);
            to_json(&optimized.summary)
        }
        Request::Compile { options: Given { pipeline, more: code } } => {
            let compiled =
                channel.session(Options { code, ..pipeline.into() }, Some(Task::Compile))?.compile(sources)?;
            channel.output(&compiled.wasm);
            to_json(&(compiled.summary, compiled.source_map))
        }
        Request::Check { options: Given { pipeline, more: check }, against } => {
            let session = channel.session(Options { check, ..pipeline.into() }, Some(Task::Optimize))?;
            let checked = match sources.pop_if(|_| against) {
                Some(after) => session.check_against(sources, after),
                None => session.check(sources),
            }?;
            to_json(&(checked.report, checked.summary.warnings))
        }
        Request::Interpret { options: Given { pipeline, more: program } } => {
            to_json(&channel.session(Options { program, ..pipeline.into() }, Some(Task::Run))?.run(sources)?)
        }
        Request::CompileProgram { options: Given { pipeline, more: program } } => {
            let program = channel.session(Options { program, ..pipeline.into() }, Some(Task::Run))?.build(sources)?;
            let (wasm, entry) = program.wasm().ok_or_else(|| Error::usage("the program is to be interpreted"))?;
            channel.output(wasm);
            to_json(&Start { entry, warnings: program.summary.warnings })
        }
        Request::DeferStart {} => {
            channel.output(&library::defer_start(bytes)?);
            nothing()
        }
        Request::ListPasses {} => to_json(&catalogue::passes()),
        Request::ExpandPipeline { options } => {
            to_json(&ExpandedPipeline::from(&crate::session(options.pipeline.into()).pipeline(Task::Optimize)?))
        }
        Request::Inspect {} => to_json(&inspect::contents(bytes)?),
        Request::Trace { options } => {
            let traced = trace::record(&channel.session(options.pipeline.into(), Some(Task::Optimize))?, sources)?;
            print(traced.module);
            to_json(&(traced.recording, traced.calls))
        }
        Request::TraceFunction { options, symbol, step } => {
            let session = channel.session(options.pipeline.into(), Some(Task::Optimize))?;
            to_json(&trace::follow(&session, sources, symbol, step)?)
        }
        Request::TraceModule { options, step } => {
            let session = channel.session(options.pipeline.into(), Some(Task::Optimize))?;
            print(trace::module_at(&session, sources, step)?);
            nothing()
        }
        Request::OpenModule { id } => {
            objects::open(id, channel.session(Options::default(), None)?.load(sources)?);
            nothing()
        }
    })
}

fn sources<'a>(names: &[InputName], mut bytes: &'a [u8]) -> Result<Vec<Source<'a>>, Error> {
    let mut seen = rustc_hash::FxHashSet::default();
    let source = |InputName { name, length }: &InputName| {
        // An error could not say which of the two it is about.
        if !seen.insert(name.clone()) {
            return Err(Error::usage(format!("two inputs have the name `{name}`")));
        }
        Ok(Source::text(name, bytes.split_off(..*length).expect("JavaScript has joined the inputs")))
    };
    names.iter().map(source).collect()
}
