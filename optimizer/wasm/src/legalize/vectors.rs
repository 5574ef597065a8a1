//! Vectors of any shape: their lanes, shuffles, bitcasts and reductions, and the fallback to one operation per lane.

use llathe_ir::{Align, BinOp, Flags, IntPredicate, Intrinsic, Op, ReductionOp, Type, Value};

use super::abi::element_type;
use super::lowering::{Lowering, Values};
use super::parts::Split;
use super::shape::Shape;

/// Above this many lanes, one that a variable picks is reached through memory and not through a select for each.
const MAX_SELECTED_LANES: u32 = 4;

impl Lowering<'_, '_> {
    /// The number of lanes or members.
    pub fn len(&self, ty: Type) -> u32 {
        self.cx.element_count(ty).unwrap_or(1) as u32
    }

    /// The integer type with as many bits as all of a scalar or vector.
    pub fn whole_type(&self, ty: Type) -> Type {
        Type::int(self.width(ty) * self.len(ty))
    }

    pub fn lane(&self, vector: Value, index: u32) -> Value {
        let ty = self.type_of(vector);
        let known = self.cx.element(vector, index.into()).or_else(|| self.splat_source(vector));
        known.unwrap_or_else(|| match self.shape(ty) {
            Shape::Packed { .. } | Shape::Mask(_) => self.register_lane(vector, index),
            _ => self.part(vector, index as usize),
        })
    }

    /// The lanes of a vector or the members of an aggregate.
    pub fn elements(&self, value: Value) -> Values {
        (0..self.len(self.type_of(value))).map(|index| self.lane(value, index)).collect()
    }

    /// The vector or aggregate with these elements.
    pub fn with_elements(&self, ty: Type, elements: &[Value]) -> Value {
        match self.shape(ty) {
            _ if elements.iter().all(|element| element.is_const()) => self.cx.aggregate(ty, elements),
            Shape::Packed { .. } | Shape::Mask(_) => self.join_split(ty, self.split_from_lanes(ty, elements)),
            _ => self.join(ty, elements.iter().copied()),
        }
    }

    /// The vector with `scalar` in every lane.
    pub fn splat(&self, ty: Type, scalar: Value) -> Value {
        if scalar.is_const() {
            return self.cx.splat(ty, scalar);
        }
        let vector = self.with_elements(ty, &Values::from_elem(scalar, self.len(ty) as usize));
        self.join_split(ty, Split { splat: Some(scalar), ..self.split(vector) })
    }

    /// The scalar that is known to be in every lane.
    pub fn splat_source(&self, vector: Value) -> Option<Value> {
        self.cx.splat_value(vector).or_else(|| self.splits.borrow().get(&vector)?.splat)
    }

    /// Applies a scalar operation to each lane. Scalar operands go to every lane, and a result may be a struct of vectors.
    pub fn lanewise(&self, ty: Type, operands: &[Value], operation: impl Fn(Type, &[Value]) -> Value) -> Value {
        let cx = self.cx;
        let fields = cx.as_struct(ty).map(|data| data.fields());
        let lane_type = fields.map_or(cx.scalar_type(ty), |fields| {
            cx.struct_type(&fields.iter().map(|&field| cx.scalar_type(field)).collect::<Vec<_>>(), false)
        });
        let result = |index| {
            let pick = |&value: &Value| if self.type_of(value).is_vector() { self.lane(value, index) } else { value };
            operation(lane_type, &operands.iter().map(pick).collect::<Values>())
        };
        let results: Values = (0..self.len(fields.map_or(ty, |fields| fields[0]))).map(result).collect();
        let Some(fields) = fields else { return self.with_elements(ty, &results) };
        let column = |index| results.iter().map(|&result| self.part(result, index)).collect::<Values>();
        self.join(ty, fields.iter().enumerate().map(|(index, &field)| self.with_elements(field, &column(index))))
    }

    pub fn extract_element(&self, vector: Value, index: Value) -> Value {
        let ty = self.type_of(vector);
        let (element, len) = (self.cx.scalar_type(ty), self.len(ty));
        if let Some(index) = self.cx.as_int(index) {
            let index = index.to_u64().filter(|&index| index < len.into());
            return index.map_or_else(|| self.cx.poison(element), |index| self.lane(vector, index as u32));
        }
        let index = self.with_width(index, 32, false);
        if let Some(bits) = self.mask_word(vector) {
            return self.with_width(self.emit(Op::Binary(BinOp::LShr), Type::I32, &[bits, index]), 1, false);
        } else if let Some((_, address)) = self.spill(vector, index) {
            return self.load(element, address, Align::ONE);
        }
        let pick =
            |rest, at: u32| self.select(self.test(IntPredicate::Eq, index, at.into()), self.lane(vector, at), rest);
        (1..len).fold(self.lane(vector, 0), pick)
    }

