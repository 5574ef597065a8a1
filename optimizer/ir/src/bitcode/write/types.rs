//! The table of types, in which each comes after its parts.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Writer;
use super::stream::Stream;
use crate::bitcode::format::codes::id;
use crate::bitcode::format::codes::types::*;
use crate::read::types::parts;
use crate::text::used_structs;
use crate::write::{Tag, unique_tags, with_suffix};
use crate::{FloatKind, Symbol, Type, TypeKind};

impl Writer<'_> {
    /// The number of a type. The readers limit how deeply it nests.
    pub(super) fn ty(&mut self, ty: Type) -> u64 {
        self.types.get(ty).unwrap_or_else(|| {
            parts(self.cx, ty).for_each(|part| _ = self.ty(part));
            self.types.number(ty)
        })
    }

    pub(super) fn types_block(&self) -> Stream {
        let (cx, tags) = (self.cx, self.struct_tags());
        let (mut block, mut fields) = (Stream::new(id::TYPES), Vec::new());
        block.record(COUNT, &[self.types.len()]);
        for &ty in self.types.items() {
            let mut name = Symbol::EMPTY;
            let (code, first) = match cx.type_kind(ty) {
                TypeKind::Void => (VOID, None),
                TypeKind::Label => (LABEL, None),
                TypeKind::Metadata => (METADATA, None),
                TypeKind::Token => (TOKEN, None),
                TypeKind::X86Amx => (X86_AMX, None),
                TypeKind::Float(kind) => (float_code(kind), None),
                TypeKind::Int(width) => (INTEGER, Some(width.into())),
                TypeKind::Ptr(space) => (POINTER, Some(space.into())),
                TypeKind::Vector(shape) => (VECTOR, Some(shape.len.into())),
                TypeKind::Array { len, .. } => (ARRAY, Some(len)),
                TypeKind::Function(signature) => (FUNCTION, Some(signature.variadic.into())),
                TypeKind::Struct(data) => {
                    name = data.name.unwrap_or_default();
                    let code = if data.name.is_none() { LITERAL_STRUCT } else { NAMED_STRUCT };
                    data.body().map_or((OPAQUE, Some(0)), |body| (code, Some(body.packed.into())))
                }
                TypeKind::Target(data) => {
                    name = data.name;
                    (TARGET, Some(data.types.len() as u64))
                }
            };
            fields.clear();
            fields.extend(first);
            parts(cx, ty).for_each(|part| fields.push(self.types.get(part).expect("it came before")));
            match cx.type_kind(ty) {
                TypeKind::Vector(shape) if shape.scalable => fields.push(1),
                TypeKind::Target(data) => data.ints.iter().for_each(|&int| fields.push(int.into())),
                _ => {}
            }
            match (cx.bytes(name), tags.get(&ty)) {
                ([], _) => {}
                (name, None | Some(0)) => block.text_record(NAME, &[], name),
                (name, Some(&tag)) => block.text_record(NAME, &[], &with_suffix(name, tag)),
            }
            block.record(code, &fields);
        }
        block
    }

    /// If struct types have the same name, the suffixes that the printer tells them apart by.
    fn struct_tags(&self) -> FxHashMap<Type, Tag> {
        let (cx, mut seen) = (self.cx, FxHashSet::default());
        let name = |&ty: &Type| cx.as_struct(ty).and_then(|data| data.name).unwrap_or_default();
        if self.types.items().iter().map(name).all(|name| name == Symbol::EMPTY || seen.insert(name)) {
            return FxHashMap::default();
        }
        let structs = used_structs(self.module);
        structs.iter().copied().zip(unique_tags(structs.iter().map(|ty| cx.bytes(name(ty))))).collect()
    }
}

fn float_code(kind: FloatKind) -> u64 {
    match kind {
        FloatKind::Half => HALF,
        FloatKind::BFloat => BFLOAT,
        FloatKind::Float => FLOAT,
        FloatKind::Double => DOUBLE,
        FloatKind::X86Fp80 => X86_FP80,
        FloatKind::Fp128 => FP128,
        FloatKind::PpcFp128 => PPC_FP128,
    }
}
