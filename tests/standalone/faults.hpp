// Takes one good call of a C function, and tries every way for it to go wrong: each allocation
// failing, and each argument being NULL, negative, huge or of the wrong kind.
#pragma once

#include <cstring>
#include <functional>
#include <iostream>
#include <set>
#include <tuple>

#include "call/cache.hpp"
#include "tblob/tblob.hpp"

namespace tblob::faults {

// Kept by this program's operator new.
inline std::int64_t live_blocks = 0;
inline std::int64_t allocations_until_failure = -1;

inline int failures = 0;
inline int trials = 0;
inline std::set<std::string> tested;

/// Fresh arguments for one call. Rank 9 is past the inline capacity, so that shapes allocate.
struct Fixture {
  static Tensor make(float start) {
    return Tensor::arange(start, start + 4096)
        .reshape({2, 1, 1, 1, 1, 1, 1, 32, 64})
        .with_names("ABCDEFGHW");
  }

  Tensor dst = make(0);
  Tensor x = make(1).flip(8);
  Tensor overlapping = dst.flip(7);
  std::array<Tensor, 4> misfits{
      Tensor::zeros({3}, DType::kComplex64), Tensor::borrow(x.blob(), true),
      Tensor::zeros({0}, DType::kBool),
      // NOLINTNEXTLINE(performance-no-int-to-ptr): faults if read, and is aligned alike in every
      // trial
      Tensor::borrow(Blob(reinterpret_cast<void*>(0x1004), x.shape(), Gpu::kMask, TB_FLOAT32))};
  Tensor second = make(2);
  Expr expr{"a * b + exp(a), a", {"a", "b"}};
  Variable input{x.shape(), x.names()};
  Variable sum = input + 1;
  Variable other{x.shape(), x.names()};
  Variable reshaped = sum.combine_axes("WH", "K").reshape_like(input) * 2;
  Graph graph{{input}, {sum, reshaped}};

  // Arrays have room to spare, so that a count which is a little wrong reads nothing wild.
  std::array<std::int64_t, 70> shape{2, 1, 1, 1, 1, 1, 1, 32, 64};
  std::array<std::int64_t, 70> numbers{};
  std::array<std::int32_t, 70> axes{1, 2, 3, 4, 5, 6, 7, 8, 0};
  std::array<const tb_tensor*, 2> inputs{x.get(), overlapping.get()};
  std::array<tb_tensor*, 2> dsts{dst.get(), second.get()};
  std::array<const char*, 2> names{"a", "b"};
  std::array<tb_var*, 2> vars{input.get(), sum.get()};
  std::array<char, 4096> text{};
  std::array<std::int32_t, 2> ints{};
  std::array<double, 2> value{};
  tb_options options{sizeof(tb_options), 1, 2, nullptr};
  tb_reduce_options how{sizeof(tb_reduce_options), nullptr, "W", nullptr, 0, 0, 0, 0, 0};
  tb_info info = x.info();
  const std::int64_t* borrowed = nullptr;
  const char* static_text = nullptr;
  void* address = nullptr;

  int deletions = 0;
  static void count_deletion(void* fixture) { ++static_cast<Fixture*>(fixture)->deletions; }
  DLTensor dltensor = detail::ask<DLTensor>(tb_to_dltensor, x.get());
  DLManagedTensorVersioned versioned{
      {1, 0},
      this,
      [](DLManagedTensorVersioned* self) { count_deletion(self->manager_ctx); },
      0,
      dltensor};
  DLManagedTensor legacy{dltensor, this,
                         [](DLManagedTensor* self) { count_deletion(self->manager_ctx); }};
  tb_wrap_options wrap{sizeof(tb_wrap_options), nullptr, 0, 0, 0, 0, 0, 0, count_deletion, this};

  // What a call hands out.
  std::array<tb_tensor*, 2> tensors_out{};
  std::array<tb_var*, 2> vars_out{};
  tb_expr* expr_out = nullptr;
  tb_graph* graph_out = nullptr;
  DLManagedTensorVersioned* versioned_out = nullptr;
  DLManagedTensor* legacy_out = nullptr;

  /// Returns whether there was anything.
  bool release_results() {
    const bool any = tensors_out != decltype(tensors_out){} || vars_out != decltype(vars_out){} ||
                     expr_out != nullptr || graph_out != nullptr || versioned_out != nullptr ||
                     legacy_out != nullptr;
    for (tb_tensor* tensor : tensors_out) tb_release(tensor);
    for (tb_var* var : vars_out) tb_var_release(var);
    tb_expr_release(expr_out);
    tb_graph_release(graph_out);
    if (versioned_out != nullptr) versioned_out->deleter(versioned_out);
    if (legacy_out != nullptr) legacy_out->deleter(legacy_out);
    return any;
  }

