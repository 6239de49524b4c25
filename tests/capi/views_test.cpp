#include "support.hpp"

namespace tblob::test {
namespace {

TEST_CASE("views select the right elements and outlive their parent", "[views]") {
  const auto x = [] { return counting({2, 3, 4}); };
  CHECK(values_of(x().select(0, -1).slice(0, 2, INT64_MIN, -2).slice(1, -3, 100, 2)) ==
        Values{21, 23, 13, 15});
  CHECK(values_of(x().permute({2, 0, -2}).select(0, 1).flip(1)) == Values{9, 5, 1, 21, 17, 13});
  CHECK(values_of(x().select(2, 0).select(1, 1).expand_dims(1).broadcast_to({2, 2})) ==
        Values{4, 4, 16, 16});
  CHECK(x().reshape({4, -1}).shape() == Shape{4, 6});
  CHECK(x().flatten(1, 2).flatten_around(0, 0).squeeze({0}).shape() == Shape{2, 12});
  CHECK(detail::ask<std::int64_t>(tb_count_along, x().get(), Axes{1}.data(), 1) == 8);
}

TEST_CASE("a reshape copies only when asked", "[views]") {
  const Tensor x = counting({2, 2, 2}).transpose();
  CHECK_REFUSED(x.flatten(), TB_ERROR_NEEDS_COPY, "without a copy");
  CHECK(values_of(x.reshape({8}, Order::kC, TB_COPY_IF_NEEDED)) == Values{0, 4, 2, 6, 1, 5, 3, 7});
  CHECK(x.reshape({8}, Order::kF, TB_COPY_IF_NEEDED).data() == x.data());
  CHECK(x.reshape({8}, Order::kAny).data() == x.data());
  CHECK(x.reshape({8}, Order::kF, TB_COPY_ALWAYS).data() != x.data());
}

TEST_CASE("any order means the same on descriptors and on tensors", "[views]") {
  const Tensor columns = counting({2, 3}).transpose();
  CHECK(columns.blob().is_contiguous(Order::kAny));
  CHECK(!columns.slice(0, 0, 2).blob().is_contiguous(Order::kAny));
  CHECK(columns.flip(0).flip(1).blob().layout().element_step(Order::kAny) == -1);
  CHECK(columns.blob().reshape({2, 3}, Order::kAny).strides() == Strides{1, 2});
  for (const CopyMode copy : {TB_COPY_NEVER, TB_COPY_ALWAYS})
    CHECK(values_of(columns.reshape({6}, Order::kAny, copy)) == Values{0, 1, 2, 3, 4, 5});
  // Contiguous in neither order, so counted row by row, although its copy could be column-major.
  CHECK(values_of(columns.slice(0, 0, 2).reshape({4}, Order::kAny, TB_COPY_IF_NEEDED)) ==
        Values{0, 3, 1, 4});
}

TEST_CASE("squeezing without a list drops every axis of extent 1", "[views]") {
  const Tensor x = counting({1, 2, 1}).with_names("NHW");
  CHECK(x.squeeze().names() == "H");
  CHECK(x.squeeze(Axes{}).names() == "NHW");
  CHECK(Tensor::adopt(detail::ask<tb_tensor*>(tb_squeeze_named, x.get(), nullptr)).names() == "H");
}

TEST_CASE("views that broke other libraries", "[views]") {
  CHECK_REFUSED(counting({0}).reshape({-1, 0}), TB_ERROR_SHAPE, "any extent");
  CHECK(counting({1, 1, 0}).reshape({6, 0}).shape() == Shape{6, 0});
  CHECK_REFUSED(counting({0, 200}, DType::kFloat64).reshape({100, 4000}), TB_ERROR_SHAPE,
                "0 elements cannot become the 400000");
  CHECK_REFUSED(counting({4}).reshape({-1, -1}), TB_ERROR_SHAPE, "more than one");
  CHECK_REFUSED(counting({4}).reshape({3, -1}), TB_ERROR_SHAPE, "4 elements");
  CHECK_REFUSED(Blob(unreadable(), Layout{{5}, {std::int64_t{1} << 62}}, DType::kUInt8),
                TB_ERROR_OVERFLOW, "overflows");
  CHECK_REFUSED(Tensor::empty({std::int64_t{1} << 32, std::int64_t{1} << 32}, DType::kUInt8),
                TB_ERROR_OVERFLOW, "overflows");
  CHECK_REFUSED(counting({1}).broadcast_to({std::int64_t{1} << 62}), TB_ERROR_OVERFLOW, "bytes");
  CHECK(values_of(counting({3, 2}).slice(0, 1, 3, INT64_MAX)) == Values{2, 3});
  CHECK(values_of(counting({3, 2}).slice(0, 2, INT64_MIN, INT64_MIN)) == Values{4, 5});
  CHECK(counting({0}).flip(0).count() == 0);
  CHECK_REFUSED(counting({3}).slice(0, 0, 3, 0), TB_ERROR_ARGUMENT, "step");
  CHECK_REFUSED(counting({1, 2, 3}).permute({0, 0, 1}), TB_ERROR_INDEX, "axis 0 is repeated");
  CHECK_REFUSED(counting({2, 3}).permute({0}), TB_ERROR_SHAPE, "rank 2");
  CHECK_REFUSED(counting({2, 3}).select(2, 0), TB_ERROR_INDEX, "axis 2 is out of range");
  CHECK_REFUSED(counting({2, 3}).select(1, 3), TB_ERROR_INDEX, "index 3");
  CHECK_REFUSED(counting({2, 3}).broadcast_to({3}), TB_ERROR_SHAPE, "does not broadcast");
}

TEST_CASE("reinterpreting changes the last axis", "[views]") {
  const Tensor bytes = counting({2, 6}, DType::kUInt8);
  CHECK(values_of(bytes.slice(1, 1, 3).reinterpret(DType::kUInt16)) == Values{0x0201, 0x0807});
  CHECK(bytes.reinterpret(DType::kUInt16).reinterpret(DType::kInt8).shape() == Shape{2, 6});
  CHECK_REFUSED(bytes.reinterpret(DType::kFloat32), TB_ERROR_SHAPE, "6 bytes");
  CHECK_REFUSED(bytes.transpose().reinterpret(DType::kUInt16), TB_ERROR_NEEDS_COPY, "stride 1");
  CHECK_REFUSED(counting({}).reinterpret(DType::kUInt16), TB_ERROR_SHAPE, "rank 0");
}

TEST_CASE("device tensors pass through views and DLPack unread", "[views]") {
  const DLDeviceType type = GENERATE(kDLCUDA, kDLOpenCL, kDLMetal);
  const Tensor x =
      Tensor::borrow({unreadable(), Layout::contiguous({2, 3, 4}), DType::kFloat32, {type, 1}});
  const Tensor view = x.with_names("NHW")
                          .combine_axes("HW", "P")
                          .flip(0)
                          .slice(1, 2, 8)
                          .along({1}, 0)
                          .reshape({2, 3})
                          .flatten_to(3)
                          .transpose()
                          .squeeze()
                          .expand_dims(0)
                          .broadcast_to({2, 3, 2})
                          .reinterpret(DType::kInt32);
  const Tensor back = Tensor::from_dlpack(view.to_dlpack());
  const std::int64_t folded = type == kDLCUDA ? 14 * 4 : 0;
  CHECK(back.blob().base() == static_cast<std::byte*>(unreadable()) + folded);
  CHECK(back.blob().byte_offset() == 14 * 4 - folded);
  CHECK(back.blob().device() == Device{type, 1});
  CHECK_THAT(back.describe(), ContainsSubstring(":1"));

  const std::string name = to_string(Device{type, 1});
  CHECK_REFUSED(x.clone(), TB_ERROR_DEVICE, name);
  CHECK_REFUSED(x.format(), TB_ERROR_DEVICE, name);
  CHECK_REFUSED(x.item<float>({0, 0, 0}), TB_ERROR_DEVICE, name);
  CHECK_REFUSED(x.fill(1), TB_ERROR_DEVICE, name);
  CHECK_REFUSED(x.rearrange("NHW", "WHN"), TB_ERROR_DEVICE, name);
  CHECK_REFUSED(apply(TB_OP_ABS, counting({2, 3, 4}), {x}), TB_ERROR_DEVICE, name);
  CHECK_REFUSED(concat({x, x}), TB_ERROR_DEVICE, name);
}

TEST_CASE("kernels accept memory that the host can read", "[views]") {
  std::array<float, 2> data{-1, 2};
  const Tensor x = Tensor::borrow(
      {data.data(), Layout::contiguous({2}), DType::kFloat32, {GENERATE(3, 11, 13), 0}});
  CHECK(values_of(apply_new(TB_OP_ABS, {x})) == Values{1, 2});
}

}  // namespace
}  // namespace tblob::test
