//! Structs and arrays as values.

use llathe_ir::{Editor, Inst, Intrinsic, Op, Type, Value};

use super::lowering::Lowering;

/// Above this many bytes, an aggregate that only moves through a value is copied or cleared as memory.
const LARGE_AGGREGATE: u64 = 64;
/// How far back from its store the load of such an aggregate is looked for.
const MOST_ADDRESSES: usize = 8;

/// Turns the stores of large aggregates that are zero, or fresh from a load, into bulk operations. Their members then
/// need no locals. Says whether anything changed.
pub(super) fn copy_as_memory(ed: &mut Editor<'_>, illegal: &[Inst]) -> bool {
    illegal.iter().filter_map(|&inst| store_as_memory(ed, inst)).count() > 0
}

fn store_as_memory(ed: &mut Editor<'_>, store: Inst) -> Option<()> {
    let cx = ed.cx;
    let (Op::Store(access), &[value, to]) = (ed.op(store), ed.operands(store)) else { return None };
    let ty = Some(ed.type_of(value)).filter(|ty| ty.is_aggregate() && access.is_plain())?;
    let size = cx.store_size(ty).filter(|&size| size > LARGE_AGGREGATE && size <= u32::MAX.into())?;
    let (id, source, aligns) = match ed.def(value) {
        None if cx.is_zero(value) || cx.is_undef_or_poison(value) => {
            (Intrinsic::MemSet, cx.int(Type::I8, 0), &[access.align][..])
        }
        Some((Op::Load(load), &[from])) if load.is_plain() && is_fresh(ed, value, store) => {
            (Intrinsic::MemMove, from, &[access.align, load.align][..])
        }
        _ => return None,
    };
    ed.before(store).bulk_memory(id, to, source, cx.int(Type::I32, size as i64), aligns);
    ed.erase(store);
    if let Some(load) = value.as_inst().filter(|&load| ed.is_unused(load)) {
        ed.erase(load);
    }
    Some(())
}

/// Whether only addresses are computed between a load and a store.
fn is_fresh(ed: &Editor<'_>, load: Value, store: Inst) -> bool {
    let before = std::iter::successors(ed.prev_inst(store), |&inst| ed.prev_inst(inst));
    before.take(MOST_ADDRESSES).find(|&inst| !matches!(ed.op(inst), Op::Gep(_))) == load.as_inst()
}

impl Lowering<'_, '_> {
    fn member_index(&self, index: Value) -> usize {
        self.cx.as_u64(index).expect("the index is a constant") as usize
    }

    pub fn extract_member(&self, aggregate: Value, path: &[Value]) -> Value {
        path.iter().fold(aggregate, |outer, &index| self.part(outer, self.member_index(index)))
    }

    pub fn insert_member(&self, aggregate: Value, value: Value, path: &[Value]) -> Value {
        let Some((&index, rest)) = path.split_first() else { return value };
        let (mut members, index) = (self.parts(aggregate), self.member_index(index));
        members[index] = self.insert_member(members[index], value, rest);
        self.join(self.type_of(aggregate), members)
    }

    /// Lowers an `insertvalue` by taking over the members of one that nothing else uses, so that a chain takes
    /// linear time. Says whether it could.
    pub fn update_in_place(&self, inst: Inst, operands: &[Value]) -> bool {
        let &[aggregate, value, index, ref rest @ ..] = operands else { return false };
        if !matches!(self.f().def(aggregate), Some((Op::InsertValue, _))) || !self.f().has_one_use(aggregate) {
            return false;
        }
        let Some(mut split) = self.splits.borrow_mut().remove(&aggregate) else { return false };
        let member = &mut split.parts[self.member_index(index)];
        *member = self.insert_member(*member, value, rest);
        self.splits.borrow_mut().insert(inst.into(), split);
        true
    }
}
