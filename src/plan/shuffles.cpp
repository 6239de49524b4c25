// Compiles a repeating pattern of bytes into the windows and indices of the shuffle mover.
#include <algorithm>
#include <array>

#include "plan/moves.hpp"
#include "plan/windows.hpp"

namespace tblob::core {
namespace {

/// The longest pattern, in bytes of the destination.
constexpr std::int64_t kMaxPattern = 256;
/// With fewer units than this, building the tables takes longer than copying them one by one.
constexpr std::int64_t kLeastUnits = 256;
/// A loop of this many vectors is long enough to pay for its set-up and its bounds-checked tail.
constexpr std::int64_t kLongLoop = 8;

/// The source offset of each byte of a pattern, or kGap.
using Pattern = std::array<std::int64_t, kMaxPattern>;

std::optional<ShufflePiece> compile_piece(std::span<const std::int64_t> sources,
                                          std::int64_t window, Arena& arena) {
  const std::optional<Windows> windows = Windows::cover(sources, window);
  if (!windows) return std::nullopt;
  const std::span<std::uint8_t> indices = arena.take<std::uint8_t>(windows->count * window);
  std::fill(indices.begin(), indices.end(), kNotInWindow);
  windows->write_indices(sources, indices.data(), window);
  ShufflePiece piece{.windows = windows->count, .from = windows->from, .indices = indices.data()};
  for (std::size_t byte = 0; byte < sources.size(); ++byte)
    piece.written |= std::uint64_t{sources[byte] != kGap} << byte;
  return piece;
}

/// The axis along which the pattern repeats; those before it lie inside the pattern.
std::optional<std::size_t> find_repeating_axis(const Copy& copy, ShuffleTraits traits) {
  std::optional<std::size_t> found;
  std::int64_t span = copy.unit;
  for (std::size_t i = 0; i < copy.axes.size() && span < kLongLoop * traits.window; ++i) {
    const MoveAxis& axis = copy.axes[i];
    if (axis.step.to > kMaxPattern || (axis.step.to != span && !traits.skips_gaps)) break;
    found = i;
    span = axis.step.to * axis.extent;
  }
  return found;
}

}  // namespace

std::optional<Move> compile_shuffle(const Copy& copy, ShuffleTraits traits, Arena& arena) {
  const std::int64_t window = traits.window;
  Move move;
  move.mover = Mover::kShuffle;
  move.unit = copy.unit;
  move.source_end = copy.origin.from + copy.unit;
  std::int64_t units = 1;
  for (const MoveAxis& axis : copy.axes) {
    units *= axis.extent;
    move.source_end += std::max<std::int64_t>(axis.step.from, 0) * (axis.extent - 1);
  }
  if (units < kLeastUnits || 2 * copy.unit > window) return std::nullopt;
  const std::optional<std::size_t> repeating = find_repeating_axis(copy, traits);
  if (!repeating) return std::nullopt;

  const std::span<const MoveAxis> axes = copy.axes;
  move.count = axes[*repeating].extent;
  move.step = axes[*repeating].step;
  move.steps_per_vector = std::clamp<std::int64_t>(window / move.step.to, 1, move.count);
  MoveAxes inside = axes.first(*repeating);
  inside.push_back({move.steps_per_vector, move.step});
  const std::span<const Offsets> placed = enumerate(inside, {}, arena);
  const std::int64_t length = placed.back().to + copy.unit;
  move.has_gaps = std::ssize(placed) * copy.unit != move.steps_per_vector * move.step.to;
  Pattern pattern;
  std::fill_n(pattern.begin(), length, kGap);
  for (const Offsets unit : placed) {
    for (std::int64_t byte = 0; byte < copy.unit; ++byte)
      pattern[unit.to + byte] = unit.from + byte;
  }

  const std::span<ShufflePiece> pieces = arena.take<ShufflePiece>(ceil_div(length, window));
  std::size_t count = 0;
  std::int64_t cost = 0;  // a load and a permute per window, beside a load and a store per unit
  for (std::int64_t start = 0; start < length; start += window) {
    // The last piece overlaps the one before, so only a pattern of one piece has unused bytes.
    const std::int64_t to = std::max<std::int64_t>(std::min(start, length - window), 0);
    const std::optional<ShufflePiece> piece =
        compile_piece(std::span(pattern).subspan(to, std::min(window, length)), window, arena);
    if (!piece) return std::nullopt;
    if (piece->windows == 0) continue;
    pieces[count] = *piece;
    pieces[count++].to = to;
    cost += piece->windows + 1;
  }
  // The ends of each loop cost about as much as two more turns of it.
  const std::int64_t turns = ceil_div(move.count, move.steps_per_vector);
  if (cost * (turns + 2) >= std::ssize(placed) * turns) return std::nullopt;
  move.pieces = pieces.first(count);
  move.starts = enumerate(axes.subspan(*repeating + 1), copy.origin, arena);
  return move;
}

}  // namespace tblob::core