    /// The lanes of a mask as the bits of an `i32`, if they fit.
    fn mask_word(&self, vector: Value) -> Option<Value> {
        let ty = self.type_of(vector);
        let fits = matches!(self.shape(ty), Shape::Mask(_)) && self.len(ty) <= 32;
        fits.then(|| self.with_width(self.mask_to_int(vector), 32, false))
    }

    pub fn insert_element(&self, vector: Value, value: Value, index: Value) -> Value {
        let ty = self.type_of(vector);
        let (shape, len) = (self.shape(ty), self.len(ty));
        if let Some(index) = self.cx.as_int(index) {
            let Some(index) = index.to_u64().filter(|&index| index < len.into()) else { return self.cx.poison(ty) };
            if let Shape::Lanes(_) = shape {
                let mut lanes = self.parts(vector);
                lanes[index as usize] = value;
                return self.join(ty, lanes);
            }
            if let Some(mut lanes) = self.inserted_lanes(vector).filter(|_| value.is_const()) {
                lanes[index as usize] = value;
                return self.with_elements(ty, &lanes);
            }
            let is_first = self.cx.is_undef_or_poison(vector);
            return if is_first { self.splat(ty, value) } else { self.replace_lane(vector, value, index as u32) };
        }
        let index = self.with_width(index, 32, false);
        if let Some(bits) = self.mask_word(vector) {
            let word = |op, a, b| self.emit(Op::Binary(op), Type::I32, &[a, b]);
            let placed = |bit| word(BinOp::Shl, self.with_width(bit, 32, false), index);
            let others = self.and(bits, self.binary_with(BinOp::Xor, placed(Value::TRUE), -1));
            return self.lower_bitcast(self.with_width(word(BinOp::Or, others, placed(value)), len, false), ty);
        } else if let Some((slot, address)) = self.spill(vector, index) {
            self.store(value, address, Align::ONE);
            return self.load(ty, slot, Align::covering(16));
        }
        let pick = |at: u32| self.select(self.test(IntPredicate::Eq, index, at.into()), value, self.lane(vector, at));
        self.with_elements(ty, &(0..len).map(pick).collect::<Values>())
    }

    /// The lanes of a short vector that was filled one by one, so that its constants can be set first and at once.
    fn inserted_lanes(&self, mut vector: Value) -> Option<Values> {
        let len = Some(self.len(self.type_of(vector)) as usize).filter(|&len| len <= 16)?;
        let (f, mut known) = (self.f(), vec![None; len]);
        for _ in 0..len {
            let Some((Op::InsertElement, &[earlier, scalar, lane])) = f.def(vector) else { break };
            known.get_mut(self.cx.as_u64(lane).filter(|_| f.has_one_use(vector))? as usize)?.get_or_insert(scalar);
            vector = earlier;
        }
        known.iter().zip(0..).map(|(lane, index)| lane.or_else(|| self.cx.element(vector, index))).collect()
    }

    /// Stores a long vector in scratch memory. Gives its address and that of a lane, which stays in bounds.
    fn spill(&self, vector: Value, index: Value) -> Option<(Value, Value)> {
        let ty = self.type_of(vector);
        let Shape::Packed { lane_bits, len } = self.shape(ty) else { return None };
        let (room, align) =
            (Some(len).filter(|&len| len > MAX_SELECTED_LANES)?.next_power_of_two(), Align::covering(16));
        let slot = self.scratch((room * lane_bits / 8).into(), align);
        self.store(vector, slot, align);
        let index = self.binary_with(BinOp::And, index, room - 1);
        Some((slot, self.emit(Op::Gep(Type::int(lane_bits)), Type::PTR, &[slot, index])))
    }

    pub fn lower_shuffle(&self, ty: Type, first: Value, second: Value, mask: Value) -> Value {
        let index = |at: u32| self.cx.as_u64(self.cx.element(mask, at.into())?).map(|index| index as u32);
        self.shuffle(first, second, &(0..self.len(ty)).map(index).collect::<Vec<_>>())
    }

