//! Runs what the workbench asks for. This lives above the view, so a change of tab loses no run and no result.

use llathe_driver::{PipelineOptions, ProgramOptions};
use yew::prelude::*;

use crate::bridge::Failure;
use crate::bridge::run::{self, Printed, Program, Ran};
use crate::bridge::text;
use crate::shared::Shared;
use crate::state::Store;
use crate::task::{Control, Task, use_task};
use crate::workbench::{Request, Side, Source};

/// What the code generator needs, and no more. Dead code may name what nothing defines.
const NO_OPTIMIZATION: &str = "globaldce,default<O0>";

#[derive(Clone, PartialEq)]
pub struct Progress {
    pub task: Task<Ran>,
    /// What it has printed so far, once it is running.
    pub printed: Option<Shared<Printed>>,
}

#[derive(Clone, PartialEq)]
pub struct Runs {
    pub request: Option<Shared<Request>>,
    pub sides: [Progress; 2],
}

impl Runs {
    pub fn is_busy(&self) -> bool {
        self.sides.iter().any(|side| side.task.is_busy)
    }
}

async fn run_side(
    request: Shared<Request>,
    side: usize,
    control: Control,
    on_output: Callback<Printed>,
) -> Result<Ran, Failure> {
    let (trace, Side { source, invoke, .. }) = (&request.trace, &request.sides[side]);
    let input = match source {
        Source::Input | Source::Called => trace.job.input.clone(),
        Source::Result => trace.ir.clone(),
        Source::Step(step) => text::share(trace.module(*step, &control).await?),
    };
    let pipeline = match source {
        Source::Called => trace.job.options.clone(),
        _ => PipelineOptions {
            passes: (!request.options.interpret).then(|| NO_OPTIMIZATION.into()),
            ..Default::default()
        },
    };
    let options = ProgramOptions { invoke: invoke.clone(), ..request.options.clone() };
    let program = Program { input: input.js(), pipeline, options, wasm_opt: request.wasm_opt.filter(|_| side == 1) };
    run::run(side, program, &control, on_output).await
}

#[hook]
fn use_side(request: Option<Shared<Request>>, side: usize) -> Progress {
    let printed = use_state(|| None::<(Shared<Request>, Shared<Printed>)>);
    let setter = printed.setter();
    let task = use_task(request.clone(), |request, control| {
        let request = request?;
        let owner = request.clone();
        let on_output = Callback::from(move |it: Printed| setter.set(Some((owner.clone(), it.into()))));
        Some(run_side(request, side, control, on_output))
    });
    Progress { task, printed: (*printed).clone().filter(|it| Some(&it.0) == request.as_ref()).map(|it| it.1) }
}

#[hook]
pub fn use_runs(store: &Store) -> Runs {
    // A change of the input or the pipeline stops the programs, and takes their results away.
    let request = store.workbench.request.clone().filter(|request| store.is_current(&request.trace.job));
    use_effect_with(store.job(), {
        let store = store.clone();
        move |_| {
            if store.workbench.request.is_some() || store.workbench.replay.is_some() {
                store.update(|state| state.workbench.reset());
            }
        }
    });
    let (first, second) = (use_side(request.clone(), 0), use_side(request.clone(), 1));
    Runs { request, sides: [first, second] }
}
