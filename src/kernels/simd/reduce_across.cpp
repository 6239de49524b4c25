// The kernels that reduce across rows of many columns: see kernels/reducer.hpp.
#include "kernels/simd/entries.hpp"
#include "kernels/simd/math/scaling.hpp"
#include "kernels/simd/trees.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

/// Up to kRowsAtOnce rows, and where they go.
struct Rows {
  std::byte* to;
  const std::byte* from;
  std::int64_t pitch;
  std::int64_t count;
  std::int64_t bytes;  ///< At `to`.
  bool adds;           ///< To what `to` holds.
};

/// Prefetches at `pace` for each vector of the rows' width. `kRows` is 1 for any number of rows.
template <class Op, class Read, int kRows>
HWY_INLINE void combine_columns(const Rows rows, Prefetcher& given, Prefetcher::Pace pace) {
  const ScalableTag<typename Read::Result> d;
  const auto column = [=](std::uint64_t at) TBLOB_INLINE_LAMBDA {
    const std::byte* const top = rows.from + (at >> Read::kShift);
    const auto in_row = [=](std::int64_t row) TBLOB_INLINE_LAMBDA {
      return in_order(Read::at(top + row * rows.pitch));
    };
    auto v = tree<Op, kRows>(d, in_row);
    for (std::int64_t row = 1; kRows == 1 && row < rows.count; ++row) v = Op()(d, v, in_row(row));
    return rows.adds ? Op()(d, load(d, rows.to + at), v) : v;
  };
  Prefetcher ahead = given;
  // The last vector may overlap the one before it, so it is read before that is stored.
  const auto last = column(rows.bytes - kVector);
  for (std::int64_t at = 0; at < rows.bytes - kVector; at += kVector) {
    // A column of a few rows is too little work to be worth a turn of the prefetcher.
    constexpr std::int64_t kColumns = kRows == 2 || Read::kShift > 0 ? 4 : 1;
    if (at % (kColumns * kVector) == 0 && pace.steps > 0) ahead.fetch(pace * kColumns);
    store(column(at), rows.to + at);
  }
  store(last, rows.to + rows.bytes - kVector);
  given.catch_up(ahead);
}

/// For rows of a vector or more.
template <class Op, class Read>
void combine_rows(const Rows& rows, Prefetcher& ahead, Prefetcher::Pace pace) {
  switch (rows.count) {
    case kRowsAtOnce: return combine_columns<Op, Read, kRowsAtOnce>(rows, ahead, pace);
    case 2: return combine_columns<Op, Read, 2>(rows, ahead, pace);
    default: return combine_columns<Op, Read, 1>(rows, ahead, pace);
  }
}

/// See FactorPart. For rows of a vector or more.
template <FactorPart kPart>
void multiply_rows(const Rows& given, Prefetcher& ahead, Prefetcher::Pace pace) {
  const ScalableTag<double> d;
  using V = Vec<decltype(d)>;
  const Rows rows = given;
  const auto column = [=](std::int64_t at, auto is_full) TBLOB_INLINE_LAMBDA {
    const auto factor = [=](std::int64_t row) TBLOB_INLINE_LAMBDA {
      return is_full || row < rows.count ? load(d, rows.from + row * rows.pitch + at) : Set(d, 1.0);
    };
    const auto [mantissa, exponent] = product_in_parts<kRowsAtOnce>(d, factor);
    if constexpr (kPart == FactorPart::kMantissa) {
      return rows.adds ? load(d, rows.to + at) * mantissa : V(mantissa);
    } else {
      return rows.adds ? load(d, rows.to + at) + exponent : V(exponent);
    }
  };
  const auto run = [&](auto is_full) TBLOB_INLINE_LAMBDA {
    const V last = column(rows.bytes - kVector, is_full);
    for (std::int64_t at = 0; at < rows.bytes - kVector; at += kVector) {
      if (pace.steps > 0) ahead.fetch(pace);
      store(column(at, is_full), rows.to + at);
    }
    store(last, rows.to + rows.bytes - kVector);
  };
  rows.count == kRowsAtOnce ? run(std::true_type()) : run(std::false_type());
}

/// Copies the rows of a reducer that has positions out of their table, in order. One row at a time,
/// each beside the prefetches for a later one, is half as fast again as reading 8 in place.
class EntryReader {
 public:
  HWY_INLINE EntryReader(const Reducer& reducer, const ReducerData& data, std::int64_t bytes)
      : reducer_(reducer), bytes_(bytes), next_{data}, prefetched_{data} {
    for (std::int64_t i = 0; i < kEntriesAhead; ++i) prefetch();
  }

