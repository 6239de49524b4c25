# Tests that need a process of their own.

function(tblob_add_program name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
  tblob_warnings(${name})
endfunction()

tblob_add_program(large large.cpp)
target_link_libraries(large PRIVATE tblob)
target_compile_features(large PRIVATE cxx_std_20)

tblob_add_program(strict_headers strict_headers.cpp)
target_link_libraries(strict_headers PRIVATE tblob)
target_compile_options(strict_headers PRIVATE -Wconversion -Wsign-conversion -Wshadow -Werror)
add_test(NAME strict_headers COMMAND strict_headers)

foreach(name conformance accuracy faults threads)
  tblob_add_program(${name} ${name}.cpp ${TBLOB_OBJECTS})
  target_link_libraries(${name} PRIVATE tblob_reference ${TBLOB_LINKS})
endforeach()
if(TBLOB_OPENMP)
  add_test(NAME accuracy COMMAND accuracy 20011 20000)
  add_test(NAME accuracy_of_a_misspelt_name COMMAND accuracy 20011 20000 tahn)
  set_tests_properties(accuracy_of_a_misspelt_name PROPERTIES WILL_FAIL ON)
else()
  target_compile_options(accuracy PRIVATE -Wno-unknown-pragmas)
endif()
add_test(NAME threads COMMAND threads)
# The other tests loop over the instruction sets that the CPU has. These show which it lacks.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  foreach(isa IN LISTS TBLOB_ISAS)
    add_test(NAME conformance_${isa} COMMAND conformance ${isa} 20)
    set_tests_properties(conformance_${isa} PROPERTIES ENVIRONMENT TBLOB_ISA=${isa}
                         SKIP_REGULAR_EXPRESSION "the instruction set is")
  endforeach()
endif()
target_compile_options(faults PRIVATE -O0)
add_test(NAME faults COMMAND sh -c "\"${CMAKE_NM}\" -g --defined-only \"$<TARGET_FILE:tblob>\" | \"$<TARGET_FILE:faults>\"")

foreach(name frozen frozen_1_1 frozen_1_2)
  tblob_add_program(${name} "${PROJECT_SOURCE_DIR}/capi/abi/${name}.c")
  target_link_libraries(${name} PRIVATE tblob)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

if(WIN32 OR NOT (CMAKE_CROSSCOMPILING OR TBLOB_SANITIZE OR APPLE))
  file(GLOB platform_sources "${PROJECT_SOURCE_DIR}/src/platform/${system}/*.cpp")
  tblob_add_program(many_cpus many_cpus.cpp "${PROJECT_SOURCE_DIR}/src/platform/cpu.cpp" ${platform_sources})
  target_link_libraries(many_cpus PRIVATE tblob_internal Threads::Threads)
  add_test(NAME many_cpus COMMAND many_cpus)
else()
  message(STATUS "many_cpus needs Windows, or Linux without sanitizers: left out")
endif()

tblob_add_program(loader loader.c)
target_link_libraries(loader PRIVATE tblob::headers Threads::Threads ${CMAKE_DL_LIBS})

# The scenarios count threads and cap memory, which sanitizers and emulators would upset.
if(NOT TBLOB_OPENMP OR TBLOB_STATIC OR TBLOB_SANITIZE OR CMAKE_CROSSCOMPILING)
  message(STATUS "The host scenarios need a native, shared, OpenMP build without sanitizers: left out")
  return()
endif()

add_test(NAME loader COMMAND loader $<TARGET_FILE:tblob> baseline 3)
set_tests_properties(loader PROPERTIES ENVIRONMENT TBLOB_ISA=baseline)

tblob_add_program(host host.c)
target_link_libraries(host PRIVATE tblob::headers Threads::Threads ${CMAKE_DL_LIBS} m)
add_library(fake_cgroup MODULE fake_cgroup.c)
target_link_libraries(fake_cgroup PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(host tblob fake_cgroup)

function(tblob_host_test name scenario)
  add_test(NAME host_${name} COMMAND host $<TARGET_FILE:tblob> ${scenario})
  set_tests_properties(host_${name} PROPERTIES ENVIRONMENT "${ARGN}")
  if(NOT name STREQUAL exits)
    set_tests_properties(host_${name} PROPERTIES FAIL_REGULAR_EXPRESSION ".") # the library never prints
  endif()
endfunction()

foreach(scenario untouched forks forks_early cancelled unloads keeps_pool many_callers odd_float_mode one_cpu
                 keeps_little memory_cap no_heap_later exits interrupts_calls lends_pool
                 no_room_for_threads)
  tblob_host_test(${scenario} ${scenario})
endforeach()
set_tests_properties(host_exits PROPERTIES PASS_REGULAR_EXPRESSION "^freed")
tblob_host_test(no_heap no_heap LD_PRELOAD=libstdc++.so.6)
set_tests_properties(host_one_cpu PROPERTIES ENVIRONMENT_MODIFICATION OMP_NUM_THREADS=unset:)
if(gomp IN_LIST OpenMP_CXX_LIB_NAMES)
  tblob_host_test(ends_main_thread ends_main_thread)
  tblob_host_test(pinned_first pinned_first)
  set_tests_properties(host_pinned_first PROPERTIES ENVIRONMENT_MODIFICATION OMP_NUM_THREADS=unset:)
else()
  message(STATUS "LLVM's OpenMP keeps its threads, and the affinity of its first caller: "
                 "host_ends_main_thread and host_pinned_first are left out")
endif()
tblob_host_test(sleeps sleeps OMP_WAIT_POLICY=active)
tblob_host_test(small_stack small_stack OMP_STACKSIZE=128K)
tblob_host_test(dynamic plain OMP_DYNAMIC=true)
tblob_host_test(thread_limit plain OMP_THREAD_LIMIT=1)
tblob_host_test(bound plain OMP_PROC_BIND=true OMP_WAIT_POLICY=passive)
tblob_host_test(asked_for_three heeds_environment TBLOB_ISA=baseline OMP_NUM_THREADS=3)
tblob_host_test(quota heeds_environment TBLOB_ISA=baseline OMP_NUM_THREADS=8 LD_PRELOAD=$<TARGET_FILE:fake_cgroup>)

tblob_add_program(openmp_host openmp_host.cpp)
target_link_libraries(openmp_host PRIVATE tblob OpenMP::OpenMP_CXX)
target_compile_features(openmp_host PRIVATE cxx_std_20)
add_test(NAME host_with_openmp COMMAND openmp_host)
