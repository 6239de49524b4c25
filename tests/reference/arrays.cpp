#include "reference/arrays.hpp"

#include <functional>
#include <numeric>
#include <optional>

namespace tblob::reference {
namespace {

using detail::concat;

std::int64_t number_of(const Shape& shape, const Index& index) {
  std::int64_t number = 0;
  for (std::size_t axis = 0; axis < shape.size(); ++axis)
    number = number * shape[axis] + index[axis];
  return number;
}

/// Reads as if the array were broadcast to the index's rank.
std::int64_t at(const Array& x, const Index& index) {
  std::int64_t number = 0;
  const std::int64_t* own = index.end() - x.shape.size();
  for (const std::int64_t extent : x.shape) number = number * extent + *own++ % extent;
  return x.values[number];
}

Array tabulate(const Shape& shape, const std::function<std::int64_t(Index&)>& element) {
  Array result{shape, {}};
  Index index(shape.size(), 0);
  for (std::int64_t count = element_count(shape); count > 0; --count) {
    Index own = index;
    result.values.push_back(static_cast<std::int32_t>(element(own)));
    for (std::size_t axis = shape.size(); axis-- > 0 && ++index[axis] == shape[axis];)
      index[axis] = 0;
  }
  return result;
}

std::int64_t wrapped(std::int64_t index, std::int64_t extent) {
  return (index % extent + extent) % extent;
}

struct Step {
  std::string text;
  Array value;
};

class FormulaMaker {
 public:
  FormulaMaker(Random& random, std::int64_t most_elements)
      : random_(random), most_(most_elements) {}

  RandomFormula make(int steps) && {
    Shape shape;
    for (std::int64_t room = most_, rank = random_.between(1, 3); rank > 0; --rank) {
      const std::int64_t extent =
          rank == 1 ? room : std::min(room, random_.pick<std::int64_t>({2, 3, 4, 12, 31, 64, 150}));
      shape.insert(random_.below(shape.size() + 1), extent);
      room /= extent;
    }
    for (const char* name : {"a", "b"}) {
      known_.push_back({name, tabulate(shape, [&](Index&) { return random_.between(-99, 99); })});
      formula_.inputs.push_back(known_.back().value);
    }
    while (std::ssize(known_) < 2 + steps) {
      x_ = &known_[known_.size() - 1 - random_.below(std::min<std::size_t>(known_.size(), 2))];
      if (x_->value.shape.empty() || x_->value.values.empty()) x_ = &known_[random_.below(2)];
      axis_ = random_.below(x_->value.shape.size());
      std::optional<Step> step = random_.one_in(3)   ? compute()
                                 : random_.one_in(2) ? view()
                                                     : join();
      if (!step || std::ssize(step->value.values) > 4 * most_) continue;
      formula_.text += concat("v", known_.size(), " = ", step->text, "\n");
      known_.push_back({concat("v", known_.size()), std::move(step->value)});
    }
    for (const Step* output = &known_.back(); output != nullptr;
         output = random_.one_in(4) && formula_.outputs.size() < 3
                      ? &known_[random_.below(known_.size())]
                      : nullptr) {
      formula_.text += output->text + ",";
      formula_.outputs.push_back(output->value);
    }
    return std::move(formula_);
  }

 private:
  const Array& x() const { return x_->value; }
  const std::string& name() const { return x_->text; }
  std::int64_t extent() const { return x().shape[axis_]; }
  Shape with_extent(std::int64_t length) const {
    Shape shape = x().shape;
    shape[axis_] = length;
    return shape;
  }
  std::string indexed(const std::string& item) const {
    std::string text = name() + "[";
    for (int axis = 0; axis < axis_; ++axis) text += ":, ";
    return text + item + "]";
  }
  /// Index i of the result, along the chosen axis, is `source(i)` of x.
  Array mapped(std::int64_t length, const std::function<std::int64_t(std::int64_t)>& source) const {
    return tabulate(with_extent(length), [&](Index& index) {
      index[axis_] = source(index[axis_]);
      return at(x(), index);
    });
  }
  /// One that broadcasts to x, or with `is_exact` has its shape.
  const Step& partner(bool is_exact) {
    for (int attempt = 0; attempt < 20; ++attempt) {
      const Step& other = known_[random_.below(known_.size())];
      const Shape& shape = other.value.shape;
      const auto fits = [](std::int64_t a, std::int64_t b) { return a == b || a == 1; };
      if (is_exact
              ? shape == x().shape
              : shape.size() <= x().shape.size() &&
                    std::equal(shape.begin(), shape.end(), x().shape.end() - shape.size(), fits))
        return other;
    }
    return *x_;
  }