  HWY_INLINE void copy(std::byte* to, std::int64_t rows) {
    for (; rows > 0; --rows, to += bytes_) {
      prefetch();
      copy_long(step(next_), to, bytes_);
    }
  }

 private:
  static constexpr std::int64_t kEntriesAhead = 24;

  struct Cursor {
    ReducerData data;  ///< Of the sheet.
    std::int64_t sheet = 0;
    std::int64_t row = 0;
  };

  /// Returns the entry that it leaves.
  HWY_INLINE const std::byte* step(Cursor& at) const {
    const std::byte* const position = at.data.per_element + at.row * reducer_.pitch.per_element;
    const std::byte* const entry =
        at.data.source +
        position_of_size(position, reducer_.position_bytes) * reducer_.entry_stride;
    if (++at.row == reducer_.rows) at = {advanced(at.data, reducer_.sheets.steps, 1), at.sheet + 1};
    return entry;
  }
  HWY_INLINE void prefetch() {
    if (prefetched_.sheet < reducer_.sheets.extent) prefetch_entry(step(prefetched_), bytes_);
  }

  const Reducer& reducer_;
  std::int64_t bytes_;
  Cursor next_;
  Cursor prefetched_;
};

/// All of a reduction across rows that is the same for every dtype and operation.
class Across {
 public:
  template <class Op, class Read>
  static void kernel(const Reducer& reducer, ReducerData data, Prefetcher ahead) {
    Across(reducer, ahead, {combine_rows<Op, Read>, Read::kShift},
           {combine_rows<Op, Reader<typename Read::Result>>, 0})
        .run(data);
  }

  /// Its rows are too wide to be interleaved, so it never combines totals.
  template <FactorPart kPart>
  static void product_kernel(const Reducer& reducer, ReducerData data, Prefetcher ahead) {
    Across(reducer, ahead, {multiply_rows<kPart>, 0}, {}).run(data);
  }

  template <class Op, class Read>
  static void one(ReducerKernels& entry) {
    entry.across = kernel<Op, Read>;
  }

 private:
  /// Wide rows go in strips, whose results stay in the first-level cache.
  static constexpr std::int64_t kStrip = 8 * kKiB;

  struct Combiner {
    void (*combine)(const Rows& rows, Prefetcher& ahead, Prefetcher::Pace pace);
    int shift;  ///< From bytes of results to bytes that it reads.
  };

  HWY_INLINE Across(const Reducer& reducer, const Prefetcher& ahead, Combiner of_source,
                    Combiner of_totals)
      : reducer_(reducer), ahead_(ahead), of_source_(of_source), of_totals_(of_totals) {}

  HWY_NOINLINE void run(const ReducerData& data) {
    if (!ahead_.done()) {
      const std::int64_t groups =
          reducer_.sheets.extent * ceil_div(reducer_.rows, kRowsAtOnce * reducer_.interleave);
      pace_ = ahead_.pace(groups * ceil_div(reducer_.width * reducer_.interleave, kVector));
    }
    if (reducer_.position_bytes > 0) return through_positions(data);
    for_each_segment<false>(
        reducer_, data, [&](const ReducerData& segment, std::int64_t rows) HWY_ATTR {
          reducer_.interleave > 1 ? interleaved(segment, rows) : strips(segment, rows);
        });
    ahead_.finish();
  }

  HWY_NOINLINE void combine_narrow(const Combiner& combiner, const Rows& rows) {
    alignas(kVector) std::byte padded[1 + kRowsAtOnce][kVector];
    if (rows.adds) store(load_bytes(rows.to, rows.bytes), padded[0]);
    for (std::int64_t row = 0; row < rows.count; ++row)
      store(load_bytes(rows.from + row * rows.pitch, rows.bytes >> combiner.shift),
            padded[1 + row]);
    combiner.combine({padded[0], padded[1], kVector, rows.count, kVector, rows.adds}, ahead_, {});
    copy_short(padded[0], rows.to, rows.bytes);
  }

  HWY_INLINE void combine(const Combiner& combiner, const Rows& rows, Prefetcher::Pace pace = {}) {
    rows.bytes < kVector ? combine_narrow(combiner, rows) : combiner.combine(rows, ahead_, pace);
    if (pace.steps > 0) ahead_.fetch(pace);
  }

