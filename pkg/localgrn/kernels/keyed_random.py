"""Random numbers that depend only on their keys, never on the order in which they are drawn."""

import hashlib
from collections.abc import Sequence

import numpy as np

from localgrn.core.arrays import Array, Ints

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def mix(key: Array, counter: Array | int) -> Array:
    """SplitMix64: the number at place `counter` in the stream of `key`. Broadcasts."""
    z = key + (np.atleast_1d(counter).astype(np.uint64) + np.uint64(1)) * _GOLDEN
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    mixed: Array = z ^ (z >> np.uint64(31))
    return mixed


def keys_of(names: Sequence[str], seed: int = 0) -> Array:
    """A stream for each name, such as a gene id."""
    digests = b"".join(hashlib.blake2b(f"{seed} {name}".encode(), digest_size=8).digest() for name in names)
    return np.frombuffer(digests, "<u8").astype(np.uint64)


def draws(keys: Array, length: int) -> Array:
    """The first `length` numbers of each stream, a stream to a row."""
    return mix(keys[:, None], np.arange(length))


def permutations(keys: Array, groups: Ints) -> Ints:
    """For each stream, a random order that moves a place only within its group. `groups` broadcasts."""
    length = groups.shape[-1]
    if not groups.any():
        return np.argsort(draws(keys, length), axis=1)
    groups = np.broadcast_to(groups, (len(keys), length))
    shuffled = np.argsort(
        draws(keys, length) >> np.uint64(24) | groups.astype(np.uint64) << np.uint64(40), axis=1
    )
    orders = np.empty_like(shuffled)
    np.put_along_axis(orders, np.argsort(groups, axis=1, kind="stable"), shuffled, axis=1)
    return orders
