//! The table of types. A typed pointer is read as `ptr`.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::blocks::BlockReader;
use super::error::{at, entry, fail, missing, unknown};
use super::fields::{Fields, int_width, pointer_type, text};
use crate::bitcode::format::codes::types::*;
use crate::read::types::{is_element, is_first_class, is_result, parts, type_depth};
use crate::read::{MAX_NESTING, Parsed};
use crate::text::type_to_string;
use crate::{Context, FloatKind, StructBody, Symbol, TargetType, Type, VectorType};

/// A type without a name is written out wherever it is printed, so types that share parts could grow without bound.
const MAX_PARTS: u64 = 1 << 20;

/// Each type by its number; `None` only while the table is being read.
#[derive(Default)]
pub(super) struct Types(Vec<Option<Type>>);

struct TypeRecord {
    code: u64,
    name: Symbol,
    fields: SmallVec<[u64; 4]>,
    offset: usize,
}

impl Types {
    pub fn read(cx: &Context, mut block: BlockReader) -> Parsed<Self> {
        // Named structs are made first, as through a typed pointer one can be used before its record.
        let (mut types, mut records, mut name, mut names) = (Self::default(), Vec::new(), None, FxHashSet::default());
        block.each_record(&mut |block, code, fields| {
            match code {
                COUNT => {}
                NAME => name = Some(cx.symbol(text(fields))),
                _ => {
                    let (name, is_named) = (name.take().unwrap_or_default(), matches!(code, OPAQUE | NAMED_STRUCT));
                    if is_named && name != Symbol::EMPTY && !names.insert(name) {
                        return fail(format!("the type `%{}` is defined twice", cx.text(name)));
                    }
                    types.0.push(is_named.then(|| cx.named_struct_type(name)));
                    records.push(TypeRecord { code, name, fields: fields.into(), offset: block.offset() });
                }
            }
            Ok(())
        })?;
        for (index, record) in records.iter().enumerate() {
            types.0[index] = Some(types.build(cx, record, index).map_err(at(record.offset))?);
        }
        let (mut depths, mut sizes) = (FxHashMap::default(), FxHashMap::default());
        for (&ty, record) in types.0.iter().flatten().zip(&records) {
            let measured = type_depth(cx, ty, MAX_NESTING, &mut depths).and_then(|_| count_parts(cx, ty, &mut sizes));
            measured.or_else(|problem| fail(format!("a type {problem}"))).map_err(at(record.offset))?;
        }
        Ok(types)
    }

    #[inline]
    pub fn get(&self, number: u64) -> Parsed<Type> {
        entry(&self.0, "type", number)?.map_or_else(|| missing("type", number), Ok)
    }

    /// Type `number`, which has to be one that `fits` the description `wanted`.
    #[inline]
    pub fn fitting(&self, cx: &Context, number: u64, fits: impl Fn(Type) -> bool, wanted: &str) -> Parsed<Type> {
        let ty = self.get(number)?;
        if fits(ty) { Ok(ty) } else { unfit(cx, ty, wanted) }
    }

    #[inline]
    pub fn element(&self, cx: &Context, number: u64) -> Parsed<Type> {
        self.fitting(cx, number, is_element, "a type that memory can hold")
    }

    #[inline]
    pub fn function(&self, cx: &Context, number: u64) -> Parsed<Type> {
        self.fitting(cx, number, Type::is_function, "a function type")
    }

    fn build(&self, cx: &Context, record: &TypeRecord, index: usize) -> Parsed<Type> {
        let mut fields = Fields(&record.fields);
        let ty = match record.code {
            VOID => Type::VOID,
            LABEL => Type::LABEL,
            METADATA => Type::METADATA,
            TOKEN => Type::TOKEN,
            X86_AMX => Type::X86_AMX,
            X86_MMX => cx.vector_type(Type::I64, 1),
            HALF => Type::HALF,
            BFLOAT => Type::float(FloatKind::BFloat),
            FLOAT => Type::FLOAT,
            DOUBLE => Type::DOUBLE,
            X86_FP80 => Type::float(FloatKind::X86Fp80),
            FP128 => Type::FP128,
            PPC_FP128 => Type::float(FloatKind::PpcFp128),
            INTEGER => Type::int(int_width(fields.next()?)?),
            TYPED_POINTER => fields.next().and_then(|_pointee| pointer_type(fields.optional()))?,
            POINTER => pointer_type(fields.next()?)?,
            ARRAY => {
                let len = fields.next()?;
                cx.array_type(self.element(cx, fields.next()?)?, len)
            }
            VECTOR => {
                let Ok(len @ 1..) = u32::try_from(fields.next()?) else {
                    return fail("a vector has no or too many lanes");
                };
                let is_lane = |ty: Type| is_element(ty) && !ty.is_aggregate() && !ty.is_vector();
                let element = self.fitting(cx, fields.next()?, is_lane, "a scalar type")?;
                cx.vector_type_of(VectorType { element, len, scalable: fields.optional() != 0 })
            }
            OPAQUE => self.get(index as u64)?,
            LITERAL_STRUCT | NAMED_STRUCT => {
                let packed = fields.next()? != 0;
                let members = fields.rest().iter().map(|&ty| self.element(cx, ty)).collect::<Parsed<Box<_>>>()?;
                let Some(named) = self.0[index] else { return Ok(cx.struct_type(&members, packed)) };
                cx.set_struct_body(named, StructBody { fields: members, packed });
                named
            }
            FUNCTION => {
                let variadic = fields.next()? != 0;
                let result = self.fitting(cx, fields.next()?, is_result, "a type that a function can return")?;
                let params =
                    fields.rest().iter().map(|&ty| self.fitting(cx, ty, is_first_class, "the type of a value"));
                cx.function_type(result, &params.collect::<Parsed<SmallVec<[Type; 8]>>>()?, variadic)
            }
            TARGET => {
                let count = fields.next()?;
                let types = fields.take(count)?.iter().map(|&ty| self.get(ty)).collect::<Parsed<_>>()?;
                let ints = fields.rest().iter().map(|&int| int as u32).collect();
                cx.target_type(TargetType { name: record.name, types, ints })
            }
            code => return unknown("kind of type", code),
        };
        fields.finish().map(|()| ty)
    }
}

#[cold]
pub(super) fn unfit<T>(cx: &Context, found: Type, wanted: &str) -> Parsed<T> {
    fail(format!("expected {wanted}, but the type is `{}`", type_to_string(cx, found)))
}

#[cold]
pub(super) fn wrong_type<T>(cx: &Context, found: Type, wanted: Type) -> Parsed<T> {
    unfit(cx, found, &format!("`{}`", type_to_string(cx, wanted)))
}

/// Notes how many parts `ty` has when it is written out. `sizes` has those of the earlier types.
fn count_parts(cx: &Context, ty: Type, sizes: &mut FxHashMap<Type, u64>) -> Result<(), String> {
    let size = 1 + parts(cx, ty).map(|part| sizes.get(&part).copied().unwrap_or(1)).sum::<u64>();
    if size > MAX_PARTS {
        return Err(format!("has more than {MAX_PARTS} parts"));
    } else if size > 1 && cx.as_struct(ty).is_none_or(|data| data.name.is_none()) {
        sizes.insert(ty, size);
    }
    Ok(())
}
