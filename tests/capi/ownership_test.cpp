// Chains of owners, and what an import or a descriptor says about writing.
#include <set>

#include "small_stack.hpp"
#include "support.hpp"

namespace tblob::test {
namespace {

Tensor wrapped(void* data, void (*deleter)(void*), void* context) {
  tb_wrap_options options{};
  options.size = sizeof(options);
  options.deleter = deleter;
  options.context = context;
  return Tensor::adopt(detail::ask<tb_tensor*>(tb_wrap, data, nullptr, 0, TB_INT32, &options));
}

Tensor through_legacy(const Tensor& tensor) {
  auto* const managed = detail::ask<DLManagedTensor*>(tb_to_dlpack_legacy, tensor.get());
  return Tensor::adopt(detail::ask<tb_tensor*>(tb_from_dlpack_legacy, managed));
}

TEST_CASE("round trips through DLPack keep only the first owner", "[ownership]") {
  int deletions = 0;
  Tensor tensor = wrapped(
      &deletions, [](void* count) { ++*static_cast<int*>(count); }, &deletions);
  std::set<const void*> exports;
  for (int round = 0; round < 20'000; ++round) {
    DLManagedTensorVersioned* const managed = tensor.to_dlpack();
    exports.insert(managed);
    tensor = through_legacy(Tensor::from_dlpack(managed));
  }
  // The allocator hands out the same few addresses only if the exports are freed.
  CHECK((core::kPoisonedGap > 0 || exports.size() < 1000));
  CHECK(std::array{deletions, tensor.info().unflagged, tensor.info().foreign} ==
        std::array{0, 0, 1});
  on_promised_stack([&] { tensor = {}; });
  CHECK(deletions == 1);
}

TEST_CASE("a chain of the caller's deleters takes little stack", "[ownership]") {
  static int deletions = 0;
  const auto release = [](void* inner) {
    tb_release(static_cast<tb_tensor*>(inner));
    ++deletions;
  };
  Tensor tensor;
  for (int round = 0; round < 50'000; ++round)
    tensor = wrapped(&deletions, release, tensor.release());
  on_promised_stack([&] { tensor = {}; });
  CHECK(deletions == 50'000);
}

TEST_CASE("a legacy import and its views are marked, and an older caller's struct is not overrun",
          "[ownership]") {
  const Tensor source = counting({4});
  DLManagedTensor managed{detail::ask<DLTensor>(tb_to_dltensor, source.get()), nullptr, nullptr};
  const Tensor tensor = Tensor::adopt(detail::ask<tb_tensor*>(tb_from_dlpack_legacy, &managed));
  CHECK(tensor.flip(0).reinterpret(DType::kInt32).info().unflagged == 1);
  CHECK(tensor.clone().info().unflagged + tensor.clone().info().foreign == 0);
  tb_info older{};
  older.size = offsetof(tb_info, unflagged);
  REQUIRE(tb_get_info(tensor.get(), &older) == TB_OK);
  CHECK((older.count == 4 && older.unflagged == 0 && older.size == offsetof(tb_info, unflagged)));
}

TEST_CASE("an export has no offset wherever its data is an address", "[ownership]") {
  for (const std::int32_t device : {kDLCUDA, kDLROCM, kDLOpenCL}) {
    const Blob blob(unreadable(), Layout::contiguous({8}), DType::kFloat32, {device, 0});
    const Tensor slice = Tensor::borrow(blob).slice(0, 2, 8);
    const auto exported = detail::ask<DLTensor>(tb_to_dltensor, slice.get());
    CHECK(exported.byte_offset == (device == kDLOpenCL ? 8 : 0));
    CHECK(static_cast<std::byte*>(exported.data) + exported.byte_offset ==
          static_cast<std::byte*>(unreadable()) + 8);
  }
}

TEST_CASE("a const descriptor stays read-only through views and borrowing", "[ownership]") {
  const Tensor tensor = counting({2, 3});
  const Blob view = tensor.const_blob().transpose().reinterpret(DType::kFloat32);
  CHECK(view.data<const float>()[1] == 1);
  CHECK(view.get<Cpu, 2, const float>()(1, 0) == 1);
  CHECK_REFUSED(view.data<float>(), TB_ERROR_READ_ONLY, "const");
  CHECK_REFUSED(Tensor::borrow(view).fill(0), TB_ERROR_READ_ONLY, "read-only");
}

}  // namespace
}  // namespace tblob::test
