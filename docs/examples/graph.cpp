#include <tblob/tblob.hpp>

#include <iostream>

int main() try {
  using namespace tblob;
  const Variable x1({2, 3}, "NC", DType::kFloat32, "x1");
  const Variable x2({3, 2}, "CN", DType::kFloat32, "x2");
  const Variable y = abs(x1 + x2);  // shape (2, 3), order NC: known at once

  const Graph graph({x1, x2}, {y});  // compile once
  std::cout << graph.format() << '\n';

  const Tensor a = Tensor::arange(0.0F, 6.0F).reshape({2, 3});
  const Tensor b = Tensor::full({3, 2}, -4.0F);
  return graph.run_new({a, b})[0].item<float>({0, 1}) == 3 ? 0 : 1;  // run often
} catch (const std::exception& error) {
  std::cout << error.what() << '\n';
  return 1;
}
