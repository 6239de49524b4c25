#include "program/quoting.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "tblob/error.hpp"

namespace tblob::core {
namespace {

/// The fewest insertions, deletions, changes and swaps of neighbours from one to the other.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::array<std::vector<std::size_t>, 3> rows;
  for (auto& row : rows) row.resize(b.size() + 1);
  std::iota(rows[0].begin(), rows[0].end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    std::rotate(rows.begin(), rows.begin() + 2, rows.end());
    auto& [now, last, before_last] = rows;
    now[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      now[j] =
          std::min({now[j - 1] + 1, last[j] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        now[j] = std::min(now[j], before_last[j - 2] + 1);
    }
  }
  return rows[0].back();
}

constexpr std::size_t kLongestQuote = 40;

}  // namespace

std::string suggestion(std::string_view name, std::span<const std::string_view> candidates) {
  if (name.size() > kLongestQuote) return {};
  std::string_view best;
  std::size_t least = std::min<std::size_t>((name.size() + 1) / 3, 2) + 1;
  for (const std::string_view candidate : candidates) {
    const std::size_t distance = edit_distance(name, candidate);
    if (distance >= least) continue;
    least = distance;
    best = candidate;
  }
  return best.empty() ? "" : detail::concat("; did you mean ", quoted(best), "?");
}

std::string_view whole_characters(std::string_view text, std::size_t most) {
  constexpr std::size_t kLongestCharacter = 4;
  if (text.size() <= most) return text;
  const auto continues = [&](std::size_t at) { return (text[at] & 0xC0) == 0x80; };
  std::size_t end = most;
  while (end > 0 && most - end < kLongestCharacter - 1 && continues(end)) --end;
  return text.substr(0, end);
}

std::string quoted(std::string_view text) {
  return detail::concat("\"", whole_characters(text, kLongestQuote), "\"");
}

}  // namespace tblob::core
