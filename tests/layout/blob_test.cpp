#include <numeric>

#include "support.hpp"

namespace tblob::test {
namespace {

TEST_CASE("a blob is built in each of TBlob's ways", "[blob]") {
  std::array<float, 6> data{};
  CHECK(Blob().count() == 0);

  const Blob typed(data.data(), {2, 3});
  CHECK(typed.type_flag() == 0);
  CHECK(typed.device_mask() == 1);
  CHECK(typed.device_id() == -1);
  CHECK(typed.dltensor().device.device_id == 0);
  CHECK(typed.is_contiguous());
  CHECK(typed.extent(-1) == 3);
  CHECK(typed.data<float>() == data.data());
  CHECK_REFUSED(typed.data<double>(), TB_ERROR_DTYPE, "float32, not float64");

  const Blob erased(unreadable(), {4}, Gpu::kMask, 12, 3);
  CHECK(erased.dtype() == DType::kBFloat16);
  CHECK(erased.device() == Device{kDLCUDA, 3});
  CHECK_REFUSED(Blob(unreadable(), {4}, 1, 99), TB_ERROR_DTYPE, "99");
  CHECK_REFUSED(Blob(unreadable(), {4}, 3, 0), TB_ERROR_DEVICE, "mask 3");

  Blob assigned;
  assigned = TypedView<float, 2>(data.data(), FixedShape<2>{{2, 2}, 3});
  CHECK(assigned.layout() == Layout{{2, 2}, {3, 1}});
  CHECK(Blob(erased.get<Gpu, 1, BFloat16>()).device_mask() == Gpu::kMask);
}

TEST_CASE("type flags are MXNet's", "[blob]") {
  const std::array flags{
      dtype_of<float>,         dtype_of<double>,        dtype_of<Float16>,
      dtype_of<std::uint8_t>,  dtype_of<std::int32_t>,  dtype_of<std::int8_t>,
      dtype_of<long long>,     dtype_of<bool>,          dtype_of<std::int16_t>,
      dtype_of<std::uint16_t>, dtype_of<std::uint32_t>, dtype_of<const std::uint64_t>,
      dtype_of<BFloat16>};
  for (std::size_t i = 0; i < flags.size(); ++i) CHECK(static_cast<std::size_t>(flags[i]) == i);
}

TEST_CASE("a DLTensor round-trips whole", "[blob]") {
  std::array<std::int64_t, 3> shape{2, 1, 3};
  std::array<std::int64_t, 3> strides{1, 77, 2};
  const DLDeviceType device = GENERATE(kDLCPU, kDLCUDAHost, kDLOpenCL, kDLROCM);
  const DLTensor source{unreadable(), {device, 2},    3, {kDLFloat, 32, 4},
                        shape.data(), strides.data(), 48};
  const Blob blob(source);
  const DLTensor back = blob.dltensor();
  CHECK(back.data == source.data);
  CHECK(back.byte_offset == 48);
  CHECK(back.device.device_type == device);
  CHECK(back.device.device_id == 2);
  CHECK(back.dtype.lanes == 4);
  CHECK(std::equal(strides.begin(), strides.end(), back.strides));
  CHECK(blob.device_mask() == (device == kDLCPU || device == kDLCUDAHost ? 1 : 2));
}

TEST_CASE("TBlob's flattenings", "[blob]") {
  const Blob four(unreadable(), {2, 3, 4, 5}, 1, 0);
  const Blob one(unreadable(), {7}, 1, 0);
  const Blob scalar(unreadable(), Shape{}, 1, 0);
  const auto shapes = [&](auto flatten) {
    return std::array{flatten(four).shape(), flatten(one).shape(), flatten(scalar).shape()};
  };
  using Row = std::array<Shape, 3>;
  CHECK(shapes([](const Blob& b) { return b.flatten(); }) == Row{{{120}, {7}, {1}}});
  CHECK(shapes([](const Blob& b) { return b.flatten_to(2); }) == Row{{{24, 5}, {1, 7}, {1, 1}}});
  CHECK(shapes([](const Blob& b) { return b.flatten_around(0); }) ==
        Row{{{1, 2, 60}, {1, 7, 1}, {1, 1, 1}}});
  CHECK(shapes([](const Blob& b) { return b.flatten_to(3); }) ==
        Row{{{6, 4, 5}, {1, 1, 7}, {1, 1, 1}}});
  CHECK(four.flatten_around(1).shape() == Shape{2, 3, 20});
  CHECK(four.flatten_around(1, 2).shape() == Shape{2, 12, 5});
  CHECK(four.flatten_around(-3, -2).shape() == Shape{2, 12, 5});
  for (const Blob& blob : {one, scalar}) {
    CHECK_REFUSED(blob.flatten_around(1), TB_ERROR_INDEX, "axis 1");
    CHECK_REFUSED(blob.flatten_around(1, 2), TB_ERROR_INDEX, "axis 1");
  }
  CHECK_REFUSED(four.flatten(2, 1), TB_ERROR_INDEX, "comes after");
  CHECK(four.slice(3, 0, 2).flatten_around(1, 2).strides() == Strides{60, 5, 1});
  CHECK_REFUSED(four.slice(3, 0, 2).flatten_around(1), TB_ERROR_NEEDS_COPY, "axis 2");
}

TEST_CASE("typed views check once, then index", "[blob]") {
  std::array<int, 24> data{};
  std::iota(data.begin(), data.end(), 0);
  const Blob blob(data.data(), {2, 3, 4});
  int stream = 0;
  const auto view = blob.get<Cpu, 3, int>(&stream);
  CHECK(view(1, 2, 3) == 23);
  CHECK(view[1][0][2] == 14);
  CHECK(view[1].slice(1, 3)(0, 0) == 16);
  CHECK(view[1].stream() == &stream);
  view.unit_stride()[0][1][1] = -5;
  CHECK(data[5] == -5);
  CHECK(blob.flip(2).transpose().get<Cpu, 3, const int>()(0, 2, 1) == 23);
  CHECK(blob.get_with_shape<Cpu, 2, int>({4, 6})(3, 0) == 18);
  CHECK(blob.get_flat<Cpu, 2, int>(&stream).stream() == &stream);
  CHECK(blob.get_around<Cpu, int>(0, 1)(0, 5, 1) == 21);
  CHECK(blob.flatten().select(0, 7).get<Cpu, 0, int>()() == 7);

  CHECK_REFUSED((blob.get<Gpu, 3, int>()), TB_ERROR_DEVICE, "cpu");
  CHECK_REFUSED((blob.get<Cpu, 2, int>()), TB_ERROR_SHAPE, "rank 2");
  CHECK_REFUSED((blob.get<Cpu, 3, float>()), TB_ERROR_DTYPE, "int32");
  CHECK_REFUSED((blob.get_with_shape<Cpu, 1, int>({25})), TB_ERROR_SHAPE, "24 elements");
  CHECK_REFUSED((blob.transpose().get<Cpu, 3, int>().unit_stride()), TB_ERROR_NEEDS_COPY,
                "stride 12");
}

TEST_CASE("a blob's views are those of the C ABI", "[blob]") {
  const auto walk = [](const auto& start) {
    const auto named =
        start.reshape({2, 1, 3, 4}).with_names("NUHW").squeeze_named("U").expand_dims_named("C");
    const auto merged = named.combine_axes("HW", "P").permute_named("CNP").permute_like(
        named.combine_axes("HW", "P"));
    return merged.squeeze({2})
        .along({1}, 1)
        .expand_dims(0)
        .squeeze()
        .broadcast_to({2, 12})
        .permute({1, 0})
        .reinterpret(DType::kInt32);
  };
  const Tensor tensor = counting({24});
  CHECK(walk(tensor.blob()).layout().shape == walk(tensor).shape());
  CHECK(walk(tensor.blob()).strides() == Strides{1, 0});
  CHECK(walk(tensor.blob()).data() == walk(tensor).data());
  CHECK(values_of(walk(tensor).reinterpret(DType::kFloat32).select(0, 3)) == Values{15, 15});
}

TEST_CASE("ranks above the inline capacity copy and move", "[blob]") {
  Blob blob(unreadable(), Shape(20, 2), 1, 0);
  const Blob copied = blob;
  const Blob moved = std::move(blob);
  blob = copied.transpose();
  CHECK(moved.layout() == copied.layout());
  CHECK(blob.stride(19) == 1 << 19);
  CHECK_REFUSED(Blob(unreadable(), Shape(64, 1), 1, 0).expand_dims(0), TB_ERROR_SHAPE, "rank 65");
}

}  // namespace
}  // namespace tblob::test
