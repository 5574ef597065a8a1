//! Builds and runs the pipeline of a pass manager, whose passes may be scripts: written in the language of the host.

use std::rc::Rc;

use llathe_driver::{Error, Summary};
use llathe_ir::{Editor, Global, Module};
use llathe_passes::{Pass, PassBuilder, PassContext, PassInfo, PassKind, PassResult, Pipeline, Remark, Stage, Tuning};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::handles::{Constants, Handle, Subject};
use super::{Machine, Workspace, functions};
use crate::request::{Given, NoMore};
use crate::{Reply, Service, encode, from_json, to_json};

/// The scripted passes of one run.
pub trait Scripts {
    /// Runs a stage of a pass, which does its operations through `operate`. Gives what it threw, if anything.
    fn run(
        &self,
        index: usize,
        stage: &str,
        function: Option<u32>,
        operate: &mut dyn FnMut(String) -> String,
    ) -> Option<String>;
}

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub(super) struct PipelinePlan {
    /// As in `default<O2>`.
    level: String,
    /// Pipeline text, each with the pass that it follows unless it comes last. `null` is the level's own pipeline.
    parts: Vec<(Option<String>, Option<String>)>,
    scripts: Vec<ScriptInfo>,
    /// The function to run on, for a function pass manager.
    function: Option<Handle>,
    options: Given<NoMore>,
    #[serde(default)]
    machine: Option<Machine>,
    /// Whether the reply also has each remark in LLVM's format.
    #[serde(default)]
    yaml: bool,
}

#[derive(Serialize)]
struct Ran {
    #[serde(flatten)]
    summary: Summary,
    #[serde(skip_serializing_if = "Option::is_none")]
    yaml: Option<Vec<String>>,
}

#[derive(Clone, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
struct ScriptInfo {
    name: String,
    on_module: bool,
    initialize: bool,
    finalize: bool,
    requires: Vec<String>,
}

impl PipelinePlan {
    pub(super) fn run(&self, service: Service<'_>, module: &mut Module, scripts: &Rc<dyn Scripts>) -> Reply {
        let (session, function) =
            (service.session(self.options.pipeline.clone().into()), self.function.map(Handle::owner));
        if let Some(machine) = &self.machine {
            machine.apply(module, function);
        }
        let summary = session.apply(self.build(module, session.tuning()?, scripts)?, module, function);
        declare_intrinsics(module, function);
        let summary = summary?;
        let yaml = self.yaml.then(|| summary.report.remarks.iter().map(Remark::to_yaml).collect());
        Ok(to_json(&Ran { summary, yaml }))
    }

    fn build(&self, module: &Module, mut tuning: Tuning, scripts: &Rc<dyn Scripts>) -> Result<Pipeline, Error> {
        tuning.level = self.level.parse().map_err(Error::usage)?;
        let mut builder = PassBuilder::new(&module.cx.triple, tuning);
        for (index, script) in self.scripts.iter().enumerate() {
            let kind = if script.on_module { PassKind::Module } else { PassKind::Function };
            let info = PassInfo::new(script.name.clone(), kind, "A scripted pass");
            let info = script.requires.iter().cloned().fold(info, PassInfo::requires);
            let (script, scripts) = (script.clone(), scripts.clone());
            builder.registry_mut().register(info, move |_| Ok(script.pass(index, &scripts)))?;
        }
        let standard = match self.function {
            Some(_) => format!("function-simplification<{}>", self.level),
            None => format!("default<{}>", self.level),
        };
        let texts: Vec<&str> = self.parts.iter().map(|(text, _)| text.as_deref().unwrap_or(&standard)).collect();
        let mut draft = builder.pipeline(texts.join(","));
        for (text, (_, anchor)) in texts.into_iter().zip(&self.parts) {
            match anchor {
                Some(anchor) => draft.insert_after(anchor, text)?,
                None => draft.append(text)?,
            };
        }
        Ok(draft.finalize()?)
    }
}

/// Declares the intrinsics that passes have begun to call, so that the module has the functions that its text shows.
fn declare_intrinsics(module: &mut Module, only: Option<Global>) {
    let functions = functions(module, only);
    let calls = functions.iter().flat_map(|f| f.insts().filter_map(|inst| f.call(inst)));
    let mut seen = FxHashSet::default();
    let called = calls.filter_map(|call| Some((call.intrinsic()?, call.info.function_type)));
    let called: Vec<_> = called.filter(|&called| seen.insert(called)).collect();
    let cx = &mut module.cx;
    for (intrinsic, ty) in called {
        let name = cx.symbol(intrinsic.mangled_name(cx, ty));
        // If the name is taken, it is declared.
        _ = cx.add_global(cx.intrinsic_declaration(name, ty));
    }
}

impl ScriptInfo {
    /// The pass is not trusted, so the manager verifies its work, and undoes it after a failure.
    fn pass(&self, index: usize, scripts: &Rc<dyn Scripts>) -> Pass {
        let on_module = |stage| {
            let scripts = scripts.clone();
            move |module: &mut Module, context: &mut PassContext<'_>| {
                run_script(&scripts, index, stage, Subject::Module(module), context)
            }
        };
        let scripts = scripts.clone();
        let on_function = move |ed: &mut Editor<'_>, context: &mut PassContext<'_>| {
            run_script(&scripts, index, Stage::Run, Subject::Function(ed), context)
        };
        let pass =
            if self.on_module { Pass::module(on_module(Stage::Run)) } else { Pass::serial_function(on_function) };
        let pass = if self.initialize { pass.on_initialize(on_module(Stage::Initialize)) } else { pass };
        if self.finalize { pass.on_finalize(on_module(Stage::Finalize)) } else { pass }
    }
}

fn run_script(
    scripts: &Rc<dyn Scripts>,
    index: usize,
    stage: Stage,
    subject: Subject<'_, '_>,
    context: &mut PassContext<'_>,
) -> PassResult {
    let function: Option<Global> = if let Subject::Function(ed) = &subject { Some(ed.id) } else { None };
    let stage = match stage {
        Stage::Initialize => "initialize",
        Stage::Run => "run",
        Stage::Finalize => "finalize",
    };
    let (mut constants, mut is_edited) = (Constants::default(), false);
    let mut workspace = Workspace { subject, constants: &mut constants, is_edited: &mut is_edited };
    let operate = &mut |operation: String| {
        encode(from_json(&operation).and_then(|operation| workspace.operate(operation, Some(context))))
    };
    match scripts.run(index, stage, function.map(Global::as_u32), operate) {
        Some(thrown) => Err(thrown.into()),
        None => Ok(is_edited.into()),
    }
}
