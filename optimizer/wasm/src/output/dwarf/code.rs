//! What a unit says about code: its line table, and the ranges of its functions, blocks and inlined calls.

use std::ops::Range;

use gimli::constants::*;
use gimli::write::{self, Address, AttributeValue, RangeList};
use llathe_ir::{Md, Sort, Symbol};
use rustc_hash::FxHashSet;

use super::Target;
use super::entries::{Entry, UnitWriter};
use crate::debug::{FunctionInfo, Scope};
use crate::output::sections::Marks;

#[derive(Clone, Copy)]
pub(super) struct Function<'a> {
    pub info: &'a FunctionInfo,
    pub marks: &'a Marks,
}

impl Function<'_> {
    pub fn address(self, offset: u32) -> Address {
        Target::Code(self.marks.id).address(offset)
    }

    /// The offsets of some runs, unless they have no code. The first run takes in the declarations of the locals.
    pub fn bytes(self, runs: &Range<u32>) -> Option<Range<u32>> {
        let offset = |run: u32| if run == 0 { 0 } else { self.marks.runs[run as usize] };
        Some(offset(runs.start)..offset(runs.end)).filter(|bytes| !bytes.is_empty())
    }

    fn size(self) -> u32 {
        self.marks.runs[self.marks.runs.len() - 1]
    }
}

impl UnitWriter<'_, '_> {
    pub fn add_functions(&mut self, functions: &[Function]) {
        let mut defined = FxHashSet::default();
        for Function { info, .. } in functions {
            let inlined = info.scopes.iter().filter(|scope| scope.call.is_some()).map(|scope| scope.node);
            let is_copy = !defined.insert(info.scopes[0].node);
            self.abstract_subprograms.extend(inlined.chain(is_copy.then_some(info.scopes[0].node)));
        }
        for &function in functions {
            self.add_lines(function);
            self.add_scopes(function);
        }
        if !functions.is_empty() {
            let whole = |function: &Function| write::Range::StartLength {
                begin: function.address(0),
                length: function.size().into(),
            };
            let ranges = self.unit.ranges.add(RangeList(functions.iter().map(whole).collect()));
            self.set(self.root(), DW_AT_low_pc, AttributeValue::Address(Address::Constant(0)));
            self.set(self.root(), DW_AT_ranges, AttributeValue::RangeListRef(ranges));
        }
    }

    /// Each function is a sequence, so that a linker can drop it alone.
    fn add_lines(&mut self, function: Function) {
        let (cx, subprogram) = (self.cx, function.info.scopes[0].node);
        let first_line = self.number(subprogram, self.words.keys.scope_line).or(self.number(subprogram, Symbol::LINE));
        self.unit.line_program.begin_sequence(Some(function.address(0)));
        let mut previous = (self.file_of(subprogram), first_line.unwrap_or(0), 0);
        self.add_row(0, previous, true, false);
        let (mut is_in_prologue, mut statement) = (true, None);
        for (run, location) in
            function.marks.runs.windows(2).zip(&function.info.locations).filter(|(run, _)| run[0] < run[1])
        {
            let place = match location.and_then(|location| cx.md_location(location)) {
                Some(location) if location.line != 0 => {
                    (self.file_of(location.scope), location.line.into(), location.column.into())
                }
                None if is_in_prologue => continue,
                _ => (previous.0, 0, 0),
            };
            let ends_prologue = place.1 != 0 && std::mem::take(&mut is_in_prologue);
            if std::mem::replace(&mut previous, place) != place || ends_prologue {
                let is_statement = place.1 != 0 && statement.replace((place.0, place.1)) != Some((place.0, place.1));
                self.add_row(run[0], place, is_statement, ends_prologue);
            }
        }
        self.unit.line_program.end_sequence(function.size().into());
    }

    fn add_row(
        &mut self,
        offset: u32,
        (file, line, column): (Option<write::FileId>, u64, u64),
        is_statement: bool,
        ends_prologue: bool,
    ) {
        let program = &mut self.unit.line_program;
        let file = file.or_else(|| Some(program.files().next()?.0)).expect("a unit has its own file");
        let row = program.row();
        (row.address_offset, row.file, row.line, row.column) = (offset.into(), file, line, column);
        (row.is_statement, row.prologue_end) = (is_statement, ends_prologue);
        program.generate_row();
    }

