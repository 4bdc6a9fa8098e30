"""Turns one module of a design into a shared library and a C++ class of its ports."""

from .build import build_model
from .spec import ModelSpec, Toolchain

__all__ = ["ModelSpec", "Toolchain", "build_model"]
