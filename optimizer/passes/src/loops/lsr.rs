//! `loop-reduce`: loop strength reduction (LSR). Addresses and products that are computed from an induction variable
//! become induction variables themselves.
//!
//! Accesses that lie a constant apart share one pointer. WebAssembly adds an access's offset without wrapping, so the
//! distance is marked `nuw`, and can be folded, only from an access that is lower and certain to have happened.

use llathe_ir::{BinOp, Editor, Flags, Function, Inst, IntPredicate, Op, Type, Value};
use smallvec::SmallVec;

use super::memory::{PlainAccess, plain_access};
use crate::analysis::address::strip_constant_offsets;
use crate::analysis::scev::{AddRec, ScalarEvolution};
use crate::{PassContext, RemarkKind};

/// Each new value takes a register and an addition in every iteration.
const MAX_POINTERS: usize = 4;
const MAX_BLOCKS: usize = 12;
/// The greatest distance between the accesses of one pointer.
const MAX_SPREAD: u64 = 1 << 16;

/// Accesses with their distances from an address.
struct Group {
    address: AddRec,
    members: SmallVec<[(PlainAccess, i64); 4]>,
}

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    super::each_loop(ed, context, &mut |ed, context, target| {
        if !target.is_innermost() || target.blocks().len() > MAX_BLOCKS {
            return;
        }
        let (f, scev) = (ed.view(), &mut ScalarEvolution::new(target));
        let (groups, products) = (groups(f, scev), products(f, scev));
        if !(1..=MAX_POINTERS).contains(&(groups.len() + products.len())) {
            return;
        }
        let count = scev.backedge_taken_count(f).filter(|_| target.exit_test(f, target.latch).is_some());
        context.remark(RemarkKind::Passed, "Reduced", f, f.terminator(target.latch), || {
            "replaced multiplications in the loop by additions".to_owned()
        });
        context.count("pointers", groups.len());
        context.count("products", products.len());
        let (mut replaced, mut leader) = (Vec::new(), None);
        for (inst, moving) in &products {
            let value = add_induction(ed, scev, moving).0;
            ed.replace_uses_where((*inst).into(), value, |ed, site| target.contains(ed.use_block(site)));
            replaced.push(*inst);
        }
        for group in &groups {
            let (address, next) = redirect_accesses(ed, scev, group, &mut replaced);
            // An address that is used in every iteration, in small steps, cannot wrap back to its start.
            let is_regular = group.members.iter().any(|it| target.runs_every_iteration(ed.block_of(it.0.inst)));
            leader = leader
                .or((is_regular && address.step.as_constant().is_some_and(|step| step.unsigned_abs() < MAX_SPREAD))
                    .then_some((address, next)));
        }
        // The old values go last, as expressions may name their operands.
        let end = count.zip(leader).filter(|(count, _)| scev.cost(count) <= 3).map(|(count, (address, next))| {
            let trip_count = scev.atoms.resize(&count, address.start.width, false).offset(1);
            (scev.expand_at(ed, &address, &trip_count), next)
        });
        replaced.into_iter().for_each(|inst| ed.erase_if_dead(inst));
        if let Some((end, next)) = end {
            context.count("exit-tests", replace_test(ed, scev, next, end).is_some().into());
            end.as_inst().into_iter().for_each(|inst| ed.erase_if_dead(inst));
        }
    });
}

fn groups(f: Function<'_>, scev: &mut ScalarEvolution<'_>) -> Vec<Group> {
    let (target, mut groups) = (scev.target, Vec::<Group>::new());
    for access in target.insts(f).filter_map(|inst| plain_access(f, inst)) {
        let is_computed = matches!(f.def(strip_constant_offsets(f, access.pointer).0), Some((Op::Gep(_), _)));
        let Some(address) = is_computed.then(|| scev.of(f, access.pointer)).flatten().filter(|it| !it.step.is_zero())
        else {
            continue;
        };
        let near = |group: &Group| group.address.distance_to(&address).filter(|gap| gap.unsigned_abs() < MAX_SPREAD);
        let is_full = groups.len() > 2 * MAX_POINTERS;
        match groups.iter_mut().find_map(|group| Some((near(group)?, group))) {
            Some((gap, group)) => group.members.push((access, gap)),
            None if is_full => break,
            None => groups.push(Group { address, members: smallvec::smallvec![(access, 0)] }),
        }
    }
    // One addition to the induction variable is no dearer than one to a pointer, and neither is what seldom runs.
    groups.retain(|group| {
        let is_regular = group.members.iter().any(|it| target.runs_every_iteration(f.block_of(it.0.inst)));
        is_regular && (group.members.len() > 1 || !matches!(group.address.step.as_constant(), Some(1 | -1)))
    });
    groups
}