  std::optional<Step> compute() {
    switch (random_.below(8)) {
      case 0: {  // costly, so that it is stored
        return Step{concat("(", name(), " * 5 + 3) % 101 + ", name(), " // 7"),
                    tabulate(x().shape, [&](Index& index) {
                      const std::int64_t v = at(x(), index);
                      return wrapped(static_cast<std::int32_t>(v * 5 + 3), 101) +
                             (v - wrapped(v, 7)) / 7;
                    })};
      }
      case 1:
      case 2: {
        const std::int64_t shift = random_.between(1, 2);
        if (extent() <= shift) return std::nullopt;
        return Step{concat(indexed(concat(shift, ":")), " - ", indexed(concat(":-", shift))),
                    tabulate(with_extent(extent() - shift), [&](Index& index) {
                      const std::int64_t first = at(x(), index);
                      index[axis_] += shift;
                      return at(x(), index) - first;
                    })};
      }
      case 3: return reduce();
      case 4: {
        const bool has_initial = random_.one_in(2);
        Array sums = tabulate(with_extent(extent() + (has_initial ? 1 : 0)), [&](Index& index) {
          return has_initial && index[axis_]-- == 0 ? 0 : at(x(), index);
        });
        const std::int64_t step =
            detail::product(sums.shape, axis_ + 1, static_cast<int>(sums.shape.size()));
        for (std::int64_t i = 0; i < std::ssize(sums.values); ++i) {
          if (i / step % sums.shape[axis_] > 0)
            sums.values[i] =
                static_cast<std::int32_t>(std::int64_t{sums.values[i]} + sums.values[i - step]);
        }
        return Step{concat("cumulative_sum(", name(), ", axis=", axis_,
                           ", dtype=int32, include_initial=", has_initial ? "True)" : "False)"),
                    sums};
      }
      default: {
        const Step& y = partner(false);
        return Step{concat(name(), " * 3 - ", y.text), tabulate(x().shape, [&](Index& index) {
                      return at(x(), index) * 3 - at(y.value, index);
                    })};
      }
    }
  }

  Step reduce() {
    if (random_.one_in(2)) axis_ = static_cast<int>(x().shape.size()) - 1;
    const bool is_sum = random_.one_in(2);
    const bool keeps = random_.one_in(2);
    Array result = tabulate(with_extent(1), [&](Index& index) {
      std::int64_t total = at(x(), index);
      while (++index[axis_] < extent())
        total = is_sum ? total + at(x(), index) : std::max(total, at(x(), index));
      return total;
    });
    if (!keeps) result.shape.erase(axis_);
    return {concat("int32(", is_sum ? "sum(" : "max(", name(), ", axis=", axis_,
                   keeps ? ", keepdims=True))" : "))"),
            result};
  }

  std::optional<Step> view() {
    Shape shape = x().shape;
    switch (random_.below(8)) {
      case 0: {
        const std::int64_t step = random_.pick({1, 1, 2, 3, -1, -2});
        const std::int64_t first = std::min<std::int64_t>(random_.below(3), extent() - 1);
        const std::int64_t start = step > 0 ? first : extent() - 1 - first;
        return Step{indexed(concat(start, "::", step)),
                    mapped((extent() - first - 1) / std::abs(step) + 1,
                           [&](std::int64_t i) { return start + i * step; })};
      }
      case 1: {
        const std::int64_t index = random_.between(-extent(), extent() - 1);
        Array entry = mapped(1, [&](std::int64_t) { return wrapped(index, extent()); });
        const bool keeps = random_.one_in(2);
        if (!keeps) entry.shape.erase(axis_);
        return Step{indexed(concat(index, keeps ? ", None, ..." : "")), entry};
      }
      case 2: {
        Axes order(shape.size(), 0);
        std::iota(order.begin(), order.end(), 0);
        random_.shuffle(order);
        for (std::size_t axis = 0; axis < shape.size(); ++axis)
          shape[axis] = x().shape[order[axis]];
        return Step{concat("permute_dims(", name(), ", ", order, ")"),
                    tabulate(shape, [&](Index& index) {
                      Index source = index;
                      for (std::size_t axis = 0; axis < index.size(); ++axis)
                        source[order[axis]] = index[axis];
                      return at(x(), source);
                    })};
      }
      case 3:
        if (random_.one_in(2)) random_.shuffle(shape);
        if (const std::int64_t factor = random_.between(2, 4); axis_ > 0) {
          shape[axis_ - 1] *= shape[axis_];
          shape.erase(axis_);
        } else if (shape[0] % factor == 0 && shape.size() < 5) {
          shape[0] /= factor;
          shape.insert(random_.below(shape.size() + 1), factor);
        }
        return Step{concat("reshape(", name(), ", ", shape, ")"), {shape, x().values}};
      case 4: {
        const std::int64_t length = random_.between(1, std::min<std::int64_t>(extent(), 4));
        if (shape.size() > 4) return std::nullopt;
        shape[axis_] -= length - 1;
        shape.push_back(length);
        return Step{concat("sliding_window_view(", name(), ", ", length, ", axis=", axis_, ")"),
                    tabulate(shape, [&](Index& index) {
                      index[axis_] += index.back();
                      index.pop_back();
                      return at(x(), index);
                    })};
      }
      case 5:
        return Step{concat("repeat(", name(), ", 2, ", axis_, ")"),
                    mapped(2 * extent(), [](std::int64_t i) { return i / 2; })};
      case 6: {
        const std::int64_t length = random_.between(1, extent());
        return Step{indexed(concat("arange(0, ", 7 * length, ", 7) % ", extent())),
                    mapped(length, [&](std::int64_t i) { return 7 * i % extent(); })};
      }
      default: return put_or_pick();
    }
  }