    fn add_scopes(&mut self, function: Function) {
        // For each scope: its entry or that around it, and whether it lies in a copy of an abstract subprogram.
        let mut placed: Vec<Option<(Entry, bool)>> = Vec::with_capacity(function.info.scopes.len());
        for scope in &function.info.scopes {
            let bytes: Vec<Range<u32>> = scope.runs.iter().filter_map(|runs| function.bytes(runs)).collect();
            let parent = placed.get(scope.parent as usize).copied();
            let own = match parent {
                _ if bytes.is_empty() => None,
                None => self.add_subprogram(function, scope.node),
                Some(parent) if scope.call.is_none() && (scope.variables.is_empty() || !self.is_full) => {
                    placed.push(parent);
                    continue;
                }
                Some(parent) => parent.map(|(parent, is_copy)| self.add_inner_scope(scope, parent, is_copy)),
            };
            placed.push(own);
            let Some((entry, is_copy)) = own else { continue };
            self.set_ranges(entry, function, &bytes);
            let mut variables: Vec<_> = scope.variables.iter().filter(|_| self.is_full).collect();
            variables.sort_on(|variable| self.number(variable.node, self.words.keys.arg).unwrap_or(u64::MAX));
            for variable in variables {
                let own = match is_copy {
                    true => self.tag(variable.node).map(|tag| self.add_instance(entry, tag, variable.node)),
                    false => self.entry_in(entry, variable.node),
                };
                own.inspect(|&own| self.set_place(own, &variable.place, function));
            }
        }
    }

    /// Adds an entry that has all but its addresses from the abstract one of `node`.
    fn add_instance(&mut self, parent: Entry, tag: gimli::DwTag, node: Md) -> Entry {
        let entry = self.add(parent, tag);
        self.set_reference(entry, DW_AT_abstract_origin, Some(node));
        entry
    }

    fn add_subprogram(&mut self, function: Function, node: Md) -> Option<(Entry, bool)> {
        let is_copy = self.abstract_subprograms.contains(&node);
        let entry = if is_copy { self.add_instance(self.root(), DW_TAG_subprogram, node) } else { self.entry(node)? };
        if self.is_full {
            self.set_frame_base(entry, function);
        }
        Some((entry, is_copy))
    }

    fn add_inner_scope(&mut self, scope: &Scope, parent: Entry, is_copy: bool) -> (Entry, bool) {
        let Some(call) = scope.call.and_then(|call| self.cx.md_location(call)) else {
            let own = (!is_copy).then(|| self.entry_in(parent, scope.node)).flatten();
            return (own.unwrap_or_else(|| self.add_instance(parent, DW_TAG_lexical_block, scope.node)), is_copy);
        };
        let entry = self.add_instance(parent, DW_TAG_inlined_subroutine, scope.node);
        self.file_of(call.scope)
            .inspect(|&file| self.set(entry, DW_AT_call_file, AttributeValue::FileIndex(Some(file))));
        self.set(entry, DW_AT_call_line, AttributeValue::Udata(call.line.into()));
        self.set(entry, DW_AT_call_column, AttributeValue::Udata(call.column.into()));
        (entry, true)
    }

    fn set_ranges(&mut self, entry: Entry, function: Function, bytes: &[Range<u32>]) {
        if let [only] = bytes {
            self.set(entry, DW_AT_low_pc, AttributeValue::Address(function.address(only.start)));
            return self.set(entry, DW_AT_high_pc, AttributeValue::Data4(only.end - only.start));
        }
        let base = write::Range::BaseAddress { address: function.address(0) };
        let pairs = bytes.iter().map(|it| write::Range::OffsetPair { begin: it.start.into(), end: it.end.into() });
        let list = self.unit.ranges.add(RangeList([base].into_iter().chain(pairs).collect()));
        self.set(entry, DW_AT_ranges, AttributeValue::RangeListRef(list));
    }
}
