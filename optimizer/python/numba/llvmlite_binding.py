"""Stands in this build of llvmlite as `llvmlite/binding.py`, and gives its place to `llathe.binding`."""

import llathe.binding

llathe.binding.install()
