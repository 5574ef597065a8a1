//! Takes one function through the stages.

use llathe_ir::{AttrKind, Editor, Global, Symbol, text};

use super::{Declarations, Target};
use crate::code::print::Printer;
use crate::code::{self, Body, SymbolId};
use crate::flow::{self, MOST_LOCALS, Structured, Traits};
use crate::graph::{self, Nesting};
use crate::select::{Selection, select, split_conditions};
use crate::sharing::Code;
use crate::stage::Recorder;
use crate::target_op::TargetOp;
use crate::{Error, Features, Signature, Stage, debug, exceptions, legalize, locals, prepare, ssa};

/// A lowered function. Its fixups name the library functions by their position after the module's own symbols.
pub(super) struct LoweredBody {
    pub body: Body,
    pub externals: Vec<(Symbol, Signature)>,
    pub assumes_one_thread: bool,
}

pub(super) fn lower(mut ed: Editor, module: &Declarations, recorder: &mut Recorder) -> Result<LoweredBody, Error> {
    let Target::Function(signature) = module.target(ed.id) else { unreachable!("its symbol has been declared") };
    if !ed.has_attr(AttrKind::OptNone) {
        llathe_passes::promote_copied_bytes(&mut ed);
        prepare::fold_latches(&mut ed);
    }
    if module.features.contains(Features::EXCEPTION_HANDLING) {
        exceptions::lower(&mut ed, &module.setjmps, module.features)?;
    }
    recorder.after(Stage::Exceptions, || ir_listing(&ed));

    if module.features.contains(Features::TAIL_CALL) {
        prepare::mark_tail_calls(&mut ed);
    }
    let canary = module.stack_guard.and_then(|guard| prepare::protect_stack(&mut ed, guard));
    recorder.after(Stage::Prepare, || ir_listing(&ed));

    let mut legalized = legalize::function(&mut ed, module.features)?;
    legalized.canary = canary;
    recorder.after(Stage::Legalize, || ir_listing(&ed));

    split_conditions(&mut ed);
    let Selection { function, signatures, externals, trace, parks } = select(ed.view(), &legalized, module)?;
    let symbol = |id: SymbolId| {
        let external = id.checked_sub(module.first_external()).map(|index| externals[index as usize].0);
        ed.cx.text(external.unwrap_or_else(|| ed.cx.global(Global::from_u32(id)).name())).escape_debug().to_string()
    };
    let printer = Printer { symbol: &symbol, vectors: &function.vectors, signatures: &signatures, locations: &[] };
    recorder.after(Stage::Select, || function.listing(&printer, None));

    let predecessors = graph::predecessors(function.blocks.iter().map(|block| block.exit.targets()));
    let placement = ssa::sink(&function, Nesting::new(&predecessors).as_ref());
    recorder.after(Stage::Sink, || function.listing(&printer, Some(&placement)));

    let stacked = ssa::stackify(&function, &placement);
    recorder.after(Stage::Stackify, || stacked.listing(&function, &printer));

    let (flow, contents) = locals::assign(&function, ed.param_count(), stacked, &predecessors, trace.as_ref());
    recorder.after(Stage::Locals, || flow.listing(&printer));

    let (results, merges_tails) = (signature.results.len() as u32, !ed.has_attr(AttrKind::OptNone));
    let Structured { locals, mut ops, origins, numbers } =
        flow.finish(Traits { results, parks, merges_tails, expects_jumps: module.expects_jumps });
    if locals.len() + ed.param_count() > MOST_LOCALS {
        return Err(Error::new(format!(
            "its exceptions need more than {MOST_LOCALS} locals, which engines do not accept"
        )));
    }
    let info = trace.map(|trace| {
        let code = debug::Code {
            ops: &ops,
            origins: &origins,
            numbers: &numbers,
            contents: &contents,
            predecessors: &predecessors,
        };
        let (marked, info) = debug::describe(ed.view(), &trace, &code, module.detail);
        ops = marked;
        Box::new(info)
    });
    recorder.after(Stage::Flow, || {
        let located =
            info.iter().flat_map(|info| &info.locations).map(|location| ed.cx.md_location((*location)?).copied());
        let printer = Printer { locations: &located.collect::<Vec<_>>(), ..printer };
        flow::structured_listing(&signature.params, &locals, &ops, &printer)
    });
    let encoded = code::encode(&locals, &ops, &function.vectors);
    let body = Body { signatures, debug: info, code: Code::keep(ed.view(), locals, ops, &function.vectors), ..encoded };
    Ok(LoweredBody { body, externals, assumes_one_thread: legalized.assumes_one_thread })
}

fn ir_listing(ed: &Editor) -> String {
    text::body_to_string(ed.view(), |op| TargetOp::of(op).map(|op| op.to_string()).unwrap_or_default())
}
