//! `call`, `invoke` and `callbr`.

use cranelift_entity::EntityRef;

use super::BodyParser;
use crate::read::intrinsics::{Callee, Change, DebugCall, debug_call};
use crate::text::read::constants::undefined_global;
use crate::text::read::names::Name;
use crate::text::read::typing::OperandReader;
use crate::text::read::{Parsed, error_at};
use crate::text::type_to_string;
use crate::{
    AttrSet, Block, CallInfo, CallInfoId, CallingConvention, Flags, Inst, Intrinsic, MdNode, MdOperand, Op, SourcePos,
    Symbol, TailKind, Type, Value,
};

/// A call as it is written, apart from its values.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::text::read) struct CallKey {
    /// The function type, or only its result.
    stated_type: Type,
    convention: CallingConvention,
    tail: Option<TailKind>,
    function_attrs: AttrSet,
    result_attrs: AttrSet,
    args: Vec<(Type, AttrSet)>,
    bundles: Vec<(Symbol, u32)>,
}

impl Default for CallKey {
    fn default() -> Self {
        Self {
            stated_type: Type::VOID,
            convention: CallingConvention::C,
            tail: None,
            function_attrs: AttrSet::EMPTY,
            result_attrs: AttrSet::EMPTY,
            args: Vec::new(),
            bundles: Vec::new(),
        }
    }
}

/// A call to an intrinsic that the text does not declare.
pub(in crate::text::read) struct UndeclaredCall {
    pub written_name: Vec<u8>,
    pub name: Vec<u8>,
    pub function_type: Type,
    pub pos: SourcePos,
    /// A lifetime marker that was written with a size, and the type that it had.
    pub old_marker: Option<(Intrinsic, Type)>,
    /// The call, if its callee is to become the declaration.
    pub unresolved: Option<Inst>,
}

enum Target<'a> {
    Ordinary,
    /// An intrinsic, with the type that it is declared with.
    Declared(Callee, Type),
    Undeclared(Name<'a>),
    Debug(DebugCall),
}

impl<'a> BodyParser<'_, 'a, '_> {
    pub(super) fn call(&mut self, tail: Option<TailKind>, block: Block) -> Parsed<Option<(Op, Type)>> {
        let at = self.pos;
        self.flags = self.parser.flags(Flags::FAST);
        let (callee_at, target) = self.call_head(tail)?;
        if let Target::Debug(kind) = target {
            return self.debug_call(kind, block).map(|()| None);
        }
        let info = self.call_tail(callee_at, target, |_| Ok(()))?;
        self.check_fast_math(at, self.flags, info.1)?;
        Ok(Some((Op::Call(info.0), info.1)))
    }

    pub(super) fn invoke(&mut self) -> Parsed<(Op, Type)> {
        let (at, target) = self.call_head(None)?;
        let (info, ty) = self.call_tail(at, target, |reader| {
            reader.expect_word("to")?;
            reader.target()?;
            reader.expect_word("unwind")?;
            reader.target()
        })?;
        Ok((Op::Invoke(info), ty))
    }

    pub(super) fn call_br(&mut self) -> Parsed<(Op, Type)> {
        let (at, target) = self.call_head(None)?;
        let (info, ty) = self.call_tail(at, target, |reader| {
            reader.expect_word("to")?;
            reader.target()?;
            reader.target_list()
        })?;
        Ok((Op::CallBr(info), ty))
    }

    /// Everything up to the arguments. Gives the place of the callee and what it is.
    #[inline]
    fn call_head(&mut self, tail: Option<TailKind>) -> Parsed<(usize, Target<'a>)> {
        self.scratch.call.tail = tail;
        self.scratch.call.convention = self.convention()?;
        self.scratch.call.result_attrs = self.param_attrs()?;
        let pointer = Type::pointer(self.address_space()?.unwrap_or(self.cx.data_layout().program_space));
        self.scratch.call.stated_type = self.any_type()?;
        let at = self.pos;
        let (callee, target) = match self.peek() {
            b'@' => self.global_callee(pointer)?,
            _ if self.eat_word("asm") => (self.inline_asm()?, Target::Ordinary),
            _ => (self.value(pointer)?, Target::Ordinary),
        };
        self.operands.push(callee);
        Ok((at, target))
    }

    #[inline]
    fn global_callee(&mut self, pointer: Type) -> Parsed<(Value, Target<'a>)> {
        let at = self.pos;
        let name = self.name()?;
        let Some(entry) = self.scope.globals.get(&name) else {
            return match debug_call(name.text()) {
                Some(kind) => Ok((Value::NULL, Target::Debug(kind))),
                None if name.text().starts_with(b"llvm.") => Ok((Value::NULL, Target::Undeclared(name))),
                None => undefined_global(at, &name),
            };
        };
        self.require_type(at, entry.pointer_type, pointer)?;
        let target = match entry.intrinsic {
            None => Target::Ordinary,
            Some((Callee { debug: Some(kind), .. }, _)) => Target::Debug(kind),
            Some((callee, declared)) => Target::Declared(callee, declared),
        };
        Ok((entry.id.map_or(Value::NULL, Value::from), target))
    }

