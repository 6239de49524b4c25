# With libFuzzer's instrumentation these are fuzzers, which the tests run briefly from a fixed seed.
# In other builds they only replay the saved inputs.
add_custom_target(fuzzers)
foreach(name expression dlpack views)
  add_executable(fuzz_${name} ${name}.cpp ${TBLOB_OBJECTS})
  target_link_libraries(fuzz_${name} PRIVATE tblob_reference ${TBLOB_LINKS})
  tblob_warnings(fuzz_${name})
  add_dependencies(fuzzers fuzz_${name})
  file(GLOB inputs CONFIGURE_DEPENDS inputs/${name}/*)
  add_test(NAME replay_${name} COMMAND fuzz_${name} ${inputs})
  if(TBLOB_SANITIZE MATCHES fuzzer)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_test(NAME fuzz_${name} COMMAND fuzz_${name} -seed=1 -runs=$<IF:$<STREQUAL:${name},views>,5000,50000>
             -dict=${CMAKE_CURRENT_SOURCE_DIR}/expression.dict)
  else()
    target_sources(fuzz_${name} PRIVATE replay.cpp)
  endif()
endforeach()
