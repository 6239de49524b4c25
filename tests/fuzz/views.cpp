// A sequence of views, followed in a plain list of values, then a kernel against the reference.
#include <numeric>

#include "fuzz.hpp"
#include "kernels/machine.hpp"
#include "reference/checks.hpp"

namespace {

using namespace tblob;

/// A dense array, on which each view is a loop over indices.
struct Model {
  Shape shape;
  std::vector<int> values;

  /// Element i of the result is the one at `source(index of i)`.
  template <class Source>
  Model gather(const Shape& extents, Source source) const {
    Model result{extents, std::vector<int>(element_count(extents))};
    for (std::int64_t i = 0; i < std::ssize(result.values); ++i) {
      Index index = extents;
      for (std::int64_t axis = std::ssize(extents) - 1, rest = i; axis >= 0;
           rest /= extents[axis--])
        index[axis] = rest % extents[axis];
      const Index from = source(index);
      std::int64_t at = 0;
      for (std::size_t axis = 0; axis < shape.size(); ++axis) at = at * shape[axis] + from[axis];
      result.values[i] = values[at];
    }
    return result;
  }
};

void apply_view(reference::Random& random, Tensor& tensor, Model& model) {
  const int axis = random.below(model.shape.size());
  Shape shape = model.shape;
  switch (random.below(4)) {
    case 0: {
      const std::int64_t start = random.between(0, shape[axis] - 1);
      const std::int64_t step = random.pick({1, 2, 3, -1, -2});
      tensor = tensor.slice(axis, start, step > 0 ? INT64_MAX : INT64_MIN, step);
      shape[axis] = (step > 0 ? shape[axis] - 1 - start : start) / std::abs(step) + 1;
      model = model.gather(shape, [&](Index i) { return i[axis] = start + i[axis] * step, i; });
      return;
    }
    case 1: {
      Axes axes(shape.size(), 0);
      std::iota(axes.begin(), axes.end(), 0);
      std::swap(axes[axis], axes[0]);
      std::swap(shape[axis], shape[0]);
      tensor = tensor.permute(axes);
      model = model.gather(shape, [&](Index i) { return std::swap(i[axis], i[0]), i; });
      return;
    }
    case 2:
      shape.insert(axis, random.between(1, 2));
      tensor = tensor.expand_dims(axis).broadcast_to(shape);
      model = model.gather(shape, [&](Index i) { return i.erase(axis), i; });
      return;
    default:
      random.shuffle(model.shape);
      tensor = tensor.reshape(model.shape, Order::kC, TB_COPY_IF_NEEDED);
  }
}

}  // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  reference::Random random(0, {data, size});
  core::machine() = {random.pick(core::supported_kernels()),
                     random.pick({core::CacheSizes(), core::CacheSizes{1024, 1024}})};
  tb_set_num_threads(random.pick({1, 1, 3}));

  Model model{reference::random_shape(random, 100), {}};
  model.shape.push_back(random.between(1, 3));
  model.values.resize(element_count(model.shape));
  std::iota(model.values.begin(), model.values.end(), 0);
  Tensor tensor = Tensor::arange(0, static_cast<int>(model.values.size()), 1,
                                 random.pick({DType::kInt16, DType::kFloat32, DType::kInt64}))
                      .reshape(model.shape);
  for (int step = random.below(6); step > 0; --step) apply_view(random, tensor, model);
  const Tensor dense = tensor.clone(DType::kInt32, Order::kC);
  fuzz::expect(dense.shape() == model.shape && std::equal(model.values.begin(), model.values.end(),
                                                          static_cast<int*>(dense.data())),
               "a view is wrong");

  reference::check_something(random, random.one_in(64) ? 100'000 : 3000);
  return 0;
}
