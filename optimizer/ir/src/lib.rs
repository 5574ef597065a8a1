//! LLVM IR for llathe: data structures, editor, evaluator, verifier, reader and printer.