    /// The lanes of two vectors at these positions; `None` for one that does not matter.
    pub fn shuffle(&self, first: Value, second: Value, positions: &[Option<u32>]) -> Value {
        let source = self.type_of(first);
        let (element, len) = (self.cx.scalar_type(source), self.len(source));
        let ty = self.cx.vector_type(element, positions.len() as u32);
        let locate = |position: &Option<u32>| {
            let found = position.map(|position| (if position < len { first } else { second }, position % len));
            found.filter(|&(vector, _)| !self.cx.is_undef_or_poison(vector))
        };
        let lanes: Vec<Option<(Value, u32)>> = positions.iter().map(locate).collect();
        let mut scalars = lanes.iter().flatten().map(|&(vector, _)| self.splat_source(vector));
        if let Some(Some(scalar)) = scalars.next()
            && scalars.all(|other| other == Some(scalar))
        {
            return self.splat(ty, scalar);
        }
        if let Shape::Lanes(_) = self.shape(ty) {
            let scalar = |lane: &Option<(Value, u32)>| {
                lane.map_or(self.cx.poison(element), |(vector, at)| self.lane(vector, at))
            };
            return self.join(ty, lanes.iter().map(scalar));
        }
        self.shuffle_registers(ty, [first, second], &lanes)
    }

    /// The lanes of a vector at these positions.
    pub fn pick_lanes(&self, vector: Value, positions: impl Iterator<Item = u32>) -> Value {
        self.shuffle(vector, vector, &positions.map(Some).collect::<Vec<_>>())
    }

    pub fn lower_bitcast(&self, value: Value, to: Type) -> Value {
        let from = self.type_of(value);
        match (self.shape(from), self.shape(to)) {
            _ if from == to => value,
            _ if self.cx.scalar_type(from).is_ptr() => self.with_elements_of(value, to),
            (Shape::Packed { .. }, Shape::Packed { .. }) => self.join(to, self.parts(value)),
            (Shape::Soft(_), _) => self.bitcast(self.part(value, 0), to),
            (_, Shape::Soft(width)) => self.join(to, [self.bitcast(value, Type::int(width))]),
            (Shape::Packed { .. }, _) if to.is_int() => self.registers_to_int(value, to),
            (_, Shape::Packed { .. }) if from.is_int() => self.int_to_registers(value, to),
            (Shape::Mask(_), _) if to.is_int() => self.mask_to_int(value),
            (Shape::Lanes(_), _) if to.is_int() => {
                // A poison lane may have stray upper bits, which must not reach its neighbours.
                let bits = |lane| self.bits_of(self.emit(Op::Freeze, self.type_of(lane), &[lane]));
                self.concatenate(&self.parts(value).into_iter().map(bits).collect::<Values>())
            }
            (_, Shape::Lanes(len) | Shape::Mask(len)) if from.is_int() => {
                let (element, width) = (element_type(self.cx, to, 0), self.width(to));
                let lane = |index| self.with_bits(element, self.slice(value, index * width, width));
                self.with_elements(to, &(0..len).map(lane).collect::<Values>())
            }
            _ => self.bitcast(self.bitcast(value, self.whole_type(from)), to),
        }
    }

    /// Converts between a pointer and a vector of one.
    fn with_elements_of(&self, value: Value, to: Type) -> Value {
        if to.is_vector() { self.splat(to, value) } else { self.lane(value, 0) }
    }

    /// Lowers a `vector.reduce` intrinsic.
    pub fn reduce(&self, id: Intrinsic, args: &[Value]) -> Option<Value> {
        let op = id.reduction()?;
        let combine = |a, b| match op {
            ReductionOp::Binary(op) => self.binary(op, a, b),
            ReductionOp::MinMax(id) => self.compute(id, &[a, b]),
        };
        let (&(mut vector), start) = args.split_last()?;
        if let Shape::Mask(_) = self.shape(self.type_of(vector)) {
            return Some(self.reduce_mask(id, vector));
        }
        while id == Intrinsic::ReduceAdd
            && let Some(sums) = self.pair_sums(vector)
        {
            vector = sums;
        }
        // A floating-point sum or product goes in order, unless it may be reassociated.
        let is_ordered = !start.is_empty() && !self.flags.get().contains(Flags::REASSOC);
        while let Shape::Packed { len, .. } = self.shape(self.type_of(vector))
            && !is_ordered
            && len % 2 == 0
        {
            vector = combine(self.pick_lanes(vector, 0..len / 2), self.pick_lanes(vector, len / 2..len));
        }
        start.iter().copied().chain(self.elements(vector)).reduce(combine)
    }
}
