#include "support.hpp"

namespace tblob::test {
namespace {

std::string order_of(const Tensor& tensor) { return to_string(tensor.names()); }

TEST_CASE("lists of names parse and print", "[names]") {
  CHECK(Names("NHWC").size() == 4);
  CHECK(Names("batch, time feature")[1] == "time");
  CHECK(Names("batch").size() == 1);
  for (const char* text : {"NHWC", "batch,time", "HW,", "N,HW", "n", ""})
    CHECK(to_string(Names(text)) == text);
  CHECK_REFUSED(Names("NCN"), TB_ERROR_NAME, "N is repeated");
  CHECK_REFUSED(Names("a-b"), TB_ERROR_NAME, "a-b");
  CHECK_REFUSED(Names(std::string(32, 'x')), TB_ERROR_NAME, "31");
  CHECK_REFUSED(counting({2, 3}).with_names("NHW"), TB_ERROR_NAME, "cannot name 2 axes");
}

TEST_CASE("names follow views, and a plain reshape drops them", "[names]") {
  const Tensor x = counting({2, 3, 4}).with_names("NTC");
  CHECK(x.blob().extent("T") == 3);
  CHECK(x.blob().stride("T") == 4);
  CHECK(detail::ask<std::int32_t>(tb_find_axis, x.get(), "C") == 2);
  CHECK(order_of(x.transpose().flip(0).slice(1, 0, 1)) == "CTN");
  CHECK(order_of(x.select(1, 0)) == "NC");
  CHECK(order_of(x.clone(Order::kF)) == "NTC");
  CHECK(order_of(x.reshape({6, 4})).empty());
  CHECK(order_of(x.with_names({})).empty());
  CHECK_REFUSED(x.permute_named("NTX"), TB_ERROR_NAME, "no axis is called X");
  CHECK_REFUSED(x.permute_named("NT"), TB_ERROR_NAME, "all 3 axes");
}

TEST_CASE("WebDNN's operations", "[names]") {
  const Tensor nc = counting({2, 3}).with_names("NC");
  const Tensor view = nc.permute_named("CN");
  CHECK(view.data() == nc.data());
  CHECK(view.item<int>({2, 1}) == 5);
  CHECK(order_of(nc.permute_like(view)) == "CN");

  const Tensor dense = nc.rearrange("CN");
  CHECK(values_of(dense.reshape({6})) == Values{0, 3, 1, 4, 2, 5});
  CHECK(nc.rearrange("NHWC").shape() == Shape{2, 1, 1, 3});
  CHECK(nc.rearrange("NHWC").rearrange("NC").data() == nc.data());
  CHECK_REFUSED(nc.rearrange("N"), TB_ERROR_SHAPE, "axis C, whose extent is 3");
  CHECK_REFUSED(counting({2}).rearrange("N"), TB_ERROR_NAME, "no names");
  CHECK(counting({2, 3, 4, 5}).rearrange("NHWC", "NCHW").strides() == Strides{60, 12, 4, 1});

  CHECK(order_of(nc.reshape_like(dense)) == "CN");
  CHECK(values_of(nc.reshape_like(dense)) == values_of(nc));
  CHECK(nc.blob().reshape({3, 2}, "HW").extent("W") == 2);
  CHECK(order_of(nc.expand_dims_named("T")) == "NCT");
  CHECK(order_of(nc.expand_dims_named("T", 1).expand_dims_named("U").squeeze_named("U")) == "NTC");
  CHECK(order_of(nc.expand_dims_named("T", 0).squeeze()) == "NC");
  CHECK_REFUSED(nc.expand_dims_named("C"), TB_ERROR_NAME, "repeated");
}

TEST_CASE("combining axes", "[names]") {
  const Tensor x = counting({2, 3, 4, 5}).with_names("NHWC");
  CHECK(x.combine_axes("HW", "K").data() == x.data());
  CHECK_REFUSED(x.combine_axes("WH", "K"), TB_ERROR_NEEDS_COPY, "without a copy");
  const Tensor combined = x.combine_axes("WH", "K", TB_COPY_IF_NEEDED);
  CHECK(combined.shape() == Shape{2, 12, 5});
  CHECK(order_of(combined) == "NKC");
  for (int k = 0; k < 12; ++k)
    CHECK(combined.item<int>({1, k, 2}) == x.item<int>({1, k % 3, k / 3, 2}));
  CHECK_REFUSED(x.combine_axes("NW", "K"), TB_ERROR_SHAPE, "not adjacent");
  CHECK_REFUSED(x.combine_axes("HW", "C"), TB_ERROR_NAME, "C is repeated");
}

TEST_CASE("elementwise operands align by name", "[names]") {
  const Tensor nc = counting({2, 3}).with_names("NC");
  const Tensor cn = counting({3, 2}).with_names("CN");
  const Tensor c = counting({3}).with_names("C");
  const auto add = [](const Tensor& a, const Tensor& b) { return apply_new(TB_OP_ADD, {a, b}); };
  CHECK(order_of(add(nc, cn)) == "NC");
  CHECK(values_of(add(nc, cn)) == Values{0, 3, 6, 4, 7, 10});
  CHECK(order_of(add(c, nc)) == "NC");
  CHECK(values_of(add(cn, c)) == Values{0, 1, 3, 4, 6, 7});
  CHECK(order_of(add(nc, counting({4, 5}).with_names("HW"))) == "NCHW");
  CHECK(order_of(add(nc, Tensor::scalar(1))) == "NC");
  CHECK_REFUSED(add(nc, counting({3})), TB_ERROR_NAME, "do not mix");
  CHECK_REFUSED(add(nc, counting({2}).with_names("C")), TB_ERROR_SHAPE,
                "axis C has extents 3 and 2");

  const Tensor named = Tensor::empty_like(cn);
  copy(named, nc);
  CHECK(values_of(named) == Values{0, 3, 1, 4, 2, 5});
  copy(named, c);
  CHECK(values_of(named) == Values{0, 0, 1, 1, 2, 2});
  copy(named, counting({2}));
  CHECK(values_of(named) == Values{0, 1, 0, 1, 0, 1});
  const Tensor unnamed = Tensor::empty({2, 3}, DType::kFloat32);
  apply(TB_OP_ADD, unnamed, {nc, cn});
  CHECK(values_of(unnamed) == values_of(add(nc, cn)));
  CHECK_REFUSED(copy(c, nc), TB_ERROR_SHAPE, "axis N");
}

}  // namespace
}  // namespace tblob::test
