//! Sizes, alignments and offsets of types under the module's data layout.
//!
//! A size is `None` when it is not one fixed number: the type is unsized, scalable or larger than 2⁶⁴ bytes.

use smallvec::SmallVec;

use super::data_layout::Alignments;
use super::types::TypeData;
use super::{Align, Context, DataLayout, StructType, TargetType, Type, TypeKind};
use crate::Value;

/// Where the fields of a struct are.
#[derive(Clone, Debug)]
pub struct StructLayout {
    /// The size in bytes, with padding at the end.
    pub size: u64,
    /// The alignment that the fields need.
    pub align: Align,
    /// The offset of each field in bytes.
    pub offsets: Box<[u64]>,
}

impl StructLayout {
    /// The last field that starts at or before `offset`.
    pub fn field_at(&self, offset: u64) -> Option<usize> {
        self.offsets.partition_point(|&start| start <= offset).checked_sub(1)
    }
}

/// The offset of a `getelementptr` in bytes: `constant + Σ index × scale`. Each index is sign-extended or truncated
/// to the index width of the pointer, and the sum wraps at that width.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GepOffset {
    /// The sum of the constant terms, sign-extended from the index width.
    pub constant: i64,
    /// Each index that is not a scalar integer constant, with its scale.
    pub scaled: SmallVec<[(Value, u64); 2]>,
}

impl Context {
    /// The module's data layout.
    #[inline]
    pub fn data_layout(&self) -> &DataLayout {
        &self.data_layout
    }

    /// Replaces the data layout.
    pub fn set_data_layout(&mut self, layout: DataLayout) {
        self.data_layout = layout;
        self.types.for_each_mut(|data| {
            if let TypeData::Struct(data) = data {
                data.layout.take();
            }
        });
    }

    /// The integer type in which offsets from a scalar pointer of type `pointer` are computed.
    #[inline]
    pub fn index_type(&self, pointer: Type) -> Type {
        Type::int(self.data_layout.index_bits(pointer.address_space().unwrap_or(0)))
    }

    /// The number of bits in a value of `ty`.
    #[inline]
    pub fn size_in_bits(&self, ty: Type) -> Option<u64> {
        match (ty.int_width(), ty.address_space()) {
            (Some(width), _) => Some(width.into()),
            (_, Some(space)) => Some(self.data_layout.pointer_bits(space).into()),
            _ => self.other_bits(ty),
        }
    }

    fn other_bits(&self, ty: Type) -> Option<u64> {
        match self.type_kind(ty) {
            TypeKind::Float(kind) => Some(kind.bits().into()),
            TypeKind::Vector(shape) if !shape.scalable => {
                Some(self.size_in_bits(shape.element)? * u64::from(shape.len))
            }
            TypeKind::Array { .. } | TypeKind::Struct(_) => self.store_size(ty)?.checked_mul(8),
            _ => None,
        }
    }

    /// The number of bytes that a store of `ty` may write.
    #[inline]
    pub fn store_size(&self, ty: Type) -> Option<u64> {
        if ty.is_aggregate() { self.aggregate_size(ty) } else { Some(self.size_in_bits(ty)?.div_ceil(8)) }
    }

    fn aggregate_size(&self, ty: Type) -> Option<u64> {
        match self.type_kind(ty) {
            TypeKind::Array { element, len } => self.alloc_size(element)?.checked_mul(len),
            _ => Some(self.struct_layout(ty)?.size),
        }
    }

    /// The distance in bytes between two elements of type `ty` in an array.
    #[inline]
    pub fn alloc_size(&self, ty: Type) -> Option<u64> {
        match ty {
            // LangRef fixes the alignment of a byte.
            Type::I8 => Some(1),
            _ => self.padded_size(ty),
        }
    }

    fn padded_size(&self, ty: Type) -> Option<u64> {
        match self.struct_layout(ty) {
            // Only the layout's alignment for aggregates could add padding.
            Some(layout) if self.data_layout.aggregate.abi == Align::ONE => Some(layout.size),
            None if ty.is_aggregate() => self.aggregate_size(ty),
            _ => self.abi_align(ty).round_up(self.store_size(ty)?),
        }
    }

    /// The alignment that the ABI gives `ty`.
    #[inline]
    pub fn abi_align(&self, ty: Type) -> Align {
        self.alignments(ty).abi
    }

    /// The alignment that an alloca or variable of `ty` gets when it states none.
    pub fn preferred_align(&self, ty: Type) -> Align {
        self.alignments(ty).preferred
    }

