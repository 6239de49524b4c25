// Takes one good call of a C function, and tries every way for it to go wrong: each allocation
// failing, and each argument being NULL, negative, huge or of the wrong kind.
#pragma once

#include <cstring>
#include <functional>
#include <iostream>
#include <numeric>
#include <set>
#include <tuple>

#include "call/cache.hpp"
#include "small_stack.hpp"
#include "tblob/tblob.hpp"

namespace tblob::faults {

// Kept by this program's operator new.
inline std::int64_t live_blocks = 0;
inline std::int64_t allocations_until_failure = -1;

inline int failures = 0;
inline int trials = 0;
inline std::set<std::string> tested;

/// Fresh arguments for one call.
struct Fixture {
  /// 9 is past the inline capacity, so that shapes allocate.
  static inline int rank = 9;

  /// A name for each axis, of which the last two are H and W.
  static std::string list_names(const char* prefix, bool is_reversed = false) {
    std::string list = is_reversed ? "W,H" : "H,W";
    for (int axis = rank - 3; axis >= 0; --axis) {
      list = is_reversed ? detail::concat(list, ",", prefix, axis)
                         : detail::concat(prefix, axis, ",", list);
    }
    return list;
  }

  static Tensor make(float start) {
    Shape shape(rank - 2, 1);
    shape[0] = 2;
    shape.append(Shape{32, 64});
    return Tensor::arange(start, start + 4096).reshape(shape).with_names(list_names("a"));
  }

  Fixture() {
    std::copy_n(x.shape().begin(), rank, shape.begin());
    widths[rank - 1] = 3;
    ones.fill(1);
    std::iota(axes.begin(), axes.begin() + rank - 1, 1);
  }

  std::string own_names = list_names("a");
  std::string reversed_names = list_names("a", true);
  std::string other_names = list_names("b");
  Tensor dst = make(0);
  Tensor x = make(1).flip(-1);
  Tensor lower = x.squeeze({1});
  Tensor corner = x.slice(-1, 0, 1).slice(-2, 0, 1);
  Tensor overlapping = dst.flip(-2);
  std::array<Tensor, 4> misfits{
      Tensor::zeros({3}, DType::kComplex64), Tensor::borrow(x.blob(), true),
      Tensor::zeros({0}, DType::kBool),
      // NOLINTNEXTLINE(performance-no-int-to-ptr): faults if read, and is aligned alike in every
      // trial
      Tensor::borrow(Blob(reinterpret_cast<void*>(0x1004), x.shape(), Gpu::kMask, TB_FLOAT32))};
  Tensor second = make(2);
  Expr expr{"a * b + exp(a), a", {"a", "b"}};
  Tensor indices = Tensor::arange(-32, 32).flip(0);
  Tensor counts = Tensor::arange(0, 2);
  Tensor half = overlapping.slice(0, 0, 1);
  Tensor layer = overlapping.select(0, 1);
  Tensor middle = overlapping.slice(-1, 3, -3);
  Variable input{x.shape(), x.names()};
  Variable lower_input{lower.shape(), lower.names()};
  Variable sum = input + 1;
  Variable other{x.shape(), x.names()};
  Variable reshaped = sum.combine_axes("WH", "K").reshape_like(input) * 2;
  Graph graph{{input}, {sum, reshaped}};

