"""How a tested version of numba compiles a kernel. Two changes make it compile and run faster.

A kernel that another one calls needs no glue for Python, and no machine code of its own. And a
kernel that makes no array needs no reference counts, which numba would keep for every array in
every tuple at every call.

A mistake in leaving out counts would corrupt memory, so the verifier's kernels keep theirs. They
are inlined instead, which lets numba itself remove most of the counts.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import llvmlite.binding
from numba.core import codegen, compiler, compiler_machinery, ir, registry, typed_passes, types

_VIEWS = {"getattr", "static_getitem", "build_tuple", "cast", "phi"}
_VIEWS |= {"getiter", "iternext", "pair_first", "exhaust_iter"}


class Kernel(registry.CPUDispatcher):  # type: ignore[misc]
    """What Python calls to run a function compiled. Other kernels get a form without the glue."""

    def __init__(self, function: Callable[..., object], options: dict[str, Any]) -> None:
        options = {**options, "nopython": True, "no_cfunc_wrapper": True}
        super().__init__(function, targetoptions=options, pipeline_class=_Pipeline)

    @cached_property
    def _inner(self) -> "_Inner":
        options = {**self.targetoptions, "no_cpython_wrapper": True}
        options["forceinline"] = _is_in_verifier(self.py_func)
        return _Inner(self.py_func, targetoptions=options, pipeline_class=_Pipeline)

    @property
    def _numba_type_(self) -> Any:
        return types.Dispatcher(self._inner)


class _Inner(registry.CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Compile once for all integers, and not again for each constant."""
        return super().get_call_template([types.unliteral(arg) for arg in args], kws)

    def add_overload(self, compiled: Any) -> None:
        """Keep the code, but not the compiler's notes on it, which take much memory."""
        compiled.fndesc.typemap = compiled.fndesc.calltypes = None
        super().add_overload(compiled._replace(type_annotation=None, metadata={}))


class _ForLinking(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Code that only its callers turn into machine code, as each of them takes a copy anyway."""

    _final_module: Any

    def _optimize_functions(self, module: Any) -> None:
        """As numba does, but not for mere declarations: each pass manager takes memory for good."""
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                manager, builder = self._codegen._function_pass_manager()
                manager.run(function, builder)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        """Keep the code for the callers. The engine gets only the variables, which numba sets."""
        self._finalized = True
        self._get_module_for_linking()
        variables = [str(v) for v in self._final_module.global_variables if "NumbaEnv" in v.name]
        empty = self._codegen._create_empty_module(self.name)
        self._final_module = llvmlite.binding.parse_assembly("\n".join([str(empty), *variables]))
        super()._finalize_final_module()


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=True)
class _SkipReferenceCounts(compiler_machinery.AnalysisPass):  # type: ignore[misc]
    """If every array is a view of an argument and none is returned, the caller keeps them alive."""

    _name = "skip_reference_counts"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        def is_counted(kind: Any) -> bool:
            return bool(state.targetctx.data_model_manager[kind].contains_nrt_meminfo())

        kinds = [state.return_type]
        for block in state.func_ir.blocks.values():
            for step in block.find_insts(ir.Assign):
                operation = step.value.op if isinstance(step.value, ir.Expr) else None
                if operation == "getitem":  # an array as the index makes a copy
                    kinds.append(state.typemap[step.value.index.name])
                elif operation and operation not in _VIEWS:
                    kinds.append(state.typemap[step.target.name])
        if not any(map(is_counted, kinds)):
            state.targetctx = state.targetctx.subtarget(enable_nrt=False)
            state.targetctx.__dict__.pop("nrt", None)  # numba's cached copy of that setting
        return False


class _Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        if self.state.flags.no_cpython_wrapper:
            name = self.state.func_id.func_qualname
            self.state.library = _ForLinking(self.state.targetctx.codegen(), name)
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        if not _is_in_verifier(self.state.func_id.func):
            passes.add_pass_after(_SkipReferenceCounts, typed_passes.AnnotateTypes)
        passes.finalize()
        return [passes]


def _is_in_verifier(function: Callable[..., object]) -> bool:
    return function.__module__.startswith("trajopt.verification")
