//! Makes exceptions that leave a body inlined at an `invoke` go where the `invoke` sent them.

use llathe_ir::{AttrKind, Block, Const, DeclaredIntrinsic, Editor, Function, Inst, Op, Value};

/// Connects the copied `blocks` to the pad of `invoke`, and takes the `invoke`'s own edge out of its phis.
pub(super) fn redirect(ed: &mut Editor<'_>, invoke: Inst, blocks: &[Block]) {
    let (origin, handler) = (ed.block_of(invoke), ed.block_operand(invoke, ed.operands(invoke).len() - 1));
    let pad = ed.first_non_phi(handler);
    let insts: Vec<Inst> = blocks.iter().flat_map(|&block| ed.block_insts(block)).collect();
    let mut resumes = Vec::new();
    for &inst in insts.iter().rev() {
        match ed.op(inst) {
            Op::Call(_) if may_unwind(ed.view(), inst) => {
                ed.call_to_invoke(inst, handler);
                ed.copy_incoming_edge(handler, origin, ed.block_of(inst));
            }
            // The unwinder must stop here for whatever the outer pad would have caught.
            Op::LandingPad { cleanup } => {
                let clauses = ed.operands(pad).to_vec();
                ed.push_operands(inst, &clauses);
                ed.set_op(inst, Op::LandingPad { cleanup: cleanup || ed.op(pad) == Op::LandingPad { cleanup: true } });
            }
            Op::Resume => resumes.push(inst),
            _ => {}
        }
    }
    if !resumes.is_empty() {
        resume_after_pad(ed, pad, origin, &resumes);
    }
    ed.remove_incoming_edge(handler, origin);
}

fn may_unwind(f: Function<'_>, inst: Inst) -> bool {
    let call = f.call(inst).expect("it is a call");
    let is_quiet_intrinsic = call.is_intrinsic() && call.declared_intrinsic() != Some(DeclaredIntrinsic::WasmThrow);
    let is_quiet_assembly = matches!(f.cx.constant(call.callee), Some(Const::Asm(asm)) if !asm.unwind);
    !is_quiet_intrinsic && !is_quiet_assembly && !call.has_attr(AttrKind::NoUnwind)
}

/// Turns each `resume` into a branch to just after `pad`, carrying its exception and what the edge from `origin` carried.
fn resume_after_pad(ed: &mut Editor<'_>, pad: Inst, origin: Block, resumes: &[Inst]) {
    let handler = ed.block_of(pad);
    let body = ed.split_block(ed.next_inst(pad).expect("the block is finished"));
    for value in ed.phis(handler).chain([pad]).collect::<Vec<_>>() {
        let merged = ed.add_phi(body, ed.result_type(value));
        ed.replace_all_uses(value, merged);
        ed.add_incoming(merged, value.into(), handler);
        for &resume in resumes {
            let carried: Value = if value == pad {
                ed.operand(resume, 0)
            } else {
                ed.incoming_from(value, origin).expect("a phi has an entry for each edge")
            };
            ed.add_incoming(merged, carried, ed.block_of(resume));
        }
    }
    for &resume in resumes {
        ed.rewrite(resume, Op::Br, &[body.into()]);
    }
}