  // Arrays have room to spare, so that a count which is a little wrong reads nothing wild.
  std::array<std::int64_t, 70> shape{};
  std::array<std::int64_t, 70> numbers{};
  std::array<std::int64_t, 70> widths{};
  std::array<std::int64_t, 70> ones{};
  std::array<std::int32_t, 70> axes{};
  std::array<const tb_tensor*, 2> layers{layer.get(), layer.get()};
  std::array<const tb_tensor*, 2> halves{half.get(), half.get()};
  std::array<const tb_tensor*, 2> inputs{x.get(), overlapping.get()};
  std::array<const tb_tensor*, 2> lower_inputs{lower.get(), lower.get()};
  std::array<const tb_tensor*, 2> arrays{counts.get(), counts.get()};
  std::array<tb_tensor*, 2> dsts{dst.get(), second.get()};
  std::array<const char*, 2> names{"a", "b"};
  std::array<tb_var*, 2> vars{input.get(), sum.get()};
  std::array<char, 4096> text{};
  std::array<std::int32_t, 2> ints{};
  std::array<double, 2> value{};
  tb_options options{sizeof(tb_options), 1, 2, nullptr, 0, 0, nullptr};
  tb_pool pool{sizeof(tb_pool), [](void*, std::int32_t, tb_job_fn, void*) {}, nullptr, 2, 0};
  tb_reduce_options how{
      sizeof(tb_reduce_options), nullptr, "W", nullptr, 0, 0, 0, 0, 0, nullptr, nullptr, 0};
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

/// The arguments of a function, by position, that take more than is usual for their type.
struct Allows {
  std::set<std::size_t> null{};
  std::set<std::size_t> any{};    ///< Every number, or all text.
  std::set<std::size_t> large{};  ///< The largest number, as a capacity does.
};

/// When a call may accept a bad value.
enum class Excuse : std::uint8_t { kAlways, kNull, kAny, kLarge, kNever };

template <class T>
struct BadValue {
  T value;
  Excuse excuse;
};

template <class T>
detail::SmallVector<BadValue<T>, 8> bad_values(const Fixture& fixture) {
  detail::SmallVector<BadValue<T>, 8> values;
  if constexpr (std::is_pointer_v<T>) {
    values.push_back({nullptr, Excuse::kNull});
    if constexpr (std::is_convertible_v<tb_tensor*, T> && !std::is_convertible_v<void*, T>) {
      for (const Tensor& misfit : fixture.misfits) {
        const bool is_unwritable = misfit.is_read_only() || misfit.info().device_type != kDLCPU;
        values.push_back({misfit.get(), std::is_same_v<T, tb_tensor*> && is_unwritable
                                            ? Excuse::kNever
                                            : Excuse::kAlways});
      }
    }
    if constexpr (std::is_same_v<T, const char*>)
      values = {values[0], {"", Excuse::kAlways}, {"?\xFF", Excuse::kAny}, {"Z", Excuse::kAlways}};
  } else {
    values = {
        {static_cast<T>(-1), Excuse::kAlways},
        {0, Excuse::kAlways},
        {static_cast<T>(-99), Excuse::kAny},
        {std::numeric_limits<T>::max(), Excuse::kLarge},
        {std::numeric_limits<T>::lowest(), std::is_signed_v<T> ? Excuse::kAny : Excuse::kAlways}};
  }
  return values;
}

inline bool is_excused(Excuse excuse, const Allows& allows, std::size_t argument) {
  switch (excuse) {
    case Excuse::kNull: return allows.null.contains(argument);
    case Excuse::kAny: return allows.any.contains(argument);
    case Excuse::kLarge: return allows.any.contains(argument) || allows.large.contains(argument);
    default: return excuse == Excuse::kAlways;
  }
}

/// One argument of a function, with its type erased.
struct Argument {
  std::vector<Excuse> excuses;  ///< For each bad value.
  std::function<tb_status(Fixture&, std::size_t variant)> call_with_bad;
};

template <class T>
std::vector<Excuse> excuses_of(const Fixture& fixture) {
  std::vector<Excuse> excuses;
  for (const auto& bad : bad_values<T>(fixture)) excuses.push_back(bad.excuse);
  return excuses;
}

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

inline void try_function(const std::string& name, const Allows& allows,
                         const std::function<tb_status(Fixture&)>& call,
                         const std::vector<Argument>& arguments) {
  tested.insert(name);
  const Outcome good = run_trial(name, name, call);
  expect(good.status == TB_OK, name, "the good call failed");
  const int usual_rank = std::exchange(Fixture::rank, TB_MAX_NDIM);
  const auto on_little_stack = [&](Fixture& fixture) {
    tb_status status = TB_ERROR_INTERNAL;
    test::on_promised_stack([&] {
      status = call(fixture);
      if (status != TB_OK) std::cout << tb_last_error() << '\n';
    });
    return status;
  };
  expect(run_trial(name, name + " at the highest rank", on_little_stack).status == TB_OK, name,
         "it failed");
  Fixture::rank = usual_rank;
  starve(name, name, call, good);
  std::set<tb_status> starved{TB_OK};
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    for (std::size_t variant = 0; variant < arguments[i].excuses.size(); ++variant) {
      const std::string trial = detail::concat(name, ", argument ", i, ", bad value ", variant);
      const auto bad_call = [&](Fixture& fixture) {
        return arguments[i].call_with_bad(fixture, variant);
      };
      const Outcome outcome = run_trial(name, trial, bad_call);
      if (const Excuse excuse = arguments[i].excuses[variant]; !is_excused(excuse, allows, i)) {
        expect(
            excuse == Excuse::kNull ? outcome.status == TB_ERROR_ARGUMENT : outcome.status != TB_OK,
            trial, "it was not refused");
      }
      // Memory may also run out while a refusal is put into words.
      if (starved.insert(outcome.status).second) starve(name, trial, bad_call, outcome);
    }
  }
}

template <class... P>
void try_function(const char* name, const Allows& allows, tb_status (*function)(P...),
                  std::type_identity_t<std::tuple<P...> (*)(Fixture&)> good_arguments) {
  const Fixture sample;
  std::vector<Argument> arguments;
  [&]<std::size_t... kAt>(std::index_sequence<kAt...>) {
    (arguments.push_back({excuses_of<P>(sample),
                          [=](Fixture& fixture, std::size_t variant) {
                            std::tuple<P...> values = good_arguments(fixture);
                            std::get<kAt>(values) = bad_values<P>(fixture)[variant].value;
                            return std::apply(function, values);
                          }}),
     ...);
  }
  (std::index_sequence_for<P...>());
  try_function(
      name, allows, [=](Fixture& fixture) { return std::apply(function, good_arguments(fixture)); },
      arguments);
}

template <class... P>
std::tuple<P...> arguments_for(tb_status (* /*function*/)(P...),
                               std::type_identity_t<P>... values) {
  return {values...};
}

}  // namespace tblob::faults
