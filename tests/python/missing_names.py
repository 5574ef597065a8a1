"""Prints each public function, class and member of llvmlite's binding that ours lacks, or has with other parameters."""

import inspect

import llathe.binding as ours
import llvmlite.binding as theirs


def parameters(function):
    return [(it.name, it.default) for it in inspect.signature(function).parameters.values()]


def lacks(owner, name, original):
    # The tuning options are attributes of each object.
    if not hasattr(owner() if owner is ours.PipelineTuningOptions else owner, name):
        return True
    wanted = parameters(original) if inspect.isfunction(original) else None
    return wanted is not None and parameters(getattr(owner, name))[: len(wanted)] != wanted


for name, original in sorted(vars(theirs).items()):
    if name.startswith("_") or not getattr(original, "__module__", "").startswith("llvmlite.binding"):
        continue
    if lacks(ours, name, original):
        print(name)
    elif inspect.isclass(original):
        owner = getattr(ours, name)
        for member, value in inspect.getmembers(original):
            if not member.startswith("_") and lacks(owner, member, value):
                print(f"{name}.{member}")
