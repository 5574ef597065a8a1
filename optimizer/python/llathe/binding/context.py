"""Contexts. Each of llathe's modules has its own types and constants, so a context holds nothing and any two mix."""

from .ffi import ObjectRef


class ContextRef(ObjectRef):
    pass


class GlobalContextRef(ContextRef):
    def __eq__(self, other: object) -> bool:
        return isinstance(other, GlobalContextRef)

    def __hash__(self) -> int:
        return hash(GlobalContextRef)


def create_context() -> ContextRef:
    return ContextRef()


def get_global_context() -> GlobalContextRef:
    return GlobalContextRef()
