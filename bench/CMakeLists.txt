set(BENCHMARK_ENABLE_TESTING OFF) # for a build from its source
tblob_find_library(benchmark 1.6 benchmark::benchmark benchmark 1.9.5
                   https://github.com/google/benchmark/archive/refs/tags/v1.9.5.tar.gz
                   9631341c82bac4a288bef951f8b26b41f69021794184ece969f8473977eaa340)

# The roof is what this machine can do, so it alone is built for this machine.
find_package(OpenMP REQUIRED COMPONENTS C)
add_library(roof SHARED roof.c)
target_compile_options(roof PRIVATE -march=native)
target_link_libraries(roof PRIVATE OpenMP::OpenMP_C)
tblob_warnings(roof)

foreach(program kernels layout_sweep neighbours size_sweep)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE tblob)
  target_compile_features(${program} PRIVATE cxx_std_20)
  tblob_warnings(${program})
endforeach()
# Where a loop happens to fall would otherwise outweigh what typed_view_loop compares.
target_compile_options(kernels PRIVATE -falign-loops=64)
target_link_libraries(kernels PRIVATE tblob_benchmark)
target_link_libraries(neighbours PRIVATE Threads::Threads)
target_link_libraries(layout_sweep PRIVATE roof)
add_custom_target(benchmarks DEPENDS kernels layout_sweep neighbours size_sweep)
