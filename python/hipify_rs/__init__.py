"""Builds CUDA extensions for AMD GPUs. The `hipify-rs` program does the work, and this package calls it."""

from ._binary import HipifyError, find_binary

__all__ = ["HipifyError", "find_binary"]
