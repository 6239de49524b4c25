// Payne and Hanek's reduction: of the product of x and 2 / pi, only two bits before the point and
// some after it matter, so only a window of the bits of 2 / pi is multiplied.
#include "kernels/large_angles.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "program/number.hpp"

namespace tblob::core {
namespace {

/// 2 / pi, with one word before the point.
constexpr std::array<std::uint64_t, 20> kTwoOverPi{
    0x0000000000000000, 0xA2F9836E4E441529, 0xFC2757D1F534DDC0, 0xDB6295993C439041,
    0xFE5163ABDEBBC561, 0xB7246E3A424DD2E0, 0x06492EEA09D1921C, 0xFE1DEB1CB129A73E,
    0xE88235F52EBB4484, 0xE99C7026B45F7E41, 0x3991D639835339F4, 0x9C845F8BBDF9283B,
    0x1FF897FFDE05980F, 0xEF2F118B5A0A6D1F, 0x6D367ECF27CB09B7, 0x4F463F669E5FEA2D,
    0x7527BAC7EBE5F17B, 0x3D0739F78A5292EA, 0x6BFB5FB11F8D5D08, 0x56033046FC7B6BAB};
/// pi / 2, with 63 bits after the point.
constexpr std::uint64_t kHalfPi = 0xC90FDAA22168C235;

UInt128 word_at(int bit) {
  const UInt128 pair = UInt128{kTwoOverPi[bit / 64]} << 64 | kTwoOverPi[bit / 64 + 1];
  return pair << bit % 64 >> 64;
}

struct Angle {
  unsigned quarter_turns;
  double rest;  ///< From -pi / 4 to pi / 4.
};

Angle reduce_angle(double x) {
  if (!std::isfinite(x)) return {0, std::nan("")};
  int exponent = 0;
  const auto digits = static_cast<std::uint64_t>(std::frexp(std::abs(x), &exponent) * 0x1p53);
  // The bits of 2 / pi before this one add only whole turns.
  const int first = 64 + (exponent - 53) - 2;
  const UInt128 turns = (digits * word_at(first) << 64) + digits * word_at(first + 64) +
                        (digits * word_at(first + 128) >> 64);
  // `turns` has 2 bits before the point. It is rounded to the nearest quarter turn.
  const bool rounds_up = (turns >> 125 & 1) != 0;
  const unsigned whole = static_cast<unsigned>(turns >> 126) + (rounds_up ? 1 : 0);
  const UInt128 fraction = (rounds_up ? -turns : turns) << 2;
  // No double lies within 2^-62 of a multiple of pi / 2, so the upper word is not 0.
  const int zeros = std::countl_zero(static_cast<std::uint64_t>(fraction >> 64));
  const double rest =
      std::ldexp(static_cast<double>((fraction << zeros >> 64) * kHalfPi), -127 - zeros);
  return {x < 0 ? 0 - whole : whole, rounds_up != (x < 0) ? -rest : rest};
}

double sine_of(unsigned quarter_turns, double rest) {
  const double value = quarter_turns % 2 == 0 ? std::sin(rest) : std::cos(rest);
  return quarter_turns % 4 < 2 ? value : -value;
}

}  // namespace

double sin_of_large(double x) {
  const auto [quarter_turns, rest] = reduce_angle(x);
  return sine_of(quarter_turns, rest);
}

double cos_of_large(double x) {
  const auto [quarter_turns, rest] = reduce_angle(x);
  return sine_of(quarter_turns + 1, rest);
}

double tan_of_large(double x) {
  const auto [quarter_turns, rest] = reduce_angle(x);
  return quarter_turns % 2 == 0 ? std::tan(rest) : -1 / std::tan(rest);
}

}  // namespace tblob::core
