//! Functions, variables, aliases and ifuncs: all but the bodies of functions.

use rustc_hash::FxHashMap;

use super::{Align, Attachments, AttrKind, AttrList, AttrSet, Context, Symbol, Type};
use crate::keyword::keywords;
use crate::{CallingConvention, Global, SourcePos, Value};

keywords! {
    /// How the linker treats a global.
    pub enum Linkage {
        External = "external", Private = "private", Internal = "internal",
        AvailableExternally = "available_externally", LinkOnce = "linkonce", LinkOnceOdr = "linkonce_odr",
        Weak = "weak", WeakOdr = "weak_odr", Common = "common", Appending = "appending", ExternWeak = "extern_weak",
    }
}

impl Linkage {
    /// Whether no other module can name the global.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Private | Self::Internal)
    }

    /// Whether the linker may pick a definition that behaves differently, or none.
    pub fn is_interposable(self) -> bool {
        matches!(self, Self::LinkOnce | Self::Weak | Self::Common | Self::ExternWeak)
    }

    /// Whether the definition may go when nothing in the module uses it.
    pub fn is_discardable(self) -> bool {
        self.is_local() || matches!(self, Self::LinkOnce | Self::LinkOnceOdr | Self::AvailableExternally)
    }

    /// Whether this very definition is the one that runs, and no differently optimized copy of it.
    pub fn is_exact(self) -> bool {
        self.is_local() || self == Self::External
    }
}

keywords! {
    /// Who can see a symbol after linking.
    pub enum Visibility { Default = "default", Hidden = "hidden", Protected = "protected", }
}

keywords! {
    /// How a symbol crosses a Windows DLL's boundary.
    pub enum DllStorage { Import = "dllimport", Export = "dllexport", }
}

keywords! {
    /// How a thread-local variable is reached. The general model is written as a bare `thread_local`.
    pub enum TlsModel {
        GeneralDynamic = "", LocalDynamic = "localdynamic", InitialExec = "initialexec", LocalExec = "localexec",
    }
}

keywords! {
    /// Where the address of a global is known not to matter.
    pub enum UnnamedAddr { Local = "local_unnamed_addr", Global = "unnamed_addr", }
}

/// What only a function has.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FunctionInfo {
    pub(crate) has_body: bool,
    /// The calling convention.
    pub convention: CallingConvention,
    /// The attributes of the function, its result and its parameters.
    pub attrs: AttrList,
    /// The name of the garbage collector.
    pub gc: Option<Symbol>,
    /// Data placed before the code.
    pub prefix: Option<Value>,
    /// Data placed at the start of the code.
    pub prologue: Option<Value>,
    /// The routine that handles exceptions.
    pub personality: Option<Value>,
}

/// What only a variable has.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct VariableInfo {
    /// The first value; a declaration has none.
    pub initializer: Option<Value>,
    /// Whether it is never written.
    pub is_constant: bool,
    /// Whether something outside may change it before the program starts.
    pub externally_initialized: bool,
    /// The `code_model`.
    pub code_model: Option<Symbol>,
    /// Sanitizer keywords such as `no_sanitize_address`.
    pub sanitizers: Vec<Symbol>,
    /// Its attributes.
    pub attrs: AttrSet,
}

/// Which of the four kinds a global is.
#[derive(Clone, Debug)]
pub enum GlobalKind {
    /// A function.
    Function(FunctionInfo),
    /// A variable.
    Variable(VariableInfo),
    /// Another name for this constant address.
    Alias(Value),
    /// A function that this resolver picks at load time.
    IFunc(Value),
}

/// A global.
#[derive(Clone, Debug)]
pub struct GlobalData {
    name: Symbol,
    /// Its kind, with what belongs to that.
    pub kind: GlobalKind,
    /// The type of what it points to; a function type for a function.
    pub value_type: Type,
    /// The address space of its address.
    pub address_space: u32,
    /// Its linkage.
    pub linkage: Linkage,
    /// Its visibility.
    pub visibility: Visibility,
    /// Its DLL storage class.
    pub dll_storage: Option<DllStorage>,
    /// Whether `dso_local` is stated.
    pub dso_local: bool,
    /// Whether its module has the flag `SemanticInterposition`.
    pub(crate) semantic_interposition: bool,
    /// Its model, if it is thread-local.
    pub thread_local: Option<TlsModel>,
    /// Where its address does not matter.
    pub unnamed_addr: Option<UnnamedAddr>,
    /// Its section.
    pub section: Option<Symbol>,
    /// Its partition.
    pub partition: Option<Symbol>,
    /// The name of its comdat.
    pub comdat: Option<Symbol>,
    /// Its stated alignment.
    pub align: Option<Align>,
    /// Its metadata, `!dbg` included. A kind may repeat.
    pub attachments: Attachments,
    /// Where it was read.
    pub pos: SourcePos,
}

