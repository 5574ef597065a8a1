//! Follows a field of an aggregate value back through the `insertvalue`s that built it.

use llathe_ir::{Function, Op, Value};

/// Enough for the flattened array descriptors that front ends build field by field.
const MAX_STEPS: usize = 64;

/// A value, and a path in it, that is the field at `path` of `aggregate`. The path is empty if the field itself was
/// found. `resolve` may give an equal value for each one that is met.
pub(crate) fn inserted_field<'p>(
    f: Function<'_>,
    aggregate: Value,
    mut path: &'p [Value],
    resolve: impl Fn(Value) -> Value,
) -> (Value, &'p [Value]) {
    let mut value = resolve(aggregate);
    for _ in 0..MAX_STEPS {
        let Some((Op::InsertValue, [outer, field, written @ ..])) = f.def(value) else { break };
        if let Some(rest) = path.strip_prefix(written) {
            (value, path) = (resolve(*field), rest);
        } else if written.starts_with(path) {
            break;
        } else {
            value = resolve(*outer);
        }
    }
    (value, path)
}
