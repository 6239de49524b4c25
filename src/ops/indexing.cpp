#include "ops/indexing.hpp"

#include "ops/short_lists.hpp"

namespace tblob::core {
namespace {

/// Its inputs are the table, the values of a put, and the indices.
class OneIndexing final : public Formula {
 public:
  OneIndexing(std::int64_t id, const Indexing& how, const Options& options)
      : Formula(id),
        how_(how),
        options_(options),
        parameters_{static_cast<std::uint64_t>(how.axis ? *how.axis : INT64_MIN),
                    static_cast<std::uint64_t>(how.combiner) << 8 |
                        static_cast<std::uint64_t>(how.mode) << 1 | (how.is_along ? 1 : 0)} {
    set_shaped();
  }

  Terms build(Builder& builder, std::span<const Term> inputs) const override {
    if (id() == kTakeId) return {builder.take(how_, inputs[0], inputs.subspan(1))};
    const Term values = cast_to_output(builder, inputs[1], builder.dtype(inputs[0]), options_);
    return {builder.put(how_, inputs[0], inputs.subspan(2), values, true)};
  }
  std::span<const std::uint64_t> parameters() const override { return parameters_; }
  std::optional<std::int64_t> first_input_at() const override {
    return id() == kPutId ? std::optional<std::int64_t>(0) : std::nullopt;
  }

 private:
  const Indexing& how_;
  const Options& options_;
  std::array<std::uint64_t, 2> parameters_;
};

TensorList followed_by(TensorList first, Tensors rest) {
  first.append(rest);
  return first;
}

}  // namespace

void take(const Indexing& how, const Tensor& output, const Tensor& table, Tensors indices,
          const Options& options) {
  run(OneIndexing(Formula::kTakeId, how, options), std::array{&output},
      followed_by({&table}, indices), options);
}

Tensor take_new(const Indexing& how, const Tensor& table, Tensors indices, const Options& options) {
  if (std::optional<Tensor> few = take_short_list(how, table, indices)) return std::move(*few);
  return run_new(OneIndexing(Formula::kTakeId, how, options), followed_by({&table}, indices),
                 options);
}

void put(const Indexing& how, const Tensor& table, Tensors indices, const Tensor& values,
         const Options& options) {
  if (put_short_list(how, table, indices, values, options)) return;
  run(OneIndexing(Formula::kPutId, how, options), std::array{&table},
      followed_by({&table, &values}, indices), options);
}

}  // namespace tblob::core
