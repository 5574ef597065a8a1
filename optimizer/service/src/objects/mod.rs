//! The object API: modules that stay open between calls, and the operations on them.
//!
//! JavaScript holds only [`Handle`]s. The editor asserts its preconditions, and a panic would end every open module,
//! so each operation checks its handles and arguments first.

mod edit;
mod handles;
mod pipeline;
mod query;

use std::cell::RefCell;

use llathe_driver::{Error, ErrorKind};
use llathe_ir::{Module, Serial, text, verify};
use llathe_passes::{PassContext, RemarkKind};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use tsify::Tsify;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{Reply, encode, from_json, to_json};
use edit::{BodyEdit, ModuleEdit};
use handles::{Constants, Handle, Subject};
use pipeline::{PipelinePlan, Scripts};
use query::Question;

/// One thing to do with a module.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
enum Operation {
    Print,
    Verify,
    Triple,
    DataLayout,
    Globals,
    Find(String),
    Constant(String),
    Ask(Question, Handle),
    EditModule(ModuleEdit),
    EditBody(Handle, BodyEdit),
    Count(String, usize),
    Remark(#[tsify(type = r#"Remark["kind"]"#)] RemarkKind, Handle, String),
    CompletePipeline,
}

struct OpenModule {
    module: Module,
    constants: Constants,
    /// Whether it has been edited since it was last verified.
    is_edited: bool,
}

thread_local! {
    static MODULES: RefCell<FxHashMap<u32, OpenModule>> = RefCell::default();
}

pub(crate) fn open(id: u32, module: Module) {
    let open = OpenModule { module, constants: Constants::default(), is_edited: false };
    MODULES.with_borrow_mut(|modules| modules.insert(id, open));
}

/// Frees a module.
#[wasm_bindgen(js_name = closeModule)]
pub fn close_module(id: u32) {
    MODULES.with_borrow_mut(|modules| modules.remove(&id));
}

/// The module is out of the table meanwhile, as a pass in JavaScript may use other modules.
fn with_module(id: u32, work: &mut dyn FnMut(&mut OpenModule) -> Reply) -> String {
    let Some(mut open) = MODULES.with_borrow_mut(|modules| modules.remove(&id)) else {
        return encode(Err(Error::new(ErrorKind::Stale, "the module is closed, or a pipeline is running on it")));
    };
    let reply = work(&mut open);
    MODULES.with_borrow_mut(|modules| modules.insert(id, open));
    encode(reply)
}

/// Does an [`Operation`].
#[wasm_bindgen]
pub fn operate(id: u32, operation: &str) -> String {
    with_module(id, &mut |open| {
        let subject = Subject::Module(&mut open.module);
        Workspace { subject, constants: &mut open.constants, is_edited: &mut open.is_edited }.operate(operation, None)
    })
}

/// Runs the pipeline of a [`PipelinePlan`].
#[wasm_bindgen(js_name = runPipeline)]
pub fn run_pipeline(id: u32, plan: &str, scripts: &Scripts) -> String {
    with_module(id, &mut |open| {
        // Passes rely on valid IR.
        if open.is_edited {
            check(&open.module)?;
        }
        (open.is_edited, open.constants) = (false, Constants::default());
        Ok(to_json(&from_json::<PipelinePlan>(plan)?.run(&mut open.module, scripts)?))
    })
}

fn check(module: &Module) -> Result<(), Error> {
    verify::module(module, &Serial).map_err(|error| {
        let mut failure = Error::new(ErrorKind::Input, &error);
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
    fn operate(&mut self, operation: &str, context: Option<&mut PassContext<'_>>) -> Reply {
        let context = || context.ok_or_else(|| Error::usage("only a running pass can do this"));
        let cx = self.subject.context();
        let done = match from_json(operation)? {
            Operation::Print => return Ok(to_json(&self.subject.module()?.to_string())),
            Operation::Triple => return Ok(to_json(&cx.triple)),
            Operation::DataLayout => return Ok(to_json(&cx.data_layout().text().unwrap_or_default())),
            Operation::Globals => {
                return Ok(to_json(&cx.globals().map(|(id, _)| Handle::of_global(cx, id)).collect::<Vec<_>>()));
            }
            Operation::Find(name) => return Ok(to_json(&cx.find_global(name).map(|id| Handle::of_global(cx, id)))),
            Operation::Constant(source) => {
                let value = text::parse_constant(cx, &source).map_err(|error| edit::misread(&source, &error))?;
                return Ok(to_json(&self.constants.handle(cx, value)));
            }
            Operation::Ask(question, handle) => return self.answer(question, handle),
            Operation::EditModule(edit) => return self.edit_module(edit),
            Operation::EditBody(handle, edit) => return self.edit_body(handle, edit),
            Operation::Verify => check(self.subject.module()?),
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
