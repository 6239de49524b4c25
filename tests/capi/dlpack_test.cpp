#include <cstring>
#include <numeric>
#include <thread>

#include "support.hpp"

namespace tblob::test {
namespace {

/// A producer's tensor of 0 to 11, which counts the calls of its deleter.
struct Producer {
  explicit Producer(Shape extents, Strides steps = {})
      : shape(std::move(extents)), strides(std::move(steps)) {
    std::iota(data.begin(), data.end(), 0.0F);
    managed = {{1, 0},
               this,
               [](DLManagedTensorVersioned* self) {
                 ++static_cast<Producer*>(self->manager_ctx)->deletions;
               },
               0,
               {data.data(),
                {kDLCPU, 0},
                static_cast<int>(shape.size()),
                {kDLFloat, 32, 1},
                shape.empty() ? nullptr : shape.data(),
                strides.empty() ? nullptr : strides.data(),
                0}};
  }
  Tensor import() { return Tensor::from_dlpack(&managed); }

  std::array<float, 12> data{};
  Shape shape;
  Strides strides;
  int deletions = 0;
  DLManagedTensorVersioned managed{};
};

TEST_CASE("strides that mean nothing are ignored, and exported as row-major", "[dlpack]") {
  Producer row({1, 77}, {1, 1});
  Producer odd({1, 10, 20}, {-200, 20, 1});
  Producer wild({1, 3}, {INT64_MIN, 1});
  for (Producer* producer : {&row, &odd, &wild}) {
    const Tensor tensor = producer->import();
    CHECK(tensor.is_contiguous());
    CHECK(tensor.flatten().data() == producer->data.data());
    CHECK(tensor.strides() == Layout::contiguous(producer->shape).strides);
  }
}

TEST_CASE("padded sub-byte elements are refused, and not read as packed", "[dlpack]") {
  Producer pairs({3});
  pairs.managed.dl_tensor.dtype = {kDLFloat4_e2m1fn, 4, 2};
  pairs.managed.flags = DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED;
  CHECK_REFUSED(pairs.import(), TB_ERROR_DTYPE, "padded float4_e2m1fnx2");
  CHECK(pairs.deletions == 0);
}

TEST_CASE("a descriptor that reaches address 0 is refused", "[dlpack]") {
  Producer backward({1025}, {-1});
  backward.managed.dl_tensor.data = unreadable();
  CHECK_REFUSED(backward.import(), TB_ERROR_OVERFLOW, "leaves the address space");
  backward.shape[0] = 1024;
  CHECK(backward.import().count() == 1024);
}

TEST_CASE("empty tensors are contiguous, and kernels do nothing on them", "[dlpack]") {
  Producer middle({1, 8, 0, 128});
  Producer null({0, 3});
  null.managed.dl_tensor.data = nullptr;
  Producer zeros({4, 0}, {0, 0});
  for (Producer* producer : {&middle, &null, &zeros}) {
    const Tensor tensor = producer->import();
    CHECK(tensor.is_contiguous());
    CHECK_NOTHROW(apply(TB_OP_ADD, tensor, {tensor, tensor}));
    CHECK(tensor.clone().count() == 0);
  }
}

TEST_CASE("imports honour missing strides, offsets and negative strides", "[dlpack]") {
  Producer row_major({3, 4});
  CHECK(row_major.import().strides() == Strides{4, 1});
  Producer scalar({});
  CHECK(values_of(scalar.import()) == Values{0});

  Producer offset({8});
  offset.managed.dl_tensor.byte_offset = 4;
  CHECK(values_of(offset.import().clone()) == Values{1, 2, 3, 4, 5, 6, 7, 8});
  const DLTensor exported = detail::ask<DLTensor>(tb_to_dltensor, offset.import().get());
  CHECK(exported.byte_offset == 0);
  CHECK(exported.data == &offset.data[1]);

  Producer reversed({3, 4}, {4, -1});
  reversed.managed.dl_tensor.data = &reversed.data[3];
  CHECK(values_of(reversed.import().clone()) == Values{3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8});
  CHECK(reversed.import().flip(1).data() == reversed.data.data());
}

TEST_CASE("elements may lie at any address", "[dlpack]") {
  std::array<std::byte, 64> bytes{};
  const std::array<std::complex<double>, 2> values{{{1, 2}, {3, 4}}};
  std::memcpy(&bytes[6], values.data(), sizeof(values));
  const Tensor z = Tensor::borrow({&bytes[6], Layout::contiguous({2}), DType::kComplex128});
  CHECK(apply_new(TB_OP_ADD, {z, z.flip(0)}).item<std::complex<double>>({0}) ==
        std::complex<double>(4, 6));
  const Tensor x = Tensor::borrow({&bytes[1], Layout::contiguous({3}), DType::kFloat32});
  copy(x, counting({3}));
  CHECK(values_of(apply_new(TB_OP_NEGATIVE, {x})) == Values{0, -1, -2});
  CHECK_REFUSED(x.blob().data<float>(), TB_ERROR_NEEDS_COPY, "aligned");
}

TEST_CASE("read-only passes to views and exports", "[dlpack]") {
  Producer producer({12});
  producer.managed.flags = DLPACK_FLAG_BITMASK_READ_ONLY;
  const Tensor view = producer.import().slice(0, 2, 6);
  CHECK_REFUSED(view.fill(7), TB_ERROR_READ_ONLY, "read-only");
  CHECK_REFUSED(apply(TB_OP_NEGATIVE, view, {view}), TB_ERROR_READ_ONLY, "read-only");
  CHECK(producer.data[2] == 2);
  CHECK(Tensor::from_dlpack(view.to_dlpack()).is_read_only());
  CHECK_REFUSED(detail::ask<DLManagedTensor*>(tb_to_dlpack_legacy, view.get()), TB_ERROR_READ_ONLY,
                "legacy");
  CHECK(!view.clone().is_read_only());
}

TEST_CASE("a failed import leaves the tensor with its producer", "[dlpack]") {
  Producer producer({12});
  DLTensor& tensor = producer.managed.dl_tensor;
  tb_status status = TB_ERROR_DTYPE;
  std::string cause;
  SECTION("packed fp4") { tensor.dtype = {kDLFloat4_e2m1fn, 4, 1}, cause = "float4_e2m1fn"; }
  SECTION("padded fp4") {
    tensor.dtype = {kDLFloat4_e2m1fn, 4, 2}, cause = "padded float4";
    producer.managed.flags = DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED;
  }
  SECTION("major version") {
    producer.managed.version.major = 2, status = TB_ERROR_VERSION, cause = "DLPack 2.0";
  }
  SECTION("rank") { tensor.ndim = 65, status = TB_ERROR_SHAPE, cause = "rank 65"; }
  SECTION("extent") { producer.shape[0] = -3, status = TB_ERROR_SHAPE, cause = "negative"; }
  SECTION("no shape") { tensor.shape = nullptr, status = TB_ERROR_ARGUMENT, cause = "NULL"; }
  SECTION("no data") { tensor.data = nullptr, status = TB_ERROR_ARGUMENT, cause = "NULL"; }
  SECTION("offset") {
    tensor.byte_offset = UINT64_MAX, status = TB_ERROR_OVERFLOW, cause = "offset";
  }
  CHECK_REFUSED(producer.import(), status, cause);
  CHECK(producer.deletions == 0);
}

TEST_CASE("an all-zero struct is refused", "[dlpack]") {
  DLManagedTensorVersioned versioned{};
  DLManagedTensor legacy{};
  CHECK_REFUSED(Tensor::from_dlpack(&versioned), TB_ERROR_VERSION, "0.0");
  CHECK_REFUSED(detail::ask<tb_tensor*>(tb_from_dlpack_legacy, &legacy), TB_ERROR_DTYPE, "0 bits");
}

TEST_CASE("the deleter runs once, after the last view and export, on any thread", "[dlpack]") {
  Producer producer({3, 4});
  DLManagedTensorVersioned* exported = producer.import().transpose().slice(0, 1, 3).to_dlpack();
  producer.shape[0] = 99;  // PyTorch reuses its shape array
  CHECK(producer.deletions == 0);
  CHECK(Blob(exported->dl_tensor).layout() == Layout{{2, 3}, {1, 4}});
  CHECK(exported->version.major == 1);
  std::thread([&] { exported->deleter(exported); }).join();
  CHECK(producer.deletions == 1);
}

TEST_CASE("a deleter may be missing, or free its own struct", "[dlpack]") {
  Producer producer({12});
  producer.managed.deleter = nullptr;
  CHECK(producer.import().count() == 12);

  auto* owned =
      new DLManagedTensor{producer.managed.dl_tensor, &producer, [](DLManagedTensor* self) {
                            ++static_cast<Producer*>(self->manager_ctx)->deletions;
                            delete self;
                          }};
  auto* again = detail::ask<DLManagedTensor*>(
      tb_to_dlpack_legacy,
      Tensor::adopt(detail::ask<tb_tensor*>(tb_from_dlpack_legacy, owned)).get());
  CHECK(producer.deletions == 0);
  again->deleter(again);
  CHECK(producer.deletions == 1);
}

TEST_CASE("dtypes without kernels are carried unchanged", "[dlpack]") {
  const DLDataType type = GENERATE(DLDataType{kDLFloat, 32, 3}, DLDataType{kDLFloat4_e2m1fn, 4, 2},
                                   DLDataType{kDLOpaqueHandle, 64, 1});
  Producer producer({2, 2});
  producer.managed.dl_tensor.dtype = type;
  const Tensor tensor = producer.import().transpose().clone(Order::kC);
  const auto back =
      detail::ask<DLDataType>(tb_dtype_to_dlpack, static_cast<tb_dtype>(tensor.dtype()));
  CHECK(std::memcmp(&back, &type, sizeof(type)) == 0);
  CHECK(detail::ask<tb_dtype>(tb_dtype_from_dlpack, &type) ==
        static_cast<tb_dtype>(tensor.dtype()));
  CHECK_REFUSED(tensor.item<float>({0, 0}), TB_ERROR_DTYPE, to_string(tensor.dtype()));
}

TEST_CASE("require copies only what falls short", "[dlpack]") {
  const Tensor x = counting({4, 16});
  const auto keeps = [](const Tensor& tensor, Order order, std::int64_t alignment,
                        std::uint32_t needs) {
    const Tensor result = tensor.require(tensor.dtype(), order, alignment, needs);
    CHECK(same_values(result, tensor));
    CHECK(result.require(tensor.dtype(), order, alignment, needs).get() == result.get());
    return result.get() == tensor.get();
  };
  CHECK(keeps(x, Order::kC, 64, TB_NEED_WRITABLE | TB_NEED_NO_NEGATIVE_STRIDES | TB_NEED_DENSE));
  CHECK(keeps(x.transpose(), Order::kAny, 0, TB_NEED_DENSE));
  CHECK(!keeps(x, Order::kF, 0, 0));
  CHECK(!keeps(x.slice(1, 1, 9), Order::kAny, 1024, 0));
  CHECK(!keeps(x.slice(1, 0, 9), Order::kAny, 0, TB_NEED_DENSE));
  CHECK(!keeps(x.flip(0), Order::kAny, 0, TB_NEED_NO_NEGATIVE_STRIDES));
  CHECK(!keeps(Tensor::borrow(x.blob(), true), Order::kAny, 0, TB_NEED_WRITABLE));
  CHECK(!keeps(x.broadcast_to({2, 4, 16}), Order::kAny, 0, TB_NEED_WRITABLE));
  CHECK(x.require(DType::kInt8, Order::kAny).dtype() == DType::kInt8);
}

}  // namespace
}  // namespace tblob::test