impl GlobalData {
    /// An external global with nothing else stated. An unnamed one has the empty name.
    pub fn new(name: Symbol, value_type: Type, kind: GlobalKind) -> Self {
        Self {
            name,
            kind,
            value_type,
            address_space: 0,
            linkage: Linkage::External,
            visibility: Visibility::Default,
            dll_storage: None,
            dso_local: false,
            semantic_interposition: false,
            thread_local: None,
            unnamed_addr: None,
            section: None,
            partition: None,
            comdat: None,
            align: None,
            attachments: Attachments::NONE,
            pos: SourcePos::NONE,
        }
    }

    /// Its name, without the `@`; empty if it is only numbered.
    pub fn name(&self) -> Symbol {
        self.name
    }

    /// Changes its linkage, and takes away what a local symbol cannot have.
    pub fn set_linkage(&mut self, linkage: Linkage) {
        self.linkage = linkage;
        if linkage.is_local() {
            (self.visibility, self.dll_storage) = (Visibility::Default, None);
        }
    }

    /// Whether it is `dso_local` without saying so.
    pub(crate) fn implies_dso_local(&self) -> bool {
        self.linkage.is_local() || self.visibility != Visibility::Default && self.linkage != Linkage::ExternWeak
    }

    /// The type of its address.
    #[inline]
    pub fn pointer_type(&self) -> Type {
        Type::pointer(self.address_space)
    }

    /// The function that this is.
    #[inline]
    pub fn as_function(&self) -> Option<&FunctionInfo> {
        if let GlobalKind::Function(info) = &self.kind { Some(info) } else { None }
    }

    /// The variable that this is.
    #[inline]
    pub fn as_variable(&self) -> Option<&VariableInfo> {
        if let GlobalKind::Variable(info) = &self.kind { Some(info) } else { None }
    }

    /// Whether it is defined elsewhere.
    pub fn is_declaration(&self) -> bool {
        match &self.kind {
            GlobalKind::Function(info) => !info.has_body,
            GlobalKind::Variable(info) => info.initializer.is_none(),
            GlobalKind::Alias(_) | GlobalKind::IFunc(_) => false,
        }
    }

    /// Whether a definition that behaves differently may take its place: by its linkage, or, in a module with the
    /// flag `SemanticInterposition`, from another shared library.
    pub fn is_interposable(&self) -> bool {
        let is_bound = || self.dso_local || self.linkage.is_local() || self.visibility != Visibility::Default;
        self.linkage.is_interposable() || self.semantic_interposition && !is_bound()
    }

    /// Whether this very definition is the one that runs, and no other or differently optimized copy of it.
    pub fn is_exact(&self) -> bool {
        self.linkage.is_exact() && !self.is_interposable()
    }

    /// The initializer of a variable, if the program is sure to start with it.
    pub fn definitive_initializer(&self) -> Option<Value> {
        let info = self.as_variable()?;
        let certain = !info.externally_initialized && !self.is_interposable() && self.linkage != Linkage::Appending;
        info.initializer.filter(|_| certain)
    }

    /// The constants that it refers to outside any body.
    pub fn operands(&self) -> impl Iterator<Item = Value> + use<> {
        let operands = match &self.kind {
            GlobalKind::Function(info) => [info.prefix, info.prologue, info.personality],
            GlobalKind::Variable(info) => [info.initializer, None, None],
            GlobalKind::Alias(target) | GlobalKind::IFunc(target) => [Some(*target), None, None],
        };
        operands.into_iter().flatten()
    }
}

impl Context {
    /// Adds a global after all others. If its name is taken, gives the global that has it.
    pub fn add_global(&mut self, data: GlobalData) -> Result<Global, Global> {
        let id = self.globals.next_key();
        self.claim_name(data.name, id)?;
        Ok(self.globals.push(Some(data)))
    }

    /// Leaves the free ids below `bound` unused, as if their globals had been deleted.
    pub(crate) fn skip_global_ids(&mut self, bound: usize) {
        (self.globals.len()..bound).for_each(|_| _ = self.globals.push(None));
    }

    /// Renames a global. If the name is taken, gives the global that has it.
    pub fn rename_global(&mut self, id: Global, name: Symbol) -> Result<(), Global> {
        let old = self.global(id).name;
        if old != name {
            self.claim_name(name, id)?;
            self.global_names.remove(&old);
            self.global_mut(id).name = name;
        }
        Ok(())
    }

    /// Gives the data of each key to its value. The keys and the values are the same named globals.
    pub(crate) fn permute_globals(&mut self, moves: &FxHashMap<Global, Global>) {
        let taken: Vec<_> = moves.iter().map(|(&from, &to)| (to, self.globals[from].take())).collect();
        for (id, data) in taken {
            self.global_names.extend(data.as_ref().map(|data| (data.name, id)));
            self.globals[id] = data;
        }
    }

    fn claim_name(&mut self, name: Symbol, id: Global) -> Result<(), Global> {
        let owner = if name == Symbol::EMPTY { id } else { *self.global_names.entry(name).or_insert(id) };
        if owner == id { Ok(()) } else { Err(owner) }
    }

