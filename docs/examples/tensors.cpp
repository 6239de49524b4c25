#include <tblob/tblob.hpp>

#include <iostream>

int main() try {
  using namespace tblob;
  const std::vector<float> values{-2, -1, 0, 1, 2, 3};
  const Tensor x = Tensor::borrow(Blob(values.data(), {2, 3}));  // read-only, and not copied

  const Tensor y = where(x > 0, x * x, 0.5).transpose();  // each step runs at once
  std::cout << y.dtype() << ' ' << y.shape() << '\n' << y << '\n';

  const Tensor z = Tensor::wrap(std::vector{1.0F, 2.0F, 3.0F, 4.0F}, {2, 2});  // owns the vector
  z[0] = z.mean(0) / sum(z);  // a subscript is a view, and assigning to one writes it
  for (const float value : z.span<float>()) std::cout << value << '\n';

  const Expr fused("where(x > 0, x * x, rest)", {"x", "rest"});  // the same in one pass
  return fused.run_new({x, 0.5})[0].item<float>({1, 2}) == y.item<float>({2, 1}) ? 0 : 1;
} catch (const std::exception& error) {
  std::cout << error.what() << '\n';
  return 1;
}
