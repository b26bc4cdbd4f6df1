"""Exponentials, logarithms and roots of vectors, as polynomials that stay in registers."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba.extending import overload
from numpy.polynomial import Chebyshev, Polynomial

from localgrn.kernels.jit import inlined
from localgrn.kernels.simd import Vector, bits_as_float, bits_as_int, larger, to_float, to_int


def _fit(function: Callable[..., Any], degree: int, low: float, high: float) -> tuple[float, ...]:
    """Near-minimax coefficients, the highest power first."""
    series = Chebyshev.interpolate(function, degree, domain=[low, high])
    return tuple(map(float, series.convert(kind=Polynomial).coef[::-1]))


@inlined
def _horner(x: Vector, coefficients: tuple[float, ...]) -> Vector:
    value = x * coefficients[0] + coefficients[1]
    for power in range(2, len(coefficients)):
        value = value * x + coefficients[power]
    return value


def exp2(x: Vector) -> Vector:
    """2 ** x for x <= 0, within 4e-6 in single precision and 1e-13 in double. It never underflows to 0."""


def log2(x: Vector) -> Vector:
    """The binary logarithm of x > 0, within 3e-6 in single precision and 1e-12 in double."""


def _exp2(x: Vector) -> Any:
    single = x.element.bitwidth == 32
    mantissa, floor = (23, -80.0) if single else (52, -900.0)
    coefficients = _fit(np.exp2, 4 if single else 9, -0.5, 0.5)
    rounder = 1.5 * 2.0**mantissa  # Adding it leaves the nearest integer in the low bits.

    def compute(x: Vector) -> Vector:
        x = larger(x, floor)
        shifted = x + rounder
        fraction = _horner(x - (shifted - rounder), coefficients)
        return bits_as_float(bits_as_int(fraction) + (bits_as_int(shifted) << mantissa))

    return compute


def _log2(x: Vector) -> Any:
    single = x.element.bitwidth == 32
    mantissa = 23 if single else 52
    coefficients = _fit(lambda t: np.log2(1 + t), 6 if single else 15, -0.25, 0.5)
    three_quarters = int(np.float32(0.75).view(np.int32) if single else np.float64(0.75).view(np.int64))

    def compute(x: Vector) -> Vector:
        exponent = (bits_as_int(x) - three_quarters) >> mantissa
        reduced = bits_as_float(bits_as_int(x) - (exponent << mantissa))
        return to_float(exponent) + _horner(reduced - 1.0, coefficients)

    return compute


overload(exp2, jit_options={"forceinline": True})(_exp2)
overload(log2, jit_options={"forceinline": True})(_log2)

FIFTH_ROOT_ERROR = 2e-5
_INVERSE_ROOT_BITS = 1.2 * 2.0**23 * (127 - 0.045)
_ROOT_CORRECTION = _fit(lambda t: t**-0.8, 4, 0.83, 1.18)


@inlined
def fifth_root(x: Vector) -> Vector:
    """x ** 0.2 in single precision, for x from 1e-30, within a relative FIFTH_ROOT_ERROR."""
    guess = bits_as_float(to_int(_INVERSE_ROOT_BITS - 0.2 * to_float(bits_as_int(x))))  # About x ** -0.2.
    square = guess * guess
    root = x * (square * square)
    return root * _horner(root * guess, _ROOT_CORRECTION)