  Step put_or_pick() {
    const std::int64_t count = std::ssize(x().values);
    const std::int64_t length = random_.between(1, count);
    const auto place = [&](std::int64_t i) { return i * 11 % count; };
    const std::string places = concat("arange(", length, ") * 11");
    if (random_.one_in(2)) {
      return {concat("take(", name(), ", ", places, ", mode='wrap')"),
              tabulate({length}, [&](Index& i) { return x().values[place(i[0])]; })};
    }
    Array result = x();
    for (std::int64_t i = 0; i < length; ++i)
      result.values[place(i)] = static_cast<std::int32_t>(i);
    return {concat("put(", name(), ", ", places, ", arange(", length, "), mode='wrap')"), result};
  }

  std::optional<Step> join() {
    switch (random_.below(5)) {
      case 0: {
        const std::int64_t shift = random_.pick<std::int64_t>({1, -1, 2, extent() / 2});
        return Step{concat("roll(", name(), ", ", shift, ", axis=", axis_, ")"),
                    mapped(extent(), [&](std::int64_t i) { return wrapped(i - shift, extent()); })};
      }
      case 1: {
        const Step& y = partner(true);
        const bool adds_axis = random_.one_in(3) && x().shape.size() < 5;
        Shape shape = adds_axis ? x().shape : with_extent(2 * extent());
        if (adds_axis) shape.insert(++axis_, 2);
        return Step{concat(adds_axis ? "stack([" : "concat([", name(), ", ", y.text,
                           "], axis=", axis_, ")"),
                    tabulate(shape, [&](Index& index) {
                      const bool is_first = 2 * index[axis_] < shape[axis_];
                      if (adds_axis) index.erase(axis_);
                      return at(is_first ? x() : y.value, index);
                    })};
      }
      default: return pad();
    }
  }

  std::optional<Step> pad() {
    const std::string mode = random_.pick({"constant", "edge", "reflect", "symmetric", "wrap"});
    Shape shape = x().shape;
    Index before;
    std::string widths;
    for (std::int64_t& length : shape) {
      const std::array pair{random_.pick({0, 0, 1, 1, 2, 5}), random_.pick({0, 0, 1, 1, 2, 5})};
      before.push_back(pair[0]);
      length += pair[0] + pair[1];
      widths += concat(pair, ",");
    }
    if (element_count(shape) > 4 * most_) return std::nullopt;
    return Step{
        concat("pad(", name(), ", [", widths, "], '", mode, mode == "constant" ? "', -7)" : "')"),
        tabulate(shape, [&](Index& index) -> std::int64_t {
          for (std::size_t axis = 0; axis < index.size(); ++axis) {
            const std::int64_t n = x().shape[axis];
            std::int64_t& i = index[axis] -= before[axis];
            if (mode == "constant" && (i < 0 || i >= n)) return -7;
            if (mode == "edge" || n == 1) i = std::clamp<std::int64_t>(i, 0, n - 1);
            if (mode == "wrap") i = wrapped(i, n);
            while (i < 0 || i >= n)
              i = (i < 0 ? 0 : 2 * n) - i - (mode == "symmetric" ? 1 : i < 0 ? 0 : 2);
          }
          return x().values[number_of(x().shape, index)];
        })};
  }

  Random& random_;
  std::int64_t most_;
  RandomFormula formula_;
  std::vector<Step> known_;
  const Step* x_ = nullptr;  ///< The argument of the next step.
  int axis_ = 0;
};

}  // namespace

RandomFormula random_formula(Random& random, std::int64_t most_elements, int steps) {
  return FormulaMaker(random, most_elements).make(steps);
}

}  // namespace tblob::reference
