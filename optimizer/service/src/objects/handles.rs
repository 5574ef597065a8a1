//! The names that a host has for values, and the checks that turn them back into values.

use llathe_driver::{Error, ErrorKind};
use llathe_ir::{Block, Context, Editor, Function, Global, Inst, Module, Type, Value, ValueKind};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Workspace;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub(super) enum HandleKind {
    Function,
    Global,
    Constant,
    Parameter,
    Block,
    Instruction,
}

/// The kind of a value, the number of the function that it is or belongs to, and its own number.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub(super) struct Handle(HandleKind, u32, u32);

impl Handle {
    pub(super) fn of_global(cx: &Context, id: Global) -> Self {
        let kind = if cx.global(id).as_function().is_some() { HandleKind::Function } else { HandleKind::Global };
        Self(kind, id.as_u32(), 0)
    }

    /// The handle of a value of the function `owner`, unless it is a constant.
    pub(super) fn of_local(owner: Global, value: Value) -> Option<Self> {
        let (kind, id) = match value.kind() {
            ValueKind::Inst(inst) => (HandleKind::Instruction, inst.as_u32()),
            ValueKind::Block(block) => (HandleKind::Block, block.as_u32()),
            ValueKind::Param(index) => (HandleKind::Parameter, index),
            ValueKind::Const => return None,
        };
        Some(Self(kind, owner.as_u32(), id))
    }

    pub(super) fn owner(self) -> Global {
        Global::from_u32(self.1)
    }
}

/// The constants that have been handed out since a pipeline last ran, which may delete what they refer to.
#[derive(Default)]
pub(super) struct Constants {
    values: Vec<Value>,
    numbers: FxHashMap<Value, u32>,
}

impl Constants {
    pub(super) fn handle(&mut self, cx: &Context, value: Value) -> Handle {
        if let Some(id) = value.as_global() {
            return Handle::of_global(cx, id);
        }
        let number = *self.numbers.entry(value).or_insert_with(|| {
            self.values.push(value);
            self.values.len() as u32 - 1
        });
        Handle(HandleKind::Constant, 0, number)
    }
}

/// A whole module, or the one function that a function pass is given.
pub(super) enum Subject<'s, 'e> {
    Module(&'s mut Module),
    Function(&'s mut Editor<'e>),
}

impl Subject<'_, '_> {
    pub(super) fn context(&self) -> &Context {
        match self {
            Self::Module(module) => &module.cx,
            Self::Function(ed) => ed.cx,
        }
    }

    pub(super) fn module(&mut self) -> Result<&mut Module, Error> {
        match self {
            Self::Module(module) => Ok(module),
            Self::Function(_) => Err(beyond_function()),
        }
    }

    pub(super) fn function(&self, id: Global) -> Result<Function<'_>, Error> {
        match self {
            Self::Module(module) => module.function(id).ok_or_else(no_body),
            Self::Function(ed) => Some(ed.view()).filter(|f| f.id == id).ok_or_else(beyond_function),
        }
    }

    pub(super) fn edit<T>(
        &mut self,
        id: Global,
        work: impl FnOnce(&mut Editor<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        match self {
            Self::Module(module) => work(&mut module.edit(id).ok_or_else(no_body)?),
            Self::Function(ed) if ed.id == id => work(ed),
            Self::Function(_) => Err(beyond_function()),
        }
    }
}

fn no_body() -> Error {
    Error::usage("the function has no body")
}

fn beyond_function() -> Error {
    Error::usage("a function pass has only its own function's body; this needs a module pass or `initialize`")
}

impl Workspace<'_, '_> {
    /// The value of a handle, if that still exists.
    pub(super) fn value(&self, handle: Handle) -> Result<Value, Error> {
        let Handle(kind, _, id) = handle;
        let body = || self.subject.function(handle.owner());
        let value = match kind {
            HandleKind::Constant => self.constants.values.get(id as usize).copied(),
            _ if !self.subject.context().has_global(handle.owner()) => None,
            HandleKind::Function | HandleKind::Global => Some(handle.owner().into()),
            HandleKind::Parameter => self.parameter_type(handle.owner(), id).map(|_| Value::param(id)),
            HandleKind::Block => body()?.has_block(Block::from_u32(id)).then(|| Block::from_u32(id).into()),
            HandleKind::Instruction => body()?.is_placed(Inst::from_u32(id)).then(|| Inst::from_u32(id).into()),
        };
        value.ok_or_else(|| Error::new(ErrorKind::Stale, "this value has been removed"))
    }

    /// A declaration has parameters too.
    fn parameter_type(&self, owner: Global, index: u32) -> Option<Type> {
        let (cx, data) = (self.subject.context(), self.subject.context().global(owner));
        data.as_function().and_then(|_| cx.signature(data.value_type).params.get(index as usize).copied())
    }

    pub(super) fn type_of(&self, value: Value, owner: Global) -> Result<Type, Error> {
        match value.kind() {
            ValueKind::Const => Ok(self.subject.context().const_type(value)),
            ValueKind::Param(index) => self.parameter_type(owner, index).ok_or_else(no_body),
            _ => Ok(self.subject.function(owner)?.type_of(value)),
        }
    }

    /// The value of a handle, which is to be used in the function `user`.
    pub(super) fn operand(&self, handle: Handle, user: Global) -> Result<Value, Error> {
        let value = self.value(handle)?;
        require(value.is_const() || handle.owner() == user, "this value belongs to another function")?;
        Ok(value)
    }
}

pub(super) fn require(condition: bool, otherwise: &str) -> Result<(), Error> {
    if condition { Ok(()) } else { Err(Error::usage(otherwise)) }
}

pub(super) fn instruction(value: Value) -> Result<Inst, Error> {
    value.as_inst().ok_or_else(|| Error::usage("expected an instruction"))
}

pub(super) fn block(value: Value) -> Result<Block, Error> {
    value.as_block().ok_or_else(|| Error::usage("expected a block"))
}

pub(super) fn global(value: Value) -> Result<Global, Error> {
    value.as_global().ok_or_else(|| Error::usage("expected a function or a global variable"))
}