/// The products of an induction variable and an invariant that are more than an address's index.
fn products(f: Function<'_>, scev: &mut ScalarEvolution<'_>) -> Vec<(Inst, AddRec)> {
    let target = scev.target;
    let is_wanted = |&inst: &Inst| {
        let is_index =
            |user| matches!(f.op(user), Op::Gep(_)) || f.users(user).all(|next| matches!(f.op(next), Op::Gep(_)));
        f.op(inst) == Op::Binary(BinOp::Mul)
            && target.runs_every_iteration(f.block_of(inst))
            && !f.users(inst).all(is_index)
    };
    target
        .insts(f)
        .filter(is_wanted)
        .filter_map(|inst| Some((inst, scev.of(f, inst.into()).filter(|it| !it.step.is_zero())?)))
        .collect()
}

/// A new phi that follows a recurrence, and its next value.
fn add_induction(ed: &mut Editor<'_>, scev: &mut ScalarEvolution<'_>, moving: &AddRec) -> (Value, Value) {
    let (target, first, step) = (scev.target, scev.expand_start(ed, moving), scev.expand(ed, &moving.step));
    let phi = ed.add_phi(target.header, ed.type_of(first));
    let mut build = ed.before(ed.terminator(target.latch));
    let next = if moving.base.is_some() {
        build.gep(Flags::empty(), Type::I8, phi.into(), &[step])
    } else {
        build.add(phi.into(), step)
    };
    ed.push_operands(phi, &[first, target.preheader.into(), next, target.latch.into()]);
    (phi.into(), next)
}

fn redirect_accesses(
    ed: &mut Editor<'_>,
    scev: &mut ScalarEvolution<'_>,
    group: &Group,
    replaced: &mut Vec<Inst>,
) -> (AddRec, Value) {
    let &(lowest, least) = group.members.iter().min_by_key(|member| member.1).expect("a group has a member");
    let address = AddRec { start: group.address.start.offset(least), ..group.address.clone() };
    let (pointer, next) = add_induction(ed, scev, &address);
    let target = scev.target;
    let continues = target.always_continues(ed.view());
    for &(access, gap) in &group.members {
        let (home, block) = (ed.block_of(lowest.inst), ed.block_of(access.inst));
        let is_certain = target.tree.dominates(home, block)
            && (home != block || continues || ed.comes_before(lowest.inst, access.inst));
        let offset = ed.cx.int(Type::int(address.start.width), gap - least);
        let flags = if is_certain { Flags::NUW } else { Flags::empty() };
        let moved =
            if gap == least { pointer } else { ed.before(access.inst).gep(flags, Type::I8, pointer, &[offset]) };
        replaced.extend(access.pointer.as_inst());
        ed.set_operand(access.inst, access.pointer_index(), moved);
    }
    (address, next)
}

/// Tests a pointer in place of an induction variable that nothing else needs.
fn replace_test(ed: &mut Editor<'_>, scev: &ScalarEvolution<'_>, next: Value, end: Value) -> Option<()> {
    let (f, target) = (ed.view(), scev.target);
    let test = target.exit_test(f, target.latch)?;
    let compare = test.condition.as_inst().filter(|&inst| f.has_one_use(inst))?;
    let is_idle = |&phi: &Inst| {
        target.first_and_next(f, phi).1.as_inst().is_some_and(|step| {
            let is_own = |user| [compare, step, phi].contains(&user);
            f.users(phi).chain(f.users(step)).all(is_own)
                && f.operand_insts(compare).any(is_own)
                && f.effects(step).can_drop()
        })
    };
    let iv = f.phis(target.header).find(is_idle)?;
    let step = target.first_and_next(f, iv).1.as_inst()?;
    let condition =
        ed.before(test.branch).icmp(if test.leaves_on { IntPredicate::Eq } else { IntPredicate::Ne }, next, end);
    ed.replace(compare, condition);
    ed.replace(iv, ed.cx.poison(ed.result_type(iv)));
    ed.erase_if_dead(step);
    Some(())
}