    /// Everything from the arguments on. Gives the details of the call and the type of its result.
    #[inline]
    fn call_tail(
        &mut self,
        at: usize,
        target: Target,
        read_targets: impl FnOnce(&mut Self) -> Parsed<()>,
    ) -> Parsed<(CallInfoId, Type)> {
        let cx = self.cx;
        self.arguments()?;
        self.scratch.call.function_attrs = self.function_attrs()?;
        self.scratch.call.bundles.clear();
        if self.peek() == b'[' {
            self.bundles()?;
        }
        read_targets(self)?;
        let mut info = self.call_info(at)?;
        let function_type = cx.call_info(info).function_type;
        let callee = match target {
            Target::Ordinary => None,
            Target::Declared(callee, declared) if declared == function_type => Some(callee),
            Target::Declared(_, declared) => {
                let [declared, called] = [declared, function_type].map(|ty| type_to_string(cx, ty));
                return error_at(at, format!("this intrinsic is declared as `{declared}`, but called as `{called}`"));
            }
            Target::Undeclared(name) => Some(self.undeclared_intrinsic(at, name.text(), function_type)),
            Target::Debug(_) => return error_at(at, "a debug intrinsic can only be called with `call`"),
        };
        if let Some(callee) = callee {
            self.operands[0] = callee.known.map_or(self.operands[0], Value::from);
            if let Some(change) = callee.change {
                let (inst, arg_count) = (self.next_inst(), self.scratch.call.args.len());
                info = self.upgrades.call(cx, change, inst, info, &mut self.operands, arg_count);
            }
        }
        Ok((info, cx.signature(function_type).result))
    }

    /// The id that the instruction will get, once all its operands have been read.
    fn next_inst(&self) -> Inst {
        Inst::new(self.editor.inst_id_bound())
    }

    fn undeclared_intrinsic(&mut self, at: usize, written_name: &[u8], function_type: Type) -> Callee {
        let callee = Callee::new(self.cx, written_name, function_type);
        let old_marker = callee.known.filter(|_| callee.change == Some(Change::DropSize)).zip(Some(function_type));
        let (name, function_type) = callee.upgraded(self.cx, written_name, function_type);
        let (pos, unresolved) = (SourcePos::at(at), callee.known.is_none().then(|| self.next_inst()));
        self.undeclared_calls.push(UndeclaredCall {
            written_name: written_name.into(),
            name,
            function_type,
            pos,
            old_marker,
            unresolved,
        });
        callee
    }

    fn arguments(&mut self) -> Parsed<()> {
        self.scratch.call.args.clear();
        self.expect(b'(')?;
        // A `musttail` call passes on the variadic arguments of its caller.
        let (at, forwards) = (self.pos, self.signature.variadic && self.scratch.call.tail == Some(TailKind::MustTail));
        while self.parser.list_continues(b')', self.operands.len() == 1)? {
            if forwards && self.eat_ellipsis() {
                return self.expect(b')');
            }
            let ty = self.value_type()?;
            let attrs = if ty == Type::METADATA { AttrSet::EMPTY } else { self.param_attrs()? };
            let value = self.argument(ty)?;
            self.operands.push(value);
            self.scratch.call.args.push((ty, attrs));
        }
        if forwards {
            error_at(at, "the arguments of a `musttail` call in a variadic function end with `...`")
        } else {
            Ok(())
        }
    }

    /// A value, which may be metadata.
    #[inline]
    pub(super) fn argument(&mut self, ty: Type) -> Parsed<Value> {
        if ty != Type::METADATA {
            return self.value(ty);
        }
        let cx = self.cx;
        if self.peek() == b'!' {
            let empty = || MdOperand::Node(cx.intern_md(MdNode::Tuple(Box::new([]))));
            return Ok(cx.metadata_value(self.metadata_operand()?.unwrap_or_else(empty)));
        }
        let value = self.typed_value()?.value;
        Ok(if value.is_const() { cx.metadata_value(MdOperand::Value(value)) } else { value })
    }

    fn bundles(&mut self) -> Parsed<()> {
        self.expect(b'[')?;
        while self.parser.list_continues(b']', self.scratch.call.bundles.is_empty())? {
            let (tag, mut count) = (self.string_symbol()?, 0);
            self.expect(b'(')?;
            while self.list_continues(b')', count == 0)? {
                let ty = self.value_type()?;
                let value = self.argument(ty)?;
                self.operands.push(value);
                count += 1;
            }
            self.scratch.call.bundles.push((tag, count));
        }
        Ok(())
    }

    fn call_info(&mut self, at: usize) -> Parsed<CallInfoId> {
        let (cx, key) = (self.cx, &self.scratch.call);
        if let Some(&info) = self.parser.caches.calls.get(key) {
            return Ok(info);
        }
        let types: Vec<Type> = key.args.iter().map(|arg| arg.0).collect();
        let function_type = if key.stated_type.is_function() {
            self.check_arguments(at, key.stated_type, &types)?;
            key.stated_type
        } else {
            self.require_result_type(at, key.stated_type)?;
            cx.function_type(key.stated_type, &types, false)
        };
        let info = cx.intern_call_info(CallInfo {
            function_type,
            convention: key.convention,
            attrs: cx.attr_list(key.function_attrs, key.result_attrs, key.args.iter().map(|arg| arg.1)),
            tail: key.tail,
            bundles: key.bundles[..].into(),
        });
        self.parser.caches.calls.insert(key.clone(), info);
        Ok(info)
    }

    fn check_arguments(&self, at: usize, function_type: Type, args: &[Type]) -> Parsed<()> {
        let signature = self.cx.signature(function_type);
        let (wanted, found) = (signature.params.len(), args.len());
        if found < wanted || found > wanted && !signature.variadic {
            return error_at(at, format!("the call passes {found} arguments, but its type has {wanted} parameters"));
        }
        let Some(index) = (0..wanted).find(|&index| args[index] != signature.params[index]) else { return Ok(()) };
        let [found, wanted] = [args[index], signature.params[index]].map(|ty| type_to_string(self.cx, ty));
        error_at(at, format!("argument {} has the type `{found}`, but the call's type asks for `{wanted}`", index + 1))
    }
}
