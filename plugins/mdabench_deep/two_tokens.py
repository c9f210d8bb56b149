"""HGCLAMIR's attention between the two tokens of each node.

The nodes are the last axis throughout, so that the many small sums run along all of them at once:
vectors are heads x width x token x nodes, and weights are heads x query x key x nodes.
"""

# mypy: allow-subclassing-any

from typing import Any

import torch
from torch import Tensor

from mdabench_deep.layers import dropout_factors


def attended(mapped: Tensor, heads: int, dropped: float) -> Tensor:
    """dropout(softmax(Q K^T with rows of unit length)) V, with a column for each token.

    `mapped` is Q on K on V. Its columns are every node's first token, then every node's second.
    """
    tokens = mapped.shape[1]
    return _Attended.apply(mapped.view(3, heads, -1, 2, tokens // 2), dropped).view(-1, tokens)


class _Attended(torch.autograd.Function):
    """The gradient is written out, as PyTorch's would copy the vectors many times."""

    @staticmethod
    def forward(context: Any, mapped: Tensor, dropped: float) -> Tensor:
        q, k, v = mapped
        logits = _inner_products(q, k)
        scale = (logits * logits).sum(dim=2, keepdim=True).clamp_min_(1e-24).rsqrt_()
        shares = logits.mul_(scale).softmax(dim=2)
        kept = shares * dropout_factors(shares, dropped) if dropped else shares
        context.save_for_backward(mapped, logits, scale, shares, kept)
        return _weighted_sums(kept, v, torch.empty_like(v))

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        mapped, logits, scale, shares, kept = context.saved_tensors
        q, k, v = mapped
        of_logits = _inner_products(gradient, v) * kept
        of_logits -= shares * of_logits.sum(dim=2, keepdim=True)  # back through the softmax
        of_logits -= logits * (logits * of_logits).sum(dim=2, keepdim=True)  # and through the unit length
        of_logits *= scale
        of_mapped = torch.empty_like(mapped)
        of_q, of_k, of_v = of_mapped
        _weighted_sums(of_logits, k, of_q)
        _weighted_sums(of_logits.transpose(1, 2), q, of_k)
        _weighted_sums(kept.transpose(1, 2), gradient, of_v)
        return of_mapped, None


def _inner_products(queries: Tensor, keys: Tensor) -> Tensor:
    return (queries.unsqueeze(3) * keys.unsqueeze(2)).sum(dim=1)


def _weighted_sums(weights: Tensor, vectors: Tensor, out: Tensor) -> Tensor:
    """For each query, the sum over the two keys of weight x vector."""
    first, second = weights.unsqueeze(1).unbind(3)
    return torch.mul(first, vectors[:, :, :1], out=out).addcmul_(second, vectors[:, :, 1:])
