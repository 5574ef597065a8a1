//! Turns `x * 2` into `x << 1` with a pass and an analysis of its own: `cargo run < doubling.ll`.

use llathe::ir::{BinOp, Editor, Function, Inst, Op};
use llathe::passes::{Analyses, Analysis, Pass, PassContext, PassInfo, PassKind, PassResult};
use llathe::{Module, Pipeline, Registry, RunOptions, Serial, verify};

#[derive(PartialEq)]
struct Doublings(Vec<Inst>);

impl Analysis for Doublings {
    fn compute(f: Function<'_>, _: &mut Analyses) -> Self {
        let products = f.insts().filter(|&inst| f.op(inst) == Op::Binary(BinOp::Mul));
        Self(products.filter(|&inst| f.cx.as_u64(f.operand(inst, 1)) == Some(2)).collect())
    }
}

fn to_shifts(ed: &mut Editor<'_>, context: &mut PassContext<'_>) -> PassResult {
    let doublings = context.analysis::<Doublings>(ed.view());
    for &inst in &doublings.0 {
        let value = ed.operand(inst, 0);
        let shift = ed.before(inst).binary_imm(BinOp::Shl, value, 1);
        ed.replace(inst, shift);
    }
    Ok((!doublings.0.is_empty()).into())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut registry = Registry::default();
    registry.register_analysis::<Doublings>("doublings", "Finds multiplications by two")?;
    let info = PassInfo::new("to-shifts", PassKind::Function, "Doubles with a shift").keeps_cfg();
    registry.register(info.requires("doublings"), |_| Ok(Pass::function(to_shifts)))?;

    let mut module: Module = std::io::read_to_string(std::io::stdin())?.parse()?;
    verify::module(&module, &Serial)?;
    Pipeline::parse_with("mem2reg,to-shifts,dce", &registry)?.run(&mut module, &RunOptions::default(), &Serial)?;
    print!("{module}");
    Ok(())
}
