//! The sections through which a program lists its constructors and destructors.

use crate::{Const, Context, Global, GlobalData, GlobalKind, Linkage, Module, Type, Value, VariableInfo};

const DEFAULT_PRIORITY: u32 = 65535;

/// What the functions are that a section lists for the runtime to call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StartupSection {
    /// They run before `main`.
    Constructors,
    /// They run at exit.
    Destructors,
    /// Windows runs them at other times, such as when a thread starts.
    Callbacks,
}

/// When the functions of a section run, beside those of others.
#[derive(Clone, Copy)]
enum Order {
    First,
    /// A number after the name is the priority.
    Numbered,
    /// That number counts down from the default, and the functions run from last to first.
    Reversed,
    /// Windows sorts by the letter that follows: C's initializers, then C++'s.
    LetterOfC,
    LetterOfCpp,
}

/// The sections of ELF, COFF and Mach-O. A `*` stands for any ending, and the first row that matches counts.
const SECTIONS: &[(&str, StartupSection, Order)] = {
    use {Order::*, StartupSection::*};
    &[
        (".init_array", Constructors, Numbered),
        (".preinit_array", Constructors, First),
        (".ctors", Constructors, Reversed),
        (".CRT$XI*", Constructors, LetterOfC),
        (".CRT$XC*", Constructors, LetterOfCpp),
        ("__DATA,__mod_init_func", Constructors, Numbered),
        (".fini_array", Destructors, Numbered),
        (".dtors", Destructors, Reversed),
        (".CRT$XP*", Destructors, Reversed),
        (".CRT$XT*", Destructors, Reversed),
        ("__DATA,__mod_term_func", Destructors, Numbered),
        (".CRT$X*", Callbacks, Numbered),
    ]
};

impl StartupSection {
    /// What the section of this name lists, if anything.
    pub fn from_name(section: &str) -> Option<Self> {
        role(section).map(|role| role.kind)
    }

    /// The names of these sections. A `*` stands for any ending, and those of ELF may have a suffix after a dot.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        SECTIONS.iter().filter(move |row| row.1 == self).map(|row| row.0)
    }
}

struct Role {
    kind: StartupSection,
    priority: u32,
    /// Whether the functions run in the opposite order to the entries of `@llvm.global_ctors` or `@llvm.global_dtors`.
    is_reversed: bool,
}

fn role(section: &str) -> Option<Role> {
    let ending = |pattern: &str| match (pattern.strip_suffix('*'), pattern.split_once(',')) {
        (Some(start), _) => section.strip_prefix(start),
        // Mach-O's section may be in any segment, and have attributes.
        (_, Some((_, name))) => (section.split(',').nth(1)?.trim() == name).then_some(""),
        _ => section.strip_prefix(pattern).filter(|rest| rest.is_empty() || rest.starts_with('.')),
    };
    let (rest, kind, order) =
        SECTIONS.iter().find_map(|&(pattern, kind, order)| Some((ending(pattern)?, kind, order)))?;
    let number = rest.strip_prefix('.').and_then(|it| it.parse::<u16>().ok()).map(u32::from);
    let letter = rest.bytes().next().unwrap_or_default();
    let priority = match order {
        Order::First => 0,
        Order::Numbered => number.unwrap_or(DEFAULT_PRIORITY),
        Order::Reversed => DEFAULT_PRIORITY - number.unwrap_or(0),
        Order::LetterOfC => letter.into(),
        // The ordinary ones are in `XCU`.
        Order::LetterOfCpp => DEFAULT_PRIORITY - u32::from(b'U'.saturating_sub(letter)),
    };
    Some(Role { kind, priority, is_reversed: matches!(order, Order::Reversed) })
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
            let role = role(&cx.text(data.section?)).filter(|role| role.kind != StartupSection::Callbacks)?;
            Some((id, role, leaves(cx, initializer?)))
        };
        let found: Vec<_> = cx.globals().filter_map(in_section).collect();
        if let Some((id, ..)) = found.iter().find(|it| it.2.iter().any(|&leaf| leaf.as_global().is_none())) {
            return Err(*id);
        }
        for (kind, list) in
            [(StartupSection::Constructors, "llvm.global_ctors"), (StartupSection::Destructors, "llvm.global_dtors")]
        {
            let entries = |is_reversed| {
                let members = found.iter().filter(move |it| (it.1.kind, it.1.is_reversed) == (kind, is_reversed));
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
