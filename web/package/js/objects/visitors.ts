import type { Module } from "./module.js";
import type { Block, Instruction, IrFunction } from "./values.js";

/**
 * Walks a module. Each hook walks on by default, so one that is overridden calls `super` to go deeper.
 *
 * A hook may edit the IR. What it removes is skipped, and what it adds to a list that is being walked is not visited.
 */
export class Visitor {
  /** Where the walk is. */
  module: Module | undefined;
  function: IrFunction | undefined;
  block: Block | undefined;

  visitModule(module: Module): void {
    this.module = module;
    for (const fn of module.functions) this.visitFunction(fn);
  }

  /** Declarations are visited too. */
  visitFunction(fn: IrFunction): void {
    this.function = fn;
    for (const block of fn.blocks) if (block.exists) this.visitBlock(block);
  }

  visitBlock(block: Block): void {
    this.block = block;
    for (const instruction of block.instructions) if (instruction.exists) this.visitInstruction?.(instruction);
  }

  visitInstruction?(instruction: Instruction): void;
}

/** A visitor that sees only `call`, `invoke` and `callbr`. */
export abstract class CallVisitor extends Visitor {
  abstract visitCall(call: Instruction): void;

  override visitInstruction(instruction: Instruction): void {
    if (instruction.callee) this.visitCall(instruction);
  }
}