    fn alignments(&self, ty: Type) -> Alignments {
        let layout = &self.data_layout;
        let both = |align| Alignments { abi: align, preferred: align };
        let listed_or_natural = |table: &[(u32, Alignments)], bits: u64| {
            let listed = table.iter().find(|entry| u64::from(entry.0) == bits);
            listed.map_or_else(|| both(Align::covering(bits.div_ceil(8))), |entry| entry.1)
        };
        match self.type_kind(ty) {
            TypeKind::Int(width) => {
                layout.ints.iter().find(|entry| entry.0 >= width).unwrap_or(&layout.ints[layout.ints.len() - 1]).1
            }
            TypeKind::Ptr(space) => layout.pointer(space).align,
            TypeKind::Float(kind) => listed_or_natural(&layout.floats, kind.bits().into()),
            TypeKind::Vector(shape) => {
                let lane = match self.type_kind(shape.element) {
                    TypeKind::Target(data) => self.stand_in(data),
                    _ => shape.element,
                };
                listed_or_natural(&layout.vectors, self.size_in_bits(lane).unwrap_or(8) * u64::from(shape.len))
            }
            TypeKind::Array { element, .. } => self.alignments(element),
            TypeKind::Struct(data) if data.body().is_some_and(|body| body.packed) => {
                Alignments { abi: Align::ONE, preferred: layout.aggregate.preferred }
            }
            TypeKind::Struct(data) => {
                // A struct of scalable vectors or target types has an alignment but no layout.
                let of_leaves =
                    || data.fields().iter().filter(|field| !field.is_aggregate()).map(|&f| self.abi_align(f)).max();
                let fields = self.struct_layout(ty).map(|layout| layout.align).or_else(of_leaves).unwrap_or_default();
                Alignments { abi: fields.max(layout.aggregate.abi), preferred: fields.max(layout.aggregate.preferred) }
            }
            TypeKind::X86Amx => both(Align::covering(64)),
            TypeKind::Target(data) => self.alignments(self.stand_in(data)),
            TypeKind::Label => layout.pointer(0).align,
            _ => both(Align::ONE),
        }
    }

    /// A type that is aligned as a target extension type is. Their sizes stay unknown, so passes leave them whole.
    fn stand_in(&self, data: &TargetType) -> Type {
        let number = |index: usize| data.ints.get(index).copied().unwrap_or(0);
        match self.bytes(data.name) {
            b"aarch64.svcount" => self.vector_type(Type::I1, 16),
            b"amdgcn.named.barrier" => self.vector_type(Type::I32, 4),
            b"riscv.vector.tuple" => {
                let bytes = data.types.first().and_then(|&field| self.as_vector(field)).map_or(0, |field| field.len);
                self.vector_type(Type::I8, bytes.max(8).saturating_mul(number(0).max(1)))
            }
            b"spirv.Type" if number(1) > 0 && (1..=Type::MAX_INT_WIDTH).contains(&number(2)) => Type::int(number(2)),
            b"spirv.Type" | b"llvm.test.vectorelement" => Type::I32,
            b"spirv.Padding" | b"dx.Padding" => Type::I8,
            _ => Type::PTR,
        }
    }

    /// The layout of a struct type.
    #[inline]
    pub fn struct_layout(&self, ty: Type) -> Option<&StructLayout> {
        let data = self.as_struct(ty)?;
        data.layout.get().map_or_else(|| self.lay_out(data), Option::as_ref)
    }

    #[cold]
    fn lay_out<'a>(&self, data: &'a StructType) -> Option<&'a StructLayout> {
        let body = data.body()?;
        let compute = || {
            let (mut size, mut align) = (0, Align::ONE);
            let mut offsets = Vec::with_capacity(body.fields.len());
            for &field in &body.fields {
                let field_align = if body.packed { Align::ONE } else { self.abi_align(field) };
                align = align.max(field_align);
                size = field_align.round_up(size)?;
                offsets.push(size);
                size = size.checked_add(self.alloc_size(field)?)?;
            }
            Some(StructLayout { size: align.round_up(size)?, align, offsets: offsets.into() })
        };
        data.layout.get_or_init(compute).as_ref()
    }

    /// The type and byte offset of field or element `index` of a struct, array or vector.
    pub fn element_offset(&self, ty: Type, index: u64) -> Option<(Type, u64)> {
        let element = self.element_type(ty, index)?;
        let offset = match self.struct_layout(ty) {
            Some(layout) => layout.offsets[index as usize],
            None if ty.is_struct() => return None,
            None => self.stride(ty, element)?.wrapping_mul(index),
        };
        Some((element, offset))
    }

    /// Lanes of a vector have no padding between them, so only whole bytes can be addressed.
    fn stride(&self, container: Type, element: Type) -> Option<u64> {
        if container.is_vector() {
            self.size_in_bits(element).filter(|bits| bits % 8 == 0).map(|bits| bits / 8)
        } else {
            self.alloc_size(element)
        }
    }

    /// The offset that `indices` add to a pointer of type `pointer` (or a vector of such) to a `source`.
    /// `None` if a size is not fixed, or the index width is above 64.
    pub fn gep_offset(&self, pointer: Type, source: Type, indices: &[Value]) -> Option<GepOffset> {
        let unused_bits = 64u32.checked_sub(self.data_layout.index_bits(self.scalar_type(pointer).address_space()?))?;
        let mut offset = GepOffset::default();
        let mut container = None;
        for &index in indices {
            if let Some(ty) = container.filter(|ty: &Type| ty.is_struct()) {
                let (field, start) = self.element_offset(ty, self.as_u64(self.splat_value(index).unwrap_or(index))?)?;
                offset.constant = offset.constant.wrapping_add(start as i64);
                container = Some(field);
                continue;
            }
            let element = container.map_or(Some(source), |ty| self.element_type(ty, 0))?;
            let scale = self.stride(container.unwrap_or(Type::VOID), element)?;
            match self.as_i64(index) {
                Some(count) => offset.constant = offset.constant.wrapping_add(count.wrapping_mul(scale as i64)),
                None => offset.scaled.push((index, scale)),
            }
            container = Some(element);
        }
        offset.constant = offset.constant << unused_bits >> unused_bits;
        Some(offset)
    }
}
