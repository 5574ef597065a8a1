//! Constants.

use super::printer::Printer;
use crate::{Const, ConstExpr, FloatKind, Global, InlineAsm, Op, Symbol, Type, TypeKind, Value};

impl Printer<'_> {
    pub fn global_name(&mut self, id: Global) -> &mut Self {
        let cx = self.cx;
        self.text("@");
        match cx.has_global(id).then(|| cx.global(id).name()) {
            Some(Symbol::EMPTY) => self.number(self.numbering.global_number(id)),
            Some(name) => self.name(cx.bytes(name)),
            None => self.text("<deleted>"),
        }
    }

    /// The type of a constant, even if it is a global that has been deleted.
    pub fn type_of_constant(&self, value: Value) -> Type {
        if value.as_global().is_some_and(|id| !self.cx.has_global(id)) { Type::PTR } else { self.cx.const_type(value) }
    }

    pub fn typed_constant(&mut self, value: Value) {
        self.ty(self.type_of_constant(value));
        self.text(" ").constant(value);
    }

    fn constants(&mut self, values: &[Value]) -> &mut Self {
        self.list(values.iter().copied(), Self::typed_constant)
    }

    pub fn constant(&mut self, value: Value) {
        match value.as_small_int() {
            Some((1, bit)) => self.text(if bit == 0 { "false" } else { "true" }),
            Some((_, signed)) => self.text_if(signed < 0, "-").number(signed.unsigned_abs()),
            None => self.other_constant(value),
        };
    }

    fn other_constant(&mut self, value: Value) -> &mut Self {
        let (cx, ty) = (self.cx, self.type_of_constant(value));
        match cx.constant(value).expect("the value is a constant") {
            Const::Int(int) => self.display(int),
            Const::Float(bits) => self.float(ty.float_kind().unwrap_or(FloatKind::Double), bits),
            Const::Zero if ty.is_ptr() => self.text("null"),
            Const::Zero if ty == Type::TOKEN => self.text("none"),
            Const::Zero => self.text("zeroinitializer"),
            Const::Undef => self.text("undef"),
            Const::Poison => self.text("poison"),
            Const::Aggregate(elements) => match cx.type_kind(ty) {
                TypeKind::Struct(data) => {
                    self.braced(data.body().is_some_and(|body| body.packed), elements, Self::typed_constant)
                }
                TypeKind::Vector(_) => self.text("<").constants(elements).text(">"),
                _ => self.text("[").constants(elements).text("]"),
            },
            Const::Bytes(bytes) => self.text("c").quoted(bytes),
            Const::Splat(lane) => self.text("splat (").constants(&[lane]).text(")"),
            Const::Global(id) => self.global_name(id),
            Const::Intrinsic(intrinsic) => self.text("@llvm.").text(intrinsic.keyword()),
            Const::External(name) => self.text("@").name(cx.bytes(name)),
            Const::Expr(expr) => self.expression(expr, ty),
            Const::BlockAddress(function, label) => self.block_address(function, label, ty),
            Const::DsoLocalEquivalent(id) => self.text("dso_local_equivalent ").global_name(id),
            Const::NoCfi(id) => self.text("no_cfi ").global_name(id),
            Const::PtrAuth(operands) => self.text("ptrauth (").constants(operands).text(")"),
            Const::Asm(asm) => self.inline_asm(asm),
            Const::Metadata(operand) => self.metadata_argument(operand),
        }
    }

    fn block_address(&mut self, function: Global, label: Symbol, ty: Type) -> &mut Self {
        let (cx, numbering) = (self.cx, self.numbering);
        let block = if numbering.is_excerpt {
            cx.bytes(label).split(|&byte| byte == 0).next()
        } else {
            numbering.labels.get(&(function, label)).map(Vec::as_slice)
        };
        match block {
            Some(block) => self.text("blockaddress(").global_name(function).text(", %").text(block),
            // The block is gone, so all that is left to know of its address is that it is not null.
            None => {
                self.text("inttoptr (i32 1 to ").ty(ty);
                self
            }
        }
        .text(")")
    }

    fn inline_asm(&mut self, asm: InlineAsm) -> &mut Self {
        self.text("asm ").text_if(asm.side_effect, "sideeffect ").text_if(asm.align_stack, "alignstack ");
        self.text_if(asm.intel_dialect, "inteldialect ").text_if(asm.unwind, "unwind ");
        self.string(asm.template).text(", ").string(asm.constraints)
    }

    /// The predicate of a comparison, after a space.
    #[inline]
    pub fn predicate(&mut self, op: Op) -> &mut Self {
        match op {
            Op::ICmp(predicate) => self.text(" ").text(predicate.keyword()),
            Op::FCmp(predicate) => self.text(" ").text(predicate.keyword()),
            _ => self,
        }
    }

    fn expression(&mut self, expr: &ConstExpr, ty: Type) -> &mut Self {
        self.text(expr.op.keyword()).flags(expr.flags).predicate(expr.op);
        if let Some((start, end)) = expr.in_range {
            self.display(format_args!(" inrange({start}, {end})"));
        }
        self.text(" (");
        if let Op::Gep(source) = expr.op {
            self.ty(source);
            self.text(", ");
        }
        self.constants(&expr.operands);
        if let Op::Cast(_) = expr.op {
            self.text(" to ").ty(ty);
        }
        self.text(")")
    }

    fn float(&mut self, kind: FloatKind, bits: u128) -> &mut Self {
        let (low, high) = (bits as u64, (bits >> 64) as u64);
        match kind {
            FloatKind::Half => self.display(format_args!("0xH{bits:04X}")),
            FloatKind::BFloat => self.display(format_args!("0xR{bits:04X}")),
            FloatKind::Float => self.double(widen(bits as u32)),
            FloatKind::Double => self.double(low),
            FloatKind::X86Fp80 => self.display(format_args!("0xK{bits:020X}")),
            FloatKind::Fp128 => self.display(format_args!("0xL{low:016X}{high:016X}")),
            FloatKind::PpcFp128 => self.display(format_args!("0xM{low:016X}{high:016X}")),
        }
    }

    /// In decimal if six digits give the number exactly, else as its bits.
    fn double(&mut self, bits: u64) -> &mut Self {
        let decimal = format!("{:.5e}", f64::from_bits(bits));
        match decimal.split_once('e').filter(|_| decimal.parse().map(f64::to_bits) == Ok(bits)) {
            Some((digits, exponent)) => {
                let (sign, exponent) = exponent.strip_prefix('-').map_or(('+', exponent), |rest| ('-', rest));
                self.display(format_args!("{digits}0e{sign}{exponent:0>2}"))
            }
            None => self.display(format_args!("0x{bits:X}")),
        }
    }
}

/// The `double` that equals a `float`. A NaN keeps its payload and stays signalling, which a cast does not promise.
fn widen(bits: u32) -> u64 {
    let value = f32::from_bits(bits);
    if value.is_nan() {
        u64::from(bits >> 31) << 63 | f64::INFINITY.to_bits() | u64::from(bits & 0x7f_ffff) << 29
    } else {
        f64::from(value).to_bits()
    }
}
