"""The answers that `whorl label` must give, by the plainest means."""

import itertools
from collections import Counter, defaultdict

import numpy as np


def smallest_reachable(vertices, edges):
    """For each vertex, the smallest of its component."""
    neighbours = defaultdict(list)
    for a, b in edges:
        neighbours[a].append(b)
        neighbours[b].append(a)
    labels = {}
    for start in sorted(vertices):
        waiting = [start]
        while waiting:
            vertex = waiting.pop()
            if vertex not in labels:
                labels[vertex] = start
                waiting += neighbours[vertex]
    return dict(sorted(labels.items()))


def histogram(labels):
    return {str(size): count for size, count in Counter(Counter(labels).values()).items()}


def flood(mask, reach=1, periodic=()):
    """Equal cells join if they differ by one step along at most `reach` axes."""
    cells = [cell for cell in np.ndindex(mask.shape) if mask[cell] != 0]
    steps = [s for s in itertools.product((-1, 0, 1), repeat=mask.ndim) if np.abs(s).sum() <= reach]
    edges = []
    for cell, step in itertools.product(cells, steps):
        moved = [c + s for c, s in zip(cell, step, strict=True)]
        other = tuple(c % mask.shape[k] if k in periodic else c for k, c in enumerate(moved))
        inside = all(0 <= c < side for c, side in zip(other, mask.shape, strict=True))
        if inside and mask[other] == mask[cell]:
            edges.append((cell, other))
    labels = np.zeros(mask.shape, np.uint32)
    numbers = {}
    for cell, first in smallest_reachable(cells, edges).items():
        labels[cell] = numbers.setdefault(first, len(numbers) + 1)
    return labels
