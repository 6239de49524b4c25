#include "ops/take.hpp"

namespace tblob::core {
namespace {

class OneTake final : public Formula {
 public:
  explicit OneTake(const Indexing& how)
      : Formula(kTakeId),
        how_(how),
        parameters_{static_cast<std::uint64_t>(how.axis.value_or(0)),
                    static_cast<std::uint64_t>(how.mode) << 1 | (how.is_along ? 1 : 0)} {
    set_shaped();
  }

  Terms build(Builder& builder, std::span<const Term> inputs) const override {
    return {builder.take(how_, inputs[0], inputs[1])};
  }
  std::span<const std::uint64_t> parameters() const override { return parameters_; }

 private:
  const Indexing& how_;
  std::array<std::uint64_t, 2> parameters_;
};

}  // namespace

void take(const Indexing& how, const Tensor& output, const Tensor& table, const Tensor& indices,
          const Options& options) {
  run(OneTake(how), std::array{&output}, std::array{&table, &indices}, options);
}

Tensor take_new(const Indexing& how, const Tensor& table, const Tensor& indices,
                const Options& options) {
  return run_new(OneTake(how), std::array{&table, &indices}, options);
}

}  // namespace tblob::core
