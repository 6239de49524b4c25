file(GLOB reference_sources CONFIGURE_DEPENDS reference/*.cpp)
add_library(tblob_reference STATIC ${reference_sources})
target_include_directories(tblob_reference PUBLIC .)
target_link_libraries(tblob_reference PUBLIC tblob_internal $<$<BOOL:${MINGW}>:quadmath>)
target_compile_definitions(tblob_reference PUBLIC $<$<CONFIG:Release>:TBLOB_TEST_RELEASE>)
tblob_warnings(tblob_reference)
if(CMAKE_C_COMPILER MATCHES "zig$")
  target_sources(tblob_reference INTERFACE reference/zig_math.c)
  # Zig's routines for complex long doubles have the wrong calling convention. This needs none.
  target_compile_options(tblob_reference PRIVATE -fcx-limited-range)
endif()

add_subdirectory(standalone)
add_subdirectory(fuzz)
if(TBLOB_PYTHON AND TBLOB_SANITIZE MATCHES address)
  # Python itself is not instrumented, so the runtime is preloaded. It never frees all that it has.
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
                  OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
  add_test(NAME binding WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
           COMMAND "${Python_EXECUTABLE}" -B -m pytest tests/python/binding -m "not installed")
  set_property(TEST binding PROPERTY ENVIRONMENT "LD_PRELOAD=${runtime} libstdc++.so.6" PYTHONMALLOC=malloc
               "PYTHONPATH=${PROJECT_BINARY_DIR}/python" ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1)
endif()
if(CMAKE_CROSSCOMPILING)
  return() # there is no Catch2 to link, which is what the conformance program is for
endif()

tblob_find_library(Catch2 3 Catch2::Catch2WithMain catch2 3.16.0
                   https://github.com/catchorg/Catch2/archive/refs/tags/v3.16.0.tar.gz
                   0957cae5821b17ce07f0833aaa52b5137643a8382203221f363a8303c109af34)

# Linked with the library's objects, so that tests can pick the instruction set and read plans.
file(GLOB unit_sources CONFIGURE_DEPENDS */*_test.cpp)
add_executable(unit_tests ${unit_sources} ${TBLOB_OBJECTS})
target_link_libraries(unit_tests PRIVATE tblob_reference tblob_Catch2 ${TBLOB_LINKS})
target_precompile_headers(unit_tests PRIVATE support.hpp)
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set_target_properties(unit_tests PROPERTIES UNITY_BUILD ON)
endif()
target_compile_options(unit_tests PRIVATE -O0) # compiling takes longer than running
tblob_warnings(unit_tests)
# In parts, so that they can run side by side.
foreach(part RANGE 3)
  add_test(NAME unit_${part} COMMAND unit_tests --order lex --shard-count 4 --shard-index ${part})
endforeach()
