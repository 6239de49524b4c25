// The kernels against the reference, without Catch2, for cross-compiled and emulated runs.
// Usage: conformance EXPECTED_ISA [random rounds | --choice-only]
#include <iostream>
#include <string>

#include "kernels/machine.hpp"
#include "reference/checks.hpp"
#include "reference/complex.hpp"

int main(int argc, char** argv) try {
  using namespace tblob;
  if (argc > 1 && std::string(argv[1]) != tb_isa())
    throw std::runtime_error(std::string("the instruction set is ") + tb_isa());
  if (argc > 2 && std::string(argv[2]) == "--choice-only") {
    std::cout << tb_isa() << " is chosen\n";
    return 0;
  }
  if (!reference::kJudgesAllComplex)
    std::cout << "This C library can judge complex functions only of moderate arguments.\n";
  reference::Random random(1);
  int checks = 0;
  for (const DType dtype : reference::all_dtypes()) {
    for (tb_op op = 0; op < tb_op_count(); ++op, ++checks) {
      reference::check_operation(random, {131}, op, dtype);
      if (dtype == DType::kFloat32 || dtype == DType::kFloat64 || dtype == DType::kInt64)
        reference::check_special_values(op, dtype);
    }
    for (const DType to : reference::all_dtypes()) {
      if (reference::is_complex(dtype) && !reference::is_complex(to)) continue;
      for (const bool saturate : {false, true})
        reference::check_cast(random, {3, 131}, dtype, to, saturate);
      ++checks;
    }
  }
  tb_set_num_threads(3);
  core::machine().caches = {64 * core::kKiB, 64 * core::kKiB};
  for (int round = argc > 2 ? std::stoi(argv[2]) : 300; round > 0; --round, ++checks) {
    reference::check_something(random, round % 3 == 0 ? 120'000 : 2000);
    const std::int64_t most = round % 10 == 0 ? 60'000 : 3000;
    reference::check_take_and_put(random, most);
    reference::check_mask(random, reference::random_shape(random, most));
    reference::check_four_bits(random, reference::random_shape(random, most));
    for (const auto check : {reference::check_top, reference::check_search, reference::check_counts,
                             reference::check_resample, reference::check_accumulation})
      check(random);
  }
  std::cout << tb_isa() << ": " << checks << " passed, 0 failed\n";
} catch (const std::exception& error) {
  std::cout << error.what() << '\n';
  return 1;
}
