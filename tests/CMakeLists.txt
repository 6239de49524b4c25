file(GLOB reference_sources CONFIGURE_DEPENDS reference/*.cpp)
add_library(tblob_reference STATIC ${reference_sources})
target_include_directories(tblob_reference PUBLIC .)
target_link_libraries(tblob_reference PUBLIC tblob_internal)
tblob_warnings(tblob_reference)

add_subdirectory(standalone)
add_subdirectory(fuzz)
if(CMAKE_CROSSCOMPILING)
  return() # there is no Catch2 to link, which is what the conformance program is for
endif()

tblob_find_library(Catch2 3 Catch2::Catch2WithMain catch2 3.16.0
                   https://github.com/catchorg/Catch2/archive/refs/tags/v3.16.0.tar.gz)

# Linked with the library's objects, so that tests can pick the instruction set and read plans.
file(GLOB unit_sources CONFIGURE_DEPENDS */*_test.cpp)
add_executable(unit_tests ${unit_sources} ${TBLOB_OBJECTS})
target_link_libraries(unit_tests PRIVATE tblob_reference tblob_Catch2 ${TBLOB_LINKS})
target_precompile_headers(unit_tests PRIVATE support.hpp)
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set_target_properties(unit_tests PROPERTIES UNITY_BUILD ON)
endif()
target_compile_options(unit_tests PRIVATE $<$<CONFIG:Release>:-O0>) # compiling takes longer than running
tblob_warnings(unit_tests)
# In parts, so that they can run side by side.
foreach(part RANGE 3)
  add_test(NAME unit_${part} COMMAND unit_tests --order lex --shard-count 4 --shard-index ${part})
endforeach()
