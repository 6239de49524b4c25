#include "support.hpp"

namespace tblob::test {
namespace {

TEST_CASE("new tensors have the asked order, values and alignment", "[creation]") {
  CHECK(Tensor::empty({2, 3}, DType::kInt8, Order::kF).strides() == Strides{1, 2});
  CHECK(values_of(Tensor::zeros({2, 2}, DType::kBFloat16)) == Values{0, 0, 0, 0});
  CHECK(values_of(Tensor::full<std::int16_t>({3}, -7)) == Values{-7, -7, -7});
  CHECK(values_of(Tensor::arange(5, -1, -2)) == Values{5, 3, 1});
  CHECK(values_of(Tensor::arange(0.0, 1.0, 0.25)) == Values{0, 0.25, 0.5, 0.75});
  CHECK(Tensor::arange(3, 1).count() == 0);
  CHECK(Tensor::arange<std::int64_t>(INT64_MIN, INT64_MAX, INT64_MAX).item<std::int64_t>({2}) ==
        INT64_MAX - 1);
  CHECK(Tensor::arange(0, 2000).item<int>({1999}) == 1999);
  CHECK_REFUSED(Tensor::arange(0, 1, 0), TB_ERROR_ARGUMENT, "step");
  CHECK_REFUSED(Tensor::arange(0.0, 1e300), TB_ERROR_OVERFLOW, "count");
  CHECK(Tensor::empty_like(counting({2, 3, 4}).permute({2, 0, 1}).flip(0)).strides() ==
        Strides{1, 12, 4});
  CHECK(reinterpret_cast<std::uintptr_t>(Tensor::empty({1}, DType::kUInt8).data()) % 64 == 0);
  CHECK(reinterpret_cast<std::uintptr_t>(Tensor::empty({8 << 20}, DType::kUInt8).data()) %
            (2 << 20) ==
        0);
}

TEST_CASE("wrapping checks the buffer, and owns it only on success", "[creation]") {
  std::array<std::int32_t, 6> data{0, 1, 2, 3, 4, 5};
  const std::array<std::int64_t, 2> shape{2, 2};
  const std::array<std::int64_t, 2> strides{12, -4};
  int deletions = 0;
  tb_wrap_options options{sizeof(options),
                          strides.data(),
                          8,
                          24,
                          1,
                          1,
                          0,
                          0,
                          [](void* count) { ++*static_cast<int*>(count); },
                          &deletions};
  const auto wrap = [&] {
    return Tensor::adopt(
        detail::ask<tb_tensor*>(tb_wrap, data.data(), shape.data(), 2, TB_INT32, &options));
  };
  CHECK(values_of(wrap()) == Values{2, 1, 5, 4});
  CHECK(wrap().is_read_only());
  CHECK(deletions == 2);
  options.buffer_bytes = 23;
  CHECK_REFUSED(wrap(), TB_ERROR_SHAPE, "bytes 4 to 24 of a buffer of 23");
  options.byte_offset = 0;
  CHECK_REFUSED(wrap(), TB_ERROR_SHAPE, "bytes -4 to");
  options.byte_offset = -4;
  CHECK_REFUSED(wrap(), TB_ERROR_ARGUMENT, "negative");
  options.size = 0;
  CHECK_REFUSED(wrap(), TB_ERROR_VERSION, "size field");
  CHECK(deletions == 2);
}

TEST_CASE("queries agree with the one-call info", "[creation]") {
  using detail::ask;
  const Tensor x = counting({4, 6}, DType::kInt16).slice(0, 1, 3).slice(1, 0, 6, 2);
  const tb_info info = x.info();
  CHECK(Layout{std::span(info.shape, 2), std::span(info.strides, 2)} == Layout{{2, 3}, {6, 2}});
  CHECK(std::array{info.count, info.itemsize, info.byte_offset, info.c_step} ==
        std::array<std::int64_t, 4>{6, 2, 12, 2});
  CHECK(std::array{info.has_c_step, info.has_f_step, info.order, info.ndim, info.device_type} ==
        std::array{1, 0, 0, 2, 1});
  CHECK(info.data == x.data());
  CHECK(ask<std::int64_t>(tb_get_nbytes, x.get()) == 12);
  CHECK(ask<std::int64_t>(tb_get_byte_offset, x.get()) == 12);
  CHECK(ask<std::int32_t>(tb_is_f_contiguous, counting({2, 3}).transpose().get()) == 1);
  CHECK(counting({1, 5}).info().order == (TB_ORDER_C | TB_ORDER_F));
  x.set_item({-1, 1}, 2.9);
  CHECK(x.item<float>({1, 1}) == 2);
  CHECK_REFUSED(x.item<int>({2, 0}), TB_ERROR_INDEX, "index 2");
  CHECK_REFUSED(x.item<int>({0}), TB_ERROR_INDEX, "rank 2");
}

TEST_CASE("the info of a caller with another struct size", "[creation]") {
  struct Newer {
    tb_info known;
    std::int64_t later;
  } info{};
  info.later = 7;
  CHECK(tb_get_info(counting({3}).get(), &info.known) == TB_ERROR_VERSION);
  CHECK(info.known.count == 0);
  info.known.size = sizeof(Newer);
  CHECK(tb_get_info(counting({3}).get(), &info.known) == TB_OK);
  CHECK(info.known.count == 3);
  CHECK(info.known.size == sizeof(tb_info));
  CHECK(info.later == 7);
}

TEST_CASE("values print, shortened when they are many", "[creation]") {
  CHECK(counting({2, 2}, DType::kInt8).format() == "[[0, 1],\n [2, 3]]");
  CHECK(tensor_of<float>({0.1F, -1e20F, NAN}).format() == "[0.1, -1e+20, nan]");
  CHECK(counting({2}, DType::kBool).format() == "[false, true]");
  CHECK(tensor_of<double>({0.1}).clone(DType::kBFloat16).format() == "[0.1001]");
  CHECK(Tensor::scalar(std::complex<double>(1, -2)).format() == "1-2j");
  CHECK(counting({1001}, DType::kUInt32).format() == "[0, 1, 2, ..., 998, 999, 1000]");
  CHECK(counting({3}, DType::kUInt8).reinterpret(dtype_from_dlpack({kDLUInt, 8, 3})).format() ==
        "[0x020100]");
  CHECK(counting({}).broadcast_to(Shape(40, 2)).format().size() < 100'000);

  std::array<char, 4> buffer{};
  CHECK(detail::ask<std::int64_t>(tb_format, counting({3}).get(), buffer.data(), 4) == 9);
  CHECK(std::string(buffer.data()) == "[0,");
}

TEST_CASE("small inputs are joined as large ones are", "[creation]") {
  const int axis = GENERATE(0, 1, 2);
  const Tensor a = counting({2, 3, 4}, DType::kInt16);
  const Tensor b = a.flip(axis).slice(axis, 0, 1).clone(Order::kC);
  // Inputs that are not contiguous take the general way.
  const auto scattered = [](const Tensor& x) { return stack({x, x}, -1).select(-1, 0); };
  CHECK(same_values(concat({a, b, a}, axis),
                    concat({scattered(a), scattered(b), scattered(a)}, axis)));
  const Tensor stacked = stack({a, a.flip(0).clone(Order::kC)}, axis);
  CHECK(same_values(stacked.select(axis, 0), a));
  CHECK(same_values(stacked.select(axis, 1), a.flip(0)));
}

TEST_CASE("concat and stack", "[creation]") {
  const Tensor a = counting({2, 2}, DType::kUInt8);
  const Tensor joined =
      concat({a.transpose(), counting({2, 1}, DType::kInt8), counting({2, 0}, DType::kInt8)}, -1);
  CHECK(joined.dtype() == DType::kInt16);
  CHECK(values_of(joined) == Values{0, 2, 0, 1, 3, 1});
  CHECK(values_of(stack({a, a.flip(0)}, 2)) == Values{0, 2, 1, 3, 2, 0, 3, 1});
  CHECK(values_of(concat({a.with_names("NC"), a.with_names("CN")})) ==
        Values{0, 1, 2, 3, 0, 2, 1, 3});
  CHECK_REFUSED(concat({a, counting({3, 3})}), TB_ERROR_SHAPE, "input 1 of shape (3, 3)");
  CHECK_REFUSED(stack({a, counting({2})}), TB_ERROR_SHAPE, "input 1");
  CHECK_REFUSED(concat({a, a.with_names("NC")}), TB_ERROR_NAME, "do not mix");
  CHECK_REFUSED(concat({a, a}, 2), TB_ERROR_INDEX, "axis 2");
  CHECK_REFUSED(concat(std::vector<Tensor>()), TB_ERROR_ARGUMENT, "no tensors");
}

TEST_CASE("an unsigned range may pass the largest int64", "[creation]") {
  constexpr std::uint64_t kMiddle = std::uint64_t{1} << 63;
  CHECK(values_of<std::uint64_t>(Tensor::arange(kMiddle - 2, kMiddle + 1)) ==
        std::vector{kMiddle - 2, kMiddle - 1, kMiddle});
}

}  // namespace
}  // namespace tblob::test
