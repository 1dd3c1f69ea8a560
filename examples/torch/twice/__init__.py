import torch

from . import _C  # noqa: F401  Loading it registers the operator.

twice = torch.ops.twice.twice
