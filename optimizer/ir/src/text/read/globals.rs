//! Variables, aliases, ifuncs and the headers of functions.

use super::metadata::AttachmentList;
use super::names::Name;
use super::parser::Parser;
use super::{Parsed, error_at};
use crate::read::attributes::SANITIZERS;
use crate::{
    AttrKind, DllStorage, FunctionInfo, GlobalData, GlobalKind, Linkage, SourcePos, Symbol, TlsModel, Type,
    UnnamedAddr, Value, VariableInfo, Visibility,
};

/// A parameter in the header of a function.
pub(super) struct Parameter<'a> {
    pub name: Option<Name<'a>>,
    pub at: usize,
}

/// A global of this name with nothing stated yet.
pub(super) fn blank_global(name: Symbol, at: usize) -> GlobalData {
    let mut data = GlobalData::new(name, Type::I8, GlobalKind::Variable(VariableInfo::default()));
    data.pos = SourcePos::at(at);
    data
}

impl<'a> Parser<'a, '_> {
    /// The linkage and what follows it. Tells whether a linkage was stated.
    fn linkage(&mut self, data: &mut GlobalData) -> Parsed<bool> {
        let at = self.pos;
        let linkage = self.eat_keyword(Linkage::from_keyword);
        data.linkage = linkage.unwrap_or(Linkage::External);
        data.dso_local = !self.eat_word("dso_preemptable") && self.eat_word("dso_local");
        data.visibility = self.eat_keyword(Visibility::from_keyword).unwrap_or(Visibility::Default);
        data.dll_storage = self.eat_keyword(DllStorage::from_keyword);
        if data.linkage.is_local() && (data.visibility != Visibility::Default || data.dll_storage.is_some()) {
            return error_at(at, format!("a global that is `{}` has no visibility or DLL storage", data.linkage));
        }
        Ok(linkage.is_some())
    }

    /// `@name = …`
    pub fn data_global(&mut self, name: Symbol) -> Parsed<GlobalData> {
        let mut data = blank_global(name, self.pos);
        self.name()?;
        self.expect(b'=')?;
        let is_declaration =
            self.linkage(&mut data)? && matches!(data.linkage, Linkage::External | Linkage::ExternWeak);
        if self.eat_word("thread_local") {
            data.thread_local = Some(TlsModel::GeneralDynamic);
            if self.eat(b'(') {
                data.thread_local = Some(self.keyword("a model such as `localexec`", TlsModel::from_keyword)?);
                self.expect(b')')?;
            }
        }
        data.unnamed_addr = self.eat_keyword(UnnamedAddr::from_keyword);
        if self.eat_word("alias") {
            data.kind = GlobalKind::Alias(self.indirect_target(&mut data)?);
        } else if self.eat_word("ifunc") {
            data.kind = GlobalKind::IFunc(self.indirect_target(&mut data)?);
        } else {
            data.kind = GlobalKind::Variable(self.variable(&mut data, is_declaration)?);
        }
        let mut attachments = AttachmentList::new();
        while self.eat(b',') {
            if self.peek() == b'!' {
                attachments.extend(self.attachment()?);
            } else if !self.placement(&mut data)? && !self.variable_property(&mut data)? {
                return self.expected("a property such as `align` or `section`");
            }
        }
        data.attachments = self.intern_attachments(&attachments);
        if let GlobalKind::Variable(info) = &mut data.kind {
            info.attrs = self.function_attrs()?;
        }
        Ok(data)
    }

    fn indirect_target(&mut self, data: &mut GlobalData) -> Parsed<Value> {
        data.value_type = self.any_type()?;
        self.expect(b',')?;
        let at = self.pos;
        let is_untyped = matches!(self.peek_word(), b"bitcast" | b"getelementptr" | b"addrspacecast" | b"inttoptr");
        let target = if is_untyped { self.expression()? } else { self.typed_constant()? };
        let ty = self.cx.const_type(target);
        data.address_space = ty.address_space().map_or_else(|| self.unfit_type(at, ty, "a pointer"), Ok)?;
        Ok(target)
    }

    fn variable(&mut self, data: &mut GlobalData, is_declaration: bool) -> Parsed<VariableInfo> {
        data.address_space = self.address_space()?.unwrap_or(0);
        let externally_initialized = self.eat_word("externally_initialized");
        let is_constant = self.eat_word("constant");
        if !is_constant && !self.eat_word("global") {
            return self.expected("`global`, `constant`, `alias` or `ifunc`");
        }
        data.value_type = self.element_type()?;
        let initializer = if is_declaration { None } else { Some(self.constant(data.value_type)?) };
        Ok(VariableInfo { initializer, is_constant, externally_initialized, ..VariableInfo::default() })
    }

    fn variable_property(&mut self, data: &mut GlobalData) -> Parsed<bool> {
        let GlobalKind::Variable(info) = &mut data.kind else { return Ok(false) };
        if let Some(model) = self.string_after("code_model")? {
            info.code_model = Some(model);
        } else if let Some(sanitizer) = SANITIZERS.iter().find(|keyword| self.eat_word(keyword)) {
            info.sanitizers.push(self.cx.symbol(sanitizer));
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// A section, partition, comdat or alignment, if one is next.
    fn placement(&mut self, data: &mut GlobalData) -> Parsed<bool> {
        let at = self.pos;
        if self.eat_word("align") {
            data.align = Some(self.alignment()?);
        } else if let Some(section) = self.string_after("section")? {
            data.section = Some(section).filter(|&name| name != Symbol::EMPTY);
        } else if let Some(partition) = self.string_after("partition")? {
            data.partition = Some(partition).filter(|&name| name != Symbol::EMPTY);
        } else if self.eat_word("comdat") {
            let mut name = data.name();
            if self.eat(b'(') {
                name = self.comdat_name()?;
                self.expect(b')')?;
            }
            if !self.is_probing && !self.scope.comdats.contains(&name) {
                return error_at(at, format!("the comdat `${}` is not defined", self.cx.text(name)));
            }
            data.comdat = Some(name);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    pub fn comdat_name(&mut self) -> Parsed<Symbol> {
        Ok(match self.name_after(b'$')? {
            Name::Number(number) => self.cx.symbol(number.to_string()),
            Name::Text(text) => self.cx.symbol(text),
        })
    }

    /// `declare …`, or `define …` up to the body.
    pub fn function_header(&mut self, name: Symbol) -> Parsed<(GlobalData, Vec<Parameter<'a>>)> {
        let mut data = blank_global(name, self.pos);
        let mut info = FunctionInfo::default();
        let mut attachments = AttachmentList::new();
        let is_definition = self.word() == b"define";
        while !is_definition && self.peek() == b'!' {
            attachments.extend(self.attachment()?);
        }
        let at = self.pos;
        self.linkage(&mut data)?;
        let fits = match data.linkage {
            Linkage::External => true,
            Linkage::ExternWeak => !is_definition,
            Linkage::Common | Linkage::Appending => false,
            _ => is_definition,
        };
        if !fits {
            let what = if is_definition { "definition" } else { "declaration" };
            return error_at(at, format!("the {what} of a function cannot be `{}`", data.linkage));
        }
        info.convention = self.convention()?;
        let params = self.signature(&mut data, &mut info)?;
        while self.placement(&mut data)? {}
        info.gc = self.string_after("gc")?;
        for (keyword, slot) in
            [("prefix", &mut info.prefix), ("prologue", &mut info.prologue), ("personality", &mut info.personality)]
        {
            *slot = self.eat_word(keyword).then(|| self.typed_constant()).transpose()?;
        }
        while is_definition && self.peek() == b'!' {
            attachments.extend(self.attachment()?);
        }
        self.refuse_retired_expression()?;
        data.attachments = self.intern_attachments(&attachments);
        data.kind = GlobalKind::Function(info);
        Ok((data, params))
    }

    /// From the attributes of the result to those of the function.
    fn signature(&mut self, data: &mut GlobalData, info: &mut FunctionInfo) -> Parsed<Vec<Parameter<'a>>> {
        let cx = self.cx;
        let result_attrs = self.param_attrs()?;
        let at = self.pos;
        let result = self.any_type()?;
        self.require_result_type(at, result)?;
        self.name_after(b'@')?;
        self.expect(b'(')?;
        let (mut params, mut types, mut param_attrs, mut variadic) = (Vec::new(), Vec::new(), Vec::new(), false);
        while self.list_continues(b')', params.is_empty())? {
            variadic = self.eat_ellipsis();
            if variadic {
                self.expect(b')')?;
                break;
            }
            types.push(self.value_type()?);
            param_attrs.push(self.param_attrs()?);
            let at = self.pos;
            params.push(Parameter { name: (self.peek() == b'%').then(|| self.name()).transpose()?, at });
        }
        data.value_type = cx.function_type(result, &types, variadic);
        data.unnamed_addr = self.eat_keyword(UnnamedAddr::from_keyword);
        data.address_space = self.address_space()?.unwrap_or(cx.data_layout().program_space);
        let attrs = self.function_attrs()?;
        data.align = cx.align_attr(attrs);
        info.attrs = cx.attr_list(cx.without_attrs(attrs, &[AttrKind::Align]), result_attrs, param_attrs);
        Ok(params)
    }
}
