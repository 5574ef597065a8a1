//! Variables, aliases, ifuncs and functions.

use super::instructions::BodyPrinter;
use super::printer::Printer;
use crate::{
    Attr, Function, FunctionInfo, Global, GlobalData, GlobalKind, Linkage, Symbol, TlsModel, Value, VariableInfo,
    Visibility,
};

impl Printer<'_> {
    /// From the linkage to the DLL storage class, each after a space.
    fn linkage(&mut self, data: &GlobalData) {
        let is_stated = data.linkage != Linkage::External || data.as_variable().is_some() && data.is_declaration();
        let keywords = [
            is_stated.then_some(data.linkage.keyword()),
            (data.dso_local && !data.implies_dso_local()).then_some("dso_local"),
            (data.visibility != Visibility::Default).then_some(data.visibility.keyword()),
            data.dll_storage.map(|storage| storage.keyword()),
        ];
        keywords.into_iter().flatten().for_each(|keyword| _ = self.text(" ").text(keyword));
    }

    fn unnamed_addr(&mut self, data: &GlobalData) {
        if let Some(unnamed_addr) = data.unnamed_addr {
            self.text(" ").text(unnamed_addr.keyword());
        }
    }

    fn string_property(&mut self, separator: &str, keyword: &str, value: Option<Symbol>) {
        if let Some(value) = value {
            self.text(separator).text(keyword).text(" ").string(value);
        }
    }

    /// The section, comdat, alignment and the like, each after `separator`.
    fn placement(&mut self, data: &GlobalData, separator: &str) {
        let cx = self.cx;
        self.string_property(separator, "section", data.section);
        self.string_property(separator, "partition", data.partition);
        if let Some(info) = data.as_variable() {
            self.string_property(separator, "code_model", info.code_model);
            info.sanitizers.iter().for_each(|&keyword| _ = self.text(separator).text(cx.bytes(keyword)));
        }
        if let Some(comdat) = data.comdat {
            self.text(separator).text("comdat");
            if comdat != data.name() {
                self.text("($").name(cx.bytes(comdat)).text(")");
            }
        }
        if let Some(align) = data.align {
            self.text(separator).text("align ").number(align.bytes());
        }
    }

    /// A variable, alias or ifunc.
    pub fn data_global(&mut self, id: Global, data: &GlobalData) {
        self.global_name(id).text(" =").linkage(data);
        if let Some(model) = data.thread_local {
            self.text(" thread_local");
            if model != TlsModel::GeneralDynamic {
                self.text("(").text(model.keyword()).text(")");
            }
        }
        self.unnamed_addr(data);
        match data.kind {
            GlobalKind::Variable(ref info) => self.variable(data, info),
            GlobalKind::Alias(target) => self.indirect_target(" alias ", data, target),
            GlobalKind::IFunc(target) => self.indirect_target(" ifunc ", data, target),
            GlobalKind::Function(_) => unreachable!("functions have a header of their own"),
        }
        self.placement(data, ", ");
        self.attachments(data.attachments, ", ");
        self.group_reference(data.as_variable().map(|info| info.attrs).unwrap_or_default()).text("\n");
    }

    fn variable(&mut self, data: &GlobalData, info: &VariableInfo) {
        if data.address_space != 0 {
            self.address_space(data.address_space);
        }
        self.text_if(info.externally_initialized, " externally_initialized");
        self.text(if info.is_constant { " constant " } else { " global " }).ty(data.value_type);
        if let Some(initializer) = info.initializer {
            self.text(" ").constant(initializer);
        }
    }

    fn indirect_target(&mut self, keyword: &str, data: &GlobalData, target: Value) {
        self.text(keyword).ty(data.value_type);
        self.text(", ");
        // These expressions stand without their type, which LLVM would take for the end of the target.
        let keyword = self.cx.as_expr(target).map(|expr| expr.op.keyword());
        if matches!(keyword, Some("bitcast" | "getelementptr" | "addrspacecast" | "inttoptr")) {
            self.constant(target);
        } else {
            self.typed_constant(target);
        }
    }

    /// The declaration of a function. Only one that the module has an id for can be without a name.
    pub fn declaration(&mut self, id: Option<Global>, data: &GlobalData) {
        let Some(info) = data.as_function() else { return };
        self.attrs_comment(info);
        self.text("declare").attachments(data.attachments, " ");
        self.function_header(id, data, info, |_, _| {});
        self.text("\n");
    }

    pub fn definition(&mut self, function: Function) {
        let data = function.global();
        let info = data.as_function().expect("a body belongs to a function");
        self.attrs_comment(info);
        let mut body = BodyPrinter::new(self, function);
        let BodyPrinter { printer, locals, .. } = &mut body;
        let name_param = |printer: &mut Printer, index| locals.print(printer.text(" %"), Value::param(index));
        printer.text("define").function_header(Some(function.id), data, info, name_param);
        printer.attachments(data.attachments, " ").text(" {\n");
        body.blocks();
        self.text("}\n");
    }

    fn attrs_comment(&mut self, info: &FunctionInfo) {
        let attrs = self.cx.attrs(self.cx.function_attrs(info.attrs));
        let keywords = &attrs[..attrs.partition_point(|attr| matches!(attr, Attr::Keyword(..)))];
        if !keywords.is_empty() {
            let start = self.text("; Function Attrs:").out.len();
            keywords.iter().for_each(|&attr| self.text(" ").attr(attr));
            self.out[start..].iter_mut().filter(|byte| **byte < b' ').for_each(|byte| *byte = b' ');
            self.text("\n");
        }
    }

    fn function_header(
        &mut self,
        id: Option<Global>,
        data: &GlobalData,
        info: &FunctionInfo,
        name_param: impl Fn(&mut Printer, u32),
    ) {
        let cx = self.cx;
        let signature = cx.signature(data.value_type);
        self.linkage(data);
        self.convention(info.convention).attrs(cx.result_attrs(info.attrs)).text(" ").ty(signature.result);
        match id {
            Some(id) => self.text(" ").global_name(id),
            None => self.text(" @").name(cx.bytes(data.name())),
        };
        self.text("(").list(signature.params.iter().zip(0..), |printer, (&ty, index)| {
            printer.ty(ty);
            name_param(printer.attrs(cx.param_attrs(info.attrs, index as usize)), index);
        });
        self.ellipsis(signature.variadic, signature.params.len()).text(")").unnamed_addr(data);
        if data.address_space != 0 || cx.data_layout().program_space != 0 {
            self.address_space(data.address_space);
        }
        self.group_reference(cx.function_attrs(info.attrs)).placement(data, " ");
        self.string_property(" ", "gc", info.gc);
        for (keyword, value) in
            [(" prefix ", info.prefix), (" prologue ", info.prologue), (" personality ", info.personality)]
        {
            value.into_iter().for_each(|value| self.text(keyword).typed_constant(value));
        }
    }
}
