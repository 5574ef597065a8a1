//! The sections through which a program lists its constructors and destructors.

use crate::{Const, Context, Global, GlobalData, GlobalKind, Linkage, Module, Type, Value, VariableInfo};

const CONSTRUCTORS: &str = "llvm.global_ctors";
const DESTRUCTORS: &str = "llvm.global_dtors";
const DEFAULT_PRIORITY: u32 = 65535;

/// What the functions in a section are.
struct Role {
    list: &'static str,
    priority: u32,
    /// Whether they run in the opposite order to the entries of the list.
    is_reversed: bool,
}

fn role(section: &str) -> Option<Role> {
    let plain = |list, priority| Some(Role { list, priority, is_reversed: false });
    if let Some(group) = section.strip_prefix(".CRT$X") {
        // Windows sorts by name: C's initializers, then C++'s, of which the ordinary ones are in `XCU`.
        return match *group.as_bytes() {
            [b'I', letter, ..] => plain(CONSTRUCTORS, letter.into()),
            [b'C', letter, ..] => plain(CONSTRUCTORS, DEFAULT_PRIORITY - u32::from(b'U'.saturating_sub(letter))),
            [b'P' | b'T', ..] => Some(Role { list: DESTRUCTORS, priority: DEFAULT_PRIORITY, is_reversed: true }),
            _ => None,
        };
    }
    match section.split(',').nth(1).map(str::trim) {
        Some("__mod_init_func") => return plain(CONSTRUCTORS, DEFAULT_PRIORITY),
        Some("__mod_term_func") => return plain(DESTRUCTORS, DEFAULT_PRIORITY),
        _ => {}
    }
    let mut parts = section.strip_prefix('.')?.splitn(2, '.');
    // Linkers take any suffix, and a number for a priority.
    let (name, number) = (parts.next()?, parts.next().and_then(|it| it.parse::<u16>().ok()).map(u32::from));
    let old = |list| Some(Role { list, priority: DEFAULT_PRIORITY - number.unwrap_or(0), is_reversed: true });
    match name {
        "preinit_array" => plain(CONSTRUCTORS, 0),
        "init_array" => plain(CONSTRUCTORS, number.unwrap_or(DEFAULT_PRIORITY)),
        "fini_array" => plain(DESTRUCTORS, number.unwrap_or(DEFAULT_PRIORITY)),
        "ctors" => old(CONSTRUCTORS),
        "dtors" => old(DESTRUCTORS),
        _ => None,
    }
}

/// The scalars of a constant that are not zero, in order.
fn leaves(cx: &Context, whole: Value) -> Vec<Value> {
    let (mut found, mut work) = (Vec::new(), vec![whole]);
    while let Some(value) = work.pop() {
        match cx.constant(value) {
            Some(Const::Aggregate(members)) => work.extend(members.iter().rev()),
            _ if cx.is_zero(value) || cx.is_undef_or_poison(value) => {}
            _ => found.push(value),
        }
    }
    found
}

impl Module {
    /// Moves the functions that `.init_array` and its like hold to `@llvm.global_ctors` and `@llvm.global_dtors`.
    /// The variables stay, as ordinary ones.
    ///
    /// # Errors
    ///
    /// Gives a variable in such a section that holds anything but addresses.
    pub fn gather_startup_functions(&mut self) -> Result<(), Global> {
        let cx = &self.cx;
        let in_section = |(id, data): (Global, &GlobalData)| {
            let initializer = data.as_variable()?.initializer.filter(|_| data.linkage != Linkage::AvailableExternally);
            Some((id, role(&cx.text(data.section?))?, leaves(cx, initializer?)))
        };
        let found: Vec<_> = cx.globals().filter_map(in_section).collect();
        if let Some((id, ..)) = found.iter().find(|it| it.2.iter().any(|&leaf| leaf.as_global().is_none())) {
            return Err(*id);
        }
        for list in [CONSTRUCTORS, DESTRUCTORS] {
            let entries = |is_reversed| {
                let members = found.iter().filter(move |it| (it.1.list, it.1.is_reversed) == (list, is_reversed));
                members.flat_map(|(_, role, functions)| functions.iter().map(|&function| (role.priority, function)))
            };
            self.prepend_to_list(list, entries(false).chain(entries(true).rev()).collect());
        }
        found.iter().for_each(|&(id, ..)| self.cx.global_mut(id).section = None);
        Ok(())
    }

    /// In front, because compilers for ELF write these lists after all variables.
    fn prepend_to_list(&mut self, name: &str, added: Vec<(u32, Value)>) {
        if added.is_empty() {
            return;
        }
        let (cx, old) = (&self.cx, self.cx.find_global(name));
        let known = old.and_then(|id| cx.global(id).as_variable()?.initializer);
        let field = |entry, index, ty| cx.element(entry, index).unwrap_or_else(|| cx.zero(ty));
        let known = known.into_iter().flat_map(|list| cx.const_operands(list));
        let known = known.map(|&it| [field(it, 0, Type::I32), field(it, 1, Type::PTR), field(it, 2, Type::PTR)]);
        let added = added.into_iter().map(|(priority, it)| [cx.int(Type::I32, priority.into()), it, Value::NULL]);
        let ty = cx.struct_type(&[Type::I32, Type::PTR, Type::PTR], false);
        let entries: Vec<Value> = added.chain(known).map(|fields| cx.aggregate(ty, &fields)).collect();
        let ty = cx.array_type(ty, entries.len() as u64);
        let info = VariableInfo { initializer: Some(cx.aggregate(ty, &entries)), ..VariableInfo::default() };
        let mut data = GlobalData::new(cx.symbol(name), ty, GlobalKind::Variable(info));
        data.linkage = Linkage::Appending;
        old.into_iter().for_each(|id| self.remove_global(id));
        self.cx.add_global(data).expect("the name is free");
    }
}
