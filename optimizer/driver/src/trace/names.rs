//! The names that globals have throughout a trace.

use llathe_ir::{Context, Global, GlobalKind, Symbol};

/// Each global keeps the name under which it was first asked for. An unnamed one has a number: in the input the one that
/// it is printed with, which later changes whenever an earlier one is deleted.
#[derive(Default)]
pub(super) struct Names {
    /// By global, and empty until it is needed.
    names: Vec<String>,
    numbers: u32,
}

impl Names {
    /// Numbers the unnamed globals that are new, in the order in which they are printed.
    pub(super) fn add_new(&mut self, cx: &Context) {
        let known = self.names.len();
        self.names.resize(cx.global_id_bound(), String::new());
        for section in 0..4 {
            for id in (known..self.names.len()).map(|id| Global::from_u32(id as u32)).filter(|&id| cx.has_global(id)) {
                let own = match cx.global(id).kind {
                    GlobalKind::Variable(_) => 0,
                    GlobalKind::Alias(_) => 1,
                    GlobalKind::IFunc(_) => 2,
                    GlobalKind::Function(_) => 3,
                };
                if own == section && cx.global(id).name() == Symbol::EMPTY {
                    self.of(cx, id);
                }
            }
        }
    }

    pub(super) fn of(&mut self, cx: &Context, id: Global) -> &str {
        let name = &mut self.names[id.as_u32() as usize];
        if name.is_empty() {
            *name = cx.global_name(id).into_owned();
        }
        if name.is_empty() {
            *name = self.numbers.to_string();
            self.numbers += 1;
        }
        name
    }
}

impl From<Names> for Vec<String> {
    fn from(names: Names) -> Self {
        names.names
    }
}
