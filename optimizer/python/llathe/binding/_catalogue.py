"""llvmlite's method for each pass."""

import enum
from collections.abc import Callable


class RefPruneSubpasses(enum.IntFlag):
    PER_BB = 1
    DIAMOND = 2
    FANOUT = 4
    FANOUT_RAISE = 8
    ALL = 15


class Steps:
    def _append(self, text: str) -> None:
        raise NotImplementedError


def _adds(text: str) -> Callable[[Steps], None]:
    def add(self: Steps) -> None:
        self._append(text)

    add.__doc__ = f"Appends the pass `{text}`."
    return add


class FunctionSteps(Steps):
    """The passes that both managers take."""

    add_aa_eval_pass = _adds("aa-eval")
    add_aggressive_dce_pass = _adds("adce")
    add_aggressive_instcombine_pass = _adds("aggressive-instcombine")
    add_break_critical_edges_pass = _adds("break-crit-edges")
    add_cfg_only_printer_pass = _adds("dot-cfg-only")
    add_cfg_printer_pass = _adds("dot-cfg")
    add_dead_code_elimination_pass = _adds("dce")
    add_dead_store_elimination_pass = _adds("dse")
    add_dom_only_printer_pass = _adds("dot-dom-only")
    add_dom_only_viewer_pass = _adds("view-dom-only")
    add_dom_printer_pass = _adds("dot-dom")
    add_dom_viewer_pass = _adds("view-dom")
    add_instruction_combine_pass = _adds("instcombine")
    add_instruction_namer_pass = _adds("instnamer")
    add_lcssa_pass = _adds("lcssa")
    add_loop_deletion_pass = _adds("loop-deletion")
    add_loop_rotate_pass = _adds("loop-rotate")
    add_loop_simplify_pass = _adds("loop-simplify")
    add_loop_strength_reduce_pass = _adds("loop-reduce")
    add_loop_unroll_and_jam_pass = _adds("loop-unroll-and-jam")
    add_loop_unroll_pass = _adds("loop-unroll")
    add_lower_atomic_pass = _adds("lower-atomic")
    add_lower_invoke_pass = _adds("lower-invoke")
    add_lower_switch_pass = _adds("lower-switch")
    add_mem_copy_opt_pass = _adds("memcpyopt")
    add_new_gvn_pass = _adds("newgvn")
    add_post_dom_only_printer_pass = _adds("dot-post-dom-only")
    add_post_dom_only_viewer_pass = _adds("view-post-dom-only")
    add_post_dom_printer_pass = _adds("dot-post-dom")
    add_post_dom_viewer_pass = _adds("view-post-dom")
    add_reassociate_pass = _adds("reassociate")
    add_register_to_memory_pass = _adds("reg2mem")
    add_sccp_pass = _adds("sccp")
    add_simplify_cfg_pass = _adds("simplifycfg")
    add_sinking_pass = _adds("sink")
    add_sroa_pass = _adds("sroa")
    add_tail_call_elimination_pass = _adds("tailcallelim")
    add_unify_function_exit_nodes_pass = _adds("mergereturn")

    def add_jump_threading_pass(self, threshold: int = -1) -> None:
        """A block of up to `threshold` instructions may be copied. -1 stands for the default."""
        self._append("jump-threading" if threshold == -1 else f"jump-threading<threshold={threshold:d}>")

    def add_refprune_pass(self, subpasses_flags: int = RefPruneSubpasses.ALL, subgraph_limit: int = 1000) -> None:
        """Removes the calls of Numba's `NRT_incref` and `NRT_decref` that cancel."""
        chosen = [str(flag.name).lower().replace("_", "-") for flag in RefPruneSubpasses(subpasses_flags)]
        if chosen:
            self._append(f"refprune<{';'.join(chosen)};subgraph-limit={subgraph_limit:d}>")


class ModuleSteps(FunctionSteps):
    add_always_inliner_pass = _adds("always-inline")
    add_argument_promotion_pass = _adds("argpromotion")
    add_constant_merge_pass = _adds("constmerge")
    add_dead_arg_elimination_pass = _adds("deadargelim")
    add_dot_call_graph_printer_pass = _adds("dot-callgraph")
    add_global_dead_code_eliminate_pass = _adds("globaldce")
    add_global_opt_pass = _adds("globalopt")
    add_internalize_pass = _adds("internalize")
    add_ipsccp_pass = _adds("ipsccp")
    add_loop_extract_pass = _adds("loop-extract")
    add_merge_functions_pass = _adds("mergefunc")
    add_module_debug_info_pass = _adds("print<module-debuginfo>")
    add_partial_inliner_pass = _adds("partial-inliner")
    add_post_order_function_attributes_pass = _adds("function-attrs")
    add_rpo_function_attrs_pass = _adds("rpo-function-attrs")
    add_strip_dead_debug_info_pass = _adds("strip-dead-debug-info")
    add_strip_dead_prototype_pass = _adds("strip-dead-prototypes")
    add_strip_debug_declare_pass = _adds("strip-debug-declare")
    add_strip_non_debug_symbols_pass = _adds("strip-nondebug")
    add_strip_symbols_pass = _adds("strip")
    add_verifier = _adds("verify")
