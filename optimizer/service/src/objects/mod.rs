//! The object API: modules that stay open between calls, and the operations on them.
//!
//! A host holds only [`Handle`]s. The editor asserts its preconditions, and a panic would end every open module,
//! so each operation checks its handles and arguments first.

mod edit;
mod handles;
mod llvm;
mod pipeline;
mod query;
pub(crate) mod table;
mod target;
mod types;

use std::rc::Rc;

use llathe_driver::Error;
use llathe_ir::{Executor, Function, Global, Module, Serial, text, verify};
use llathe_passes::{PassContext, RemarkKind, control_flow_graph};
use serde::Deserialize;

use crate::{Reply, Service, encode, from_json, to_json};
use edit::{BodyEdit, ModuleEdit};
use handles::{Constants, Handle, Subject};
use llvm::LlvmQuestion;
use pipeline::PipelinePlan;
pub use pipeline::Scripts;
use query::Question;
pub use table::close_module;
use table::with_module;
pub(crate) use target::Machine;
pub(crate) use types::{TypeRow, measure};

/// One thing to do with a module.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
enum Operation {
    Print,
    Verify,
    VerifyIfEdited,
    Triple,
    DataLayout,
    SourceFile,
    Globals,
    Variables,
    Structs,
    Find(String),
    FindStruct(String),
    Constant(String),
    Ask(Question, Handle),
    AskAsLlvm(LlvmQuestion, Handle),
    /// A function, a title, and whether the instructions are shown.
    Graph(Handle, String, bool),
    EditModule(ModuleEdit),
    EditBody(Handle, BodyEdit),
    Count(String, usize),
    Remark(#[cfg_attr(feature = "typescript", tsify(type = r#"Remark["kind"]"#))] RemarkKind, Handle, String),
    CompletePipeline,
}

impl Service<'_> {
    /// Does an [`Operation`] on an open module.
    pub fn operate(self, id: u32, operation: &str) -> String {
        encode(with_module(id, &mut |open| match from_json(operation)? {
            operation @ (Operation::Verify | Operation::VerifyIfEdited) => {
                open.is_edited |= matches!(operation, Operation::Verify);
                open.verified(self).map(|_| to_json(&()))
            }
            operation => {
                let (subject, constants) = (Subject::Module(&mut open.module), &mut open.constants);
                Workspace { subject, constants, is_edited: &mut open.is_edited }.operate(operation, None)
            }
        }))
    }

    /// Runs the pipeline of a [`PipelinePlan`] on an open module.
    pub fn run_pipeline(self, id: u32, plan: &str, scripts: &Rc<dyn Scripts>) -> String {
        encode(with_module(id, &mut |open| {
            open.verified(self)?;
            open.constants = Constants::default();
            from_json::<PipelinePlan>(plan)?.run(self, &mut open.module, scripts)
        }))
    }
}

/// The definitions that a pipeline runs on: one, or else all.
fn functions(module: &Module, only: Option<Global>) -> Vec<Function<'_>> {
    only.map_or_else(|| module.definitions().collect(), |id| module.function(id).into_iter().collect())
}

fn check(module: &Module, executor: &dyn Executor) -> Result<(), Error> {
    verify::module(module, executor).map_err(|error| {
        // The text that it was read from is gone, so the instruction stands in for its line.
        let f = error.function.as_ref().and_then(|name| module.function(module.cx.find_global(name)?));
        let quote = f.and_then(|f| match f.insts().filter(|&inst| f.pos(inst) == error.pos).collect::<Vec<_>>()[..] {
            [inst] => Some(format!("\n  {}", text::inst_to_string(f, inst))),
            _ => None,
        });
        let mut failure = Error::input(format_args!("{error}{}", quote.unwrap_or_default()));
        failure.function = error.function;
        failure
    })
}

/// What operations work on.
struct Workspace<'s, 'e> {
    subject: Subject<'s, 'e>,
    constants: &'s mut Constants,
    is_edited: &'s mut bool,
}

impl Workspace<'_, '_> {
    /// `context` is that of the pass that asks, if one does.
    fn operate(&mut self, operation: Operation, context: Option<&mut PassContext<'_>>) -> Reply {
        let context = || context.ok_or_else(|| Error::usage("only a running pass can do this"));
        let cx = self.subject.context();
        let done = match operation {
            Operation::Print => return Ok(to_json(&self.subject.module()?.to_string())),
            Operation::Triple => return Ok(to_json(&cx.triple)),
            Operation::DataLayout => return Ok(to_json(&cx.data_layout().text().unwrap_or_default())),
            Operation::Globals => {
                return Ok(to_json(&cx.globals().map(|(id, _)| Handle::of_global(cx, id)).collect::<Vec<_>>()));
            }
            Operation::Variables => {
                let variables = cx.globals().filter(|(_, data)| data.as_variable().is_some());
                return Ok(to_json(&variables.map(|(id, _)| Handle::of_global(cx, id)).collect::<Vec<_>>()));
            }
            Operation::SourceFile => {
                let module = self.subject.module()?;
                return Ok(to_json(&module.source_filename.map(|name| module.cx.text(name))));
            }
            Operation::Structs => {
                let module = self.subject.module()?;
                return Ok(to_json(&types::describe(&module.cx, &text::used_structs(module))));
            }
            Operation::FindStruct(name) => {
                return Ok(to_json(&types::describe(cx, &cx.structs_named(cx.symbol(name)))));
            }
            Operation::AskAsLlvm(question, handle) => return self.answer_as_llvm(question, handle),
            Operation::Find(name) => return Ok(to_json(&cx.find_global(name).map(|id| Handle::of_global(cx, id)))),
            Operation::Constant(source) => {
                let value = text::parse_constant(cx, &source).map_err(|error| edit::misread(&source, &error))?;
                return Ok(to_json(&self.constants.handle(cx, value)));
            }
            Operation::Ask(question, handle) => return self.answer(question, handle),
            Operation::EditModule(edit) => return self.edit_module(edit),
            Operation::EditBody(handle, edit) => return self.edit_body(handle, edit),
            Operation::Graph(function, title, shows_code) => {
                let f = self.subject.function(handles::global(self.value(function)?)?)?;
                verify::function(f).map_err(Error::input)?;
                return Ok(to_json(&control_flow_graph(f, title, shows_code)));
            }
            Operation::Verify | Operation::VerifyIfEdited => check(self.subject.module()?, &Serial),
            Operation::Count(counter, amount) => context().map(|context| context.count(&counter, amount)),
            Operation::CompletePipeline => context().map(PassContext::complete_pipeline),
            Operation::Remark(kind, place, message) => {
                let inst = handles::instruction(self.value(place)?)?;
                let f = self.subject.function(place.owner())?;
                context().map(|context| context.remark(kind, "Remark", f, inst, || message))
            }
        };
        done.map(|()| to_json(&()))
    }
}
