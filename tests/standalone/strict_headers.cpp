// Compiled with the warnings that the public headers promise to be clean under. Templates warn only
// once they are instantiated.
#include <sstream>

#include "tblob/blob.hpp"
#include "tblob/describe.hpp"
#include "tblob/device.hpp"
#include "tblob/dtype.hpp"
#include "tblob/error.hpp"
#include "tblob/fixed_shape.hpp"
#include "tblob/layout.hpp"
#include "tblob/named.hpp"
#include "tblob/names.hpp"
#include "tblob/reshape.hpp"
#include "tblob/shape.hpp"
#include "tblob/tblob.hpp"
#include "tblob/typed_view.hpp"
#include "tblob/views.hpp"

template class tblob::TypedView<const float, 3>;
template class tblob::TypedView<double, 1, tblob::Cpu, true>;
template struct tblob::FixedShape<3>;
template struct tblob::FloatBits<std::uint8_t, tblob::DType::kFloat8E5M2>;
template struct tblob::FloatBits<std::uint16_t, tblob::DType::kBFloat16>;

namespace {

template <class... T>
bool numbers_work(const tblob::Tensor& x) {
  using tblob::Tensor;
  (x.fill(T{1}), ...);
  return (((Tensor::arange<T>(0, 2) + Tensor::full({1}, T{1}) + T{2}).template item<T>({1}) == 4) &&
          ...);
}

}  // namespace

int main() try {
  const auto x = tblob::Tensor::zeros(std::vector<std::size_t>{2, 3}, tblob::DType::kFloat32);
  std::ostringstream text;
  const auto y = tblob::Tensor::wrap(std::vector{1.0F, 2.0F, 3.0F}, {3});
  x[std::size_t{0}] = y;
  if (sum(concat(std::array{x, x}).mean(std::int64_t{0}), "").span<float>()[2] != 1.5F) return 1;
  text << x.dtype() << x.shape() << x.blob().get_flat<tblob::Cpu, 1, float>()[5];
  return text.str() == "float32(2, 3)0" && numbers_work<std::uint8_t, int, std::uint64_t, double>(x)
             ? 0
             : 1;
} catch (const std::exception&) {
  return 1;
}
