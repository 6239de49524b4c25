// Any descriptor is imported or refused, survives any views without its memory being read, and has
// its deleter called exactly when it should.
#include "fuzz.hpp"
#include "reference/random.hpp"

namespace {

using namespace tblob;

std::int64_t any_number(reference::Random& random) {
  switch (random.below(6)) {
    case 0: return INT64_MAX - random.between(0, 2);
    case 1: return INT64_MIN + random.between(0, 2);
    case 2:
      return random.pick({1, -1}) *
             ((std::int64_t{1} << random.between(0, 62)) + random.between(-1, 1));
    default: return random.between(-2, 6);
  }
}

Shape any_numbers(reference::Random& random, std::int64_t count) {
  Shape numbers;
  for (std::int64_t i = 0; i < count; ++i) numbers.push_back(any_number(random));
  return numbers;
}

Tensor any_view(reference::Random& random, const Tensor& x) {
  const auto axis = static_cast<int>(random.between(-5, 5));
  const Shape numbers = any_numbers(random, 3);
  switch (random.below(11)) {
    case 0: return x.slice(axis, numbers[0], numbers[1], numbers[2]);
    case 1: return x.select(axis, numbers[0]);
    case 2:
      return x.reshape(any_numbers(random, random.between(0, 4)),
                       random.pick({Order::kC, Order::kF}));
    case 3: return x.broadcast_to(any_numbers(random, random.between(0, 5)));
    case 4: return x.flatten_around(axis, static_cast<int>(random.between(-5, 5)));
    case 5: return x.reinterpret(static_cast<DType>(random.between(0, 16)));
    case 6: return x.along({axis}, numbers[0]);
    case 7: return x.flip(axis);
    case 8: return x.expand_dims(axis);
    case 9: return x.squeeze().flatten_to(axis);
    default: return x.transpose();
  }
}

}  // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  reference::Random random(0, {data, size});
  const std::int64_t rank = random.one_in(30) ? random.between(-1, 66) : random.between(0, 4);
  Shape shape = any_numbers(random, rank);
  Strides strides = any_numbers(random, rank);
  int deletions = 0;
  DLManagedTensorVersioned managed{
      {random.one_in(30) ? 2U : 1U, 0},
      &deletions,
      [](DLManagedTensorVersioned* self) { ++*static_cast<int*>(self->manager_ctx); },
      static_cast<std::uint64_t>(random.below(8)),
      {}};
  const auto byte = [&](int usual) {
    return static_cast<std::uint8_t>(random.one_in(6) ? random.below(256) : usual);
  };
  managed.dl_tensor = {
      random.one_in(30)
          ? nullptr
          : reinterpret_cast<void*>(64),  // NOLINT(performance-no-int-to-ptr): faults if read
      {static_cast<DLDeviceType>(random.between(0, 20)), static_cast<int>(random.between(-2, 3))},
      static_cast<int>(rank),
      {byte(kDLFloat), byte(32), byte(1)},
      shape.data(),
      random.one_in(4) ? nullptr : strides.data(),
      random.one_in(2) ? 0 : static_cast<std::uint64_t>(any_number(random))};
  Tensor tensor;
  const bool imported = fuzz::attempt([&] { tensor = Tensor::from_dlpack(&managed); });
  for (int step = 0; imported && step < 8; ++step) {
    fuzz::attempt([&] { tensor = any_view(random, tensor); });
    fuzz::expect(!tensor.describe().empty() && tensor.info().count == tensor.count(),
                 "queries disagree");
    fuzz::attempt([&] { tensor.blob().byte_strides(); });
    const Tensor back = Tensor::from_dlpack(tensor.to_dlpack());
    fuzz::expect(back.blob().layout() == tensor.blob().layout() && back.data() == tensor.data(),
                 "an export differs");
    // Planning reads no memory either.
    fuzz::attempt([&] { Expr("a", {"a"}).explain({tensor}, {any_view(random, tensor)}); });
  }
  fuzz::expect(deletions == 0, "the deleter ran early");
  tensor = {};
  fuzz::expect(deletions == (imported ? 1 : 0), "the deleter was lost or ran twice");
  return 0;
}