  HWY_INLINE void all_rows(std::byte* to, const std::byte* from, std::int64_t pitch,
                           std::int64_t rows, std::int64_t bytes) {
    for (std::int64_t row = 0; row < rows; row += kRowsAtOnce) {
      combine(of_source_,
              {to, from + row * pitch, pitch, std::min(rows - row, kRowsAtOnce), bytes, row > 0},
              pace_);
    }
  }

  HWY_INLINE void strips(const ReducerData& segment, std::int64_t rows) {
    for (std::int64_t at = 0, bytes = 0; at < reducer_.width; at += bytes) {
      bytes = reducer_.width - at < 2 * kStrip ? reducer_.width - at : kStrip;
      all_rows(segment.result + at, segment.source + (at >> of_source_.shift),
               reducer_.pitch.source, rows, bytes);
    }
  }

  HWY_INLINE void interleaved(const ReducerData& segment, std::int64_t rows) {
    alignas(kVector) std::byte totals[2 * kInterleavedBytes];
    const std::int64_t width = reducer_.width;
    const std::int64_t pitch = width >> of_source_.shift;
    const std::int64_t ways = std::min(rows, reducer_.interleave);
    all_rows(totals, segment.source, ways * pitch, rows / ways, ways * width);
    if (const std::int64_t rest = rows % ways; rest > 0)
      combine(of_source_,
              {totals, segment.source + (rows - rest) * pitch, 0, 1, rest * width, true});
    join_ways(totals, ways, segment.result);
  }

  HWY_INLINE void join_ways(std::byte* totals, std::int64_t ways, std::byte* result) {
    const std::int64_t width = reducer_.width;
    for (; ways > 1; ways -= ways / 2)
      combine(of_totals_,
              {totals, totals + (ways - ways / 2) * width, 0, 1, ways / 2 * width, true});
    copy_any(totals, result, width);
  }

  /// Combines the rows in the same order as strips() and interleaved() do.
  HWY_NOINLINE void through_positions(const ReducerData& data) {
    alignas(kVector) std::byte totals[2 * kInterleavedBytes];
    alignas(kCacheLine) std::byte entries[kRowsAtOnce * kLongUnit];
    const std::int64_t width = reducer_.width;
    const std::int64_t pitch = width >> of_source_.shift;
    EntryReader reader(reducer_, data, pitch);
    for_each_segment<
        false>(reducer_, data, [&](const ReducerData& segment, std::int64_t rows) HWY_ATTR {
      const std::int64_t ways = std::min(rows, reducer_.interleave);
      std::byte* const to = ways > 1 ? totals : segment.result;
      for (std::int64_t row = 0; row < rows;) {
        const std::int64_t columns = std::min(ways, rows - row);
        const std::int64_t count = std::min((rows - row) / columns, kRowsAtOnce);
        reader.copy(entries, count * columns);
        combine(of_source_, {to, entries, columns * pitch, count, columns * width, row > 0}, pace_);
        row += count * columns;
      }
      if (ways > 1) join_ways(totals, ways, segment.result);
    });
    ahead_.finish();
  }

  const Reducer& reducer_;
  Prefetcher ahead_;
  Combiner of_source_;
  Combiner of_totals_;
  Prefetcher::Pace pace_;  ///< For each vector of a group of rows.
};

template <class T, class... Source>
void add_widening_sums(Kernels& kernels, Types<Source...> /*sources*/) {
  static_assert((is_widened_by_sums(dtype_of<Source>, dtype_of<T>, false) && ...));
  (Across::one<AddOp, Reader<T, Source>>(kernels.widening_sums[dtype_of<Source>][dtype_of<T>]),
   ...);
}

}  // namespace

void add_reductions_across(Kernels& kernels) {
  enter_reductions<Across>(kernels);
  ByDType<ReducerKernels>& sums = kernels.reductions[TB_OP_ADD];
  sums[DType::kComplex64].across = sums[DType::kFloat32].across;
  sums[DType::kComplex128].across = sums[DType::kFloat64].across;
  kernels.reductions[TB_OP_MULTIPLY][DType::kComplex128].across =
      Across::kernel<ComplexMultiplyOp, Reader<double>>;
  kernels.mantissa_products.across = Across::product_kernel<FactorPart::kMantissa>;
  kernels.exponent_sums.across = Across::product_kernel<FactorPart::kExponent>;
  Across::one<MultiplyOp, Reader<double, float>>(
      kernels.reductions[TB_OP_MULTIPLY][DType::kFloat32]);
  add_widening_sums<std::int32_t>(kernels,
                                  Types<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t>());
  add_widening_sums<float>(kernels, Types<Float16, BFloat16>());
  add_widening_sums<double>(kernels, Types<Float16, BFloat16>());
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
