"""Linking modules."""

from .module import link_modules

__all__ = ["link_modules"]
