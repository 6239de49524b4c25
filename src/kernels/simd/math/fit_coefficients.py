"""Prints coefficients.hpp: Chebyshev fits and split constants, computed with mpmath."""

from collections.abc import Callable
from typing import Any

import mpmath as mp

Real = Any  # mpmath has no type stubs
mp.mp.dps = 60

HALF_LN2 = mp.log(2) / 2 * 1.001
LOG_S2 = (3 - 2 * mp.sqrt(2)) ** 2 * 1.001
QUARTER_PI2 = (mp.pi / 4 * 1.02) ** 2


def of_square(function: Callable[[Real], Real]) -> Callable[[Real], Real]:
    return lambda square: function(mp.sqrt(square))


def scaled_normal_tail(t: Real) -> Real:
    a = 4 * (1 + t) / (1 - t)
    return mp.ncdf(-a) * mp.exp(a * a / 2) * (a + 4)


# Name, meaning, function, interval, and the number of terms for float and for double.
FITS = [
    ("kExp", "(exp(r) - 1 - r) / r^2 for |r| <= ln(2) / 2",
     lambda r: mp.hyp1f1(1, 3, r) / 2, (-HALF_LN2, HALF_LN2), 5, 11),
    ("kLog", "(2 atanh(s) - 2 s) / s^3, in s^2, for |s| <= 3 - 2 sqrt(2)",
     of_square(lambda s: 2 * (mp.atanh(s) - s) / s**3), (0, LOG_S2), 3, 7),
    ("kLogTail", "(2 atanh(s) - 2 s - 2 s^3 / 3) / s^5, likewise",
     of_square(lambda s: 2 * (mp.atanh(s) - s - s**3 / 3) / s**5), (0, LOG_S2), 0, 8),
    ("kSin", "(sin(r) - r) / r^3, in r^2, for |r| <= pi / 4",
     of_square(lambda r: (mp.sin(r) - r) / r**3), (0, QUARTER_PI2), 4, 7),
    ("kCos", "(cos(r) - 1) / r^2, likewise",
     of_square(lambda r: (mp.cos(r) - 1) / r**2), (0, QUARTER_PI2), 4, 7),
    ("kSinh", "(sinh(x) - x) / x^3, in x^2, for |x| <= 1",
     of_square(lambda x: (mp.sinh(x) - x) / x**3), (0, 1), 4, 7),
    ("kTanh", "(tanh(h) - h) / h^3, in h^2, for |h| <= ln(2) / 4",
     of_square(lambda h: (mp.tanh(h) - h) / h**3), (0, (HALF_LN2 / 2) ** 2), 3, 7),
    ("kErf", "erf(x) / x - 1, in x^2, for |x| <= 1",
     of_square(lambda x: mp.erf(x) / x - 1), (0, 1), 7, 13),
]  # fmt: skip


def rounded(value: Real, bits: int) -> Real:
    with mp.workprec(bits):
        return +value


def split(value: Real, widths: list[int]) -> list[Real]:
    """Parts of so many bits each that add up to the value."""
    parts = []
    for bits in widths:
        parts.append(rounded(value, bits))
        value -= parts[-1]
    return parts


def print_array(kind: str, name: str, meaning: str, values: list[Real]) -> None:
    bits, digits, suffix = (24, 8, "F") if kind == "float" else (53, 16, "")
    text = ", ".join(f"{float(rounded(value, bits)):.{digits}e}{suffix}" for value in values)
    print(f"  /// {meaning}.\n  static constexpr std::array {name}{{{text}}};")


def print_constants(kind: str) -> None:
    single = kind == "float"
    full, short = (24, 12) if single else (53, 33)
    erfc_end = 4 if single else 6
    tail = ("kLogErfc", f"log(erfc(1 + t)) for t from 0 to {erfc_end - 1}",
            lambda t: mp.log(mp.erfc(1 + t)), (0, erfc_end - 1), 9, 25)  # fmt: skip
    normal_end = 15 if single else 39
    normal = ("kNormalTail",
              f"Phi(-a) exp(a^2 / 2) (a + 4), in (a - 4) / (a + 4), for a from 0 to {normal_end}",
              scaled_normal_tail, (-1, mp.mpf(normal_end - 4) / (normal_end + 4)),
              10, 23)  # fmt: skip
    print(f"\ntemplate <>\nstruct Coefficients<{kind}> {{")
    for name, meaning, function, interval, float_terms, double_terms in [*FITS, tail, normal]:
        if terms := float_terms if single else double_terms:
            print_array(kind, name, meaning, mp.chebyfit(function, interval, terms))
    print_array(kind, "kLn2", "ln(2), with a short first part", split(mp.log(2), [short, full]))
    print_array(kind, "kLog10Of2", "log10(2), likewise", split(mp.log10(2), [short, full]))
    print_array(kind, "kHalfPi", "pi / 2", split(mp.pi / 2, [full] * 3))
    meaning = f"pi / 2, in parts of {short} bits but for the last"
    print_array(kind, "kHalfPiShort", meaning, split(mp.pi / 2, [short] * 3 + [full]))
    print("};")


if __name__ == "__main__":
    print("// Printed by fit_coefficients.py. Polynomials list their highest power first.")
    print("#pragma once\n\n#include <array>\n\nnamespace tblob::core {\n")
    print("template <class T>\nstruct Coefficients;")
    print_constants("float")
    print_constants("double")
    print("\n}  // namespace tblob::core")