  bool is_unchanged() const {
    const auto counts_from = [](const Tensor& tensor, float start) {
      const auto* values = static_cast<const float*>(tensor.data());
      return std::all_of(values, values + 4096, [&](float v) { return v == start++; });
    };
    return counts_from(dst, 0) && counts_from(second, 2) && input.input_to().size() == 1 &&
           sum.input_to().size() == 1;
  }
};

inline void expect(bool holds, const std::string& trial, const char* complaint) {
  if (holds) return;
  ++failures;
  std::cout << trial << ": " << complaint << " [" << tb_last_error() << "]\n";
}

/// What the library keeps for later calls is no leak, but would hide their allocations.
inline void drop_idle_memory() {
  core::CallCache::of_this_thread().clear();
  core::Scratch::drain_pool();
}

struct Outcome {
  tb_status status;
  int deletions;
  bool starved;  ///< An allocation was refused.
};

/// Checks all that must hold whatever the outcome. `fail_after` allocations succeed, unless it is
/// -1.
inline Outcome run_trial(const std::string& name, const std::string& trial,
                         const std::function<tb_status(Fixture&)>& call,
                         std::int64_t fail_after = -1) {
  ++trials;
  drop_idle_memory();
  const std::int64_t before = live_blocks;
  Outcome outcome{};
  {
    Fixture fixture;
    drop_idle_memory();
    allocations_until_failure = fail_after;
    outcome.status = call(fixture);
    outcome.starved = std::exchange(allocations_until_failure, -1) < 0 && fail_after >= 0;
    const bool gave = fixture.release_results();
    outcome.deletions = fixture.deletions;
    if (outcome.status != TB_OK) {
      expect(outcome.status != TB_ERROR_INTERNAL, trial, "an internal error");
      expect(std::string_view(tb_last_error()).starts_with(name), trial,
             "the message does not name the function");
      expect(!gave && outcome.deletions == 0, trial,
             "a failed call gave out or took over something");
      expect(fixture.is_unchanged(), trial, "a failed call changed something");
    }
  }
  drop_idle_memory();
  expect(live_blocks == before, trial, "a leak");
  return outcome;
}

/// Bad values for an argument, of which NULL comes first.
template <class T>
detail::SmallVector<T, 8> bad_values(const Fixture& fixture) {
  detail::SmallVector<T, 8> values;
  if constexpr (std::is_pointer_v<T>) {
    values.push_back(nullptr);
    if constexpr (std::is_convertible_v<tb_tensor*, T> && !std::is_convertible_v<void*, T>) {
      for (const Tensor& misfit : fixture.misfits) values.push_back(misfit.get());
    }
    if constexpr (std::is_same_v<T, const char*>) values.append(std::array{"", "?\xFF", "Z"});
  } else {
    values = {static_cast<T>(-1), static_cast<T>(-99), 0, std::numeric_limits<T>::max(),
              std::numeric_limits<T>::lowest()};
  }
  return values;
}

/// One argument of a function, with its type erased.
struct Argument {
  bool is_pointer;
  std::size_t variants;
  std::function<tb_status(Fixture&, std::size_t variant)> call_with_bad;
};

/// Fails each allocation of a call in turn. `fed` is its outcome when none fails.
inline void starve(const std::string& name, const std::string& label,
                   const std::function<tb_status(Fixture&)>& call, Outcome fed) {
  for (std::int64_t n = 0;; ++n) {
    const std::string trial = detail::concat(label, ", allocation ", n);
    const Outcome outcome = run_trial(name, trial, call, n);
    // A refusal may keep its status, and lose only the end of its message.
    const bool keeps_status =
        outcome.status == fed.status && (!outcome.starved || fed.status != TB_OK);
    expect(keeps_status || (outcome.starved && outcome.status == TB_ERROR_MEMORY), trial,
           "the wrong status");
    if (outcome.starved) continue;
    expect(outcome.deletions == fed.deletions, trial, "a deleter was lost or ran twice");
    return;
  }
}

inline void try_function(const std::string& name, const std::set<std::size_t>& nullable,
                         const std::function<tb_status(Fixture&)>& call,
                         const std::vector<Argument>& arguments) {
  tested.insert(name);
  const Outcome good = run_trial(name, name, call);
  expect(good.status == TB_OK, name, "the good call failed");
  starve(name, name, call, good);
  std::set<tb_status> starved{TB_OK};
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    for (std::size_t variant = 0; variant < arguments[i].variants; ++variant) {
      const std::string trial = detail::concat(name, ", argument ", i, ", bad value ", variant);
      const auto bad_call = [&](Fixture& fixture) {
        return arguments[i].call_with_bad(fixture, variant);
      };
      const Outcome outcome = run_trial(name, trial, bad_call);
      if (arguments[i].is_pointer && variant == 0 && !nullable.contains(i))
        expect(outcome.status == TB_ERROR_ARGUMENT, trial, "NULL was not refused");
      // Memory may also run out while a refusal is put into words.
      if (starved.insert(outcome.status).second) starve(name, trial, bad_call, outcome);
    }
  }
}

template <class... P>
void try_function(const char* name, const std::set<std::size_t>& nullable,
                  tb_status (*function)(P...),
                  std::type_identity_t<std::tuple<P...> (*)(Fixture&)> good_arguments) {
  const Fixture sample;
  std::vector<Argument> arguments;
  [&]<std::size_t... kAt>(std::index_sequence<kAt...>) {
    (arguments.push_back({std::is_pointer_v<P>, bad_values<P>(sample).size(),
                          [=](Fixture& fixture, std::size_t variant) {
                            std::tuple<P...> values = good_arguments(fixture);
                            std::get<kAt>(values) = bad_values<P>(fixture)[variant];
                            return std::apply(function, values);
                          }}),
     ...);
  }
  (std::index_sequence_for<P...>());
  try_function(
      name, nullable,
      [=](Fixture& fixture) { return std::apply(function, good_arguments(fixture)); }, arguments);
}

template <class... P>
std::tuple<P...> arguments_for(tb_status (* /*function*/)(P...),
                               std::type_identity_t<P>... values) {
  return {values...};
}

}  // namespace tblob::faults