    pub(crate) fn remove_global(&mut self, id: Global) {
        if let Some(data) = self.globals[id].take() {
            self.global_names.remove(&data.name);
        }
    }

    /// A global. Panics if it has been deleted.
    #[inline]
    pub fn global(&self, id: Global) -> &GlobalData {
        self.globals[id].as_ref().expect("the global has not been deleted")
    }

    /// A global, to change. Panics if it has been deleted.
    pub fn global_mut(&mut self, id: Global) -> &mut GlobalData {
        self.globals[id].as_mut().expect("the global has not been deleted")
    }

    /// Whether `id` is a global that has not been deleted. Only metadata can still name a deleted one.
    pub fn has_global(&self, id: Global) -> bool {
        self.globals.get(id).is_some_and(Option::is_some)
    }

    /// Every global, in order.
    pub fn globals(&self) -> impl DoubleEndedIterator<Item = (Global, &GlobalData)> {
        self.globals.iter().filter_map(|(id, data)| Some((id, data.as_ref()?)))
    }

    /// One more than the highest id, for sizing side tables.
    pub fn global_id_bound(&self) -> usize {
        self.globals.len()
    }

    /// The global with this name.
    pub fn global_by_symbol(&self, name: Symbol) -> Option<Global> {
        self.global_names.get(&name).copied()
    }

    /// The global with this name, given without the `@`.
    pub fn find_global(&self, name: impl AsRef<[u8]>) -> Option<Global> {
        self.global_by_symbol(self.symbol(name))
    }

    /// The global without a name that is printed with this number now.
    pub fn find_unnamed_global(&self, number: u32) -> Option<Global> {
        crate::write::unnamed_numbers(self).into_iter().find(|it| it.1 == number).map(|it| it.0)
    }

    /// The name of a global, for people.
    pub fn global_name(&self, id: Global) -> std::borrow::Cow<'_, str> {
        self.text(self.global(id).name)
    }

    /// What a report calls a global: its name, or the number that [`Self::label_unnamed_globals`] gave it.
    pub fn global_label(&self, id: Global) -> std::borrow::Cow<'_, str> {
        let name = self.global_name(id);
        match self.unnamed_numbers.get(&id) {
            Some(number) if name.is_empty() => number.to_string().into(),
            _ if name.is_empty() => format!("unnamed.{}", id.as_u32()).into(),
            // As in the text, `@"0"` is not `@0`.
            _ if !self.unnamed_numbers.is_empty() && name.parse::<u32>().is_ok() => format!("\"{name}\"").into(),
            _ => name,
        }
    }

    /// Labels each unnamed global with the number that it is printed with now, which changes as others are deleted.
    pub fn label_unnamed_globals(&mut self) {
        self.unnamed_numbers = crate::write::unnamed_numbers(self);
    }

    /// Whether `id` is a name that the linker gives to an end of a section, and so to no object of its own.
    pub fn is_section_bound(&self, id: Global) -> bool {
        let data = self.global(id);
        let prefixes = ["__start_", "__stop_", "__init_array_", "__fini_array_", "\u{1}section$"];
        data.is_declaration() && prefixes.iter().any(|prefix| self.bytes(data.name).starts_with(prefix.as_bytes()))
    }

    /// The attributes of a function; empty for any other global.
    #[inline]
    pub fn global_attrs(&self, id: Global) -> AttrList {
        self.global(id).as_function().map_or(AttrList::EMPTY, |info| info.attrs)
    }

    /// Changes the attributes of the function `id` itself, and says whether they differ. Panics if it is no function.
    pub fn map_function_attrs(&mut self, id: Global, map: impl FnOnce(&Self, AttrSet) -> AttrSet) -> bool {
        let old = self.global_attrs(id);
        let new = self.with_function_attrs(old, map(self, self.function_attrs(old)));
        match &mut self.global_mut(id).kind {
            GlobalKind::Function(info) => info.attrs = new,
            _ => panic!("{id} is not a function"),
        }
        new != old
    }

    /// What declares an intrinsic that is called without a declaration.
    pub fn intrinsic_declaration(&self, name: Symbol, function_type: Type) -> GlobalData {
        let mut data = GlobalData::new(name, function_type, GlobalKind::Function(FunctionInfo::default()));
        data.address_space = self.data_layout().program_space;
        data
    }

    /// The globals in each comdat, in order.
    pub fn comdat_members(&self) -> FxHashMap<Symbol, Vec<Global>> {
        let mut comdats: FxHashMap<Symbol, Vec<Global>> = FxHashMap::default();
        for (id, comdat) in self.globals().filter_map(|(id, data)| Some((id, data.comdat?))) {
            comdats.entry(comdat).or_default().push(id);
        }
        comdats
    }

    /// Whether the function `id` itself has an attribute.
    #[inline]
    pub fn function_has_attr(&self, id: Global, kind: AttrKind) -> bool {
        self.has_attr(self.function_attrs(self.global_attrs(id)), kind)
    }
}
