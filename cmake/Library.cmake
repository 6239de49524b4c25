# The library's targets. Every flag is set on a target, so a parent project's stay as they are.

function(tblob_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic $<$<BOOL:${TBLOB_WERROR}>:-Werror>)
endfunction()

# The header-only descriptor, for users who do not link.
add_library(tblob_headers INTERFACE)
add_library(tblob::headers ALIAS tblob_headers)
target_include_directories(tblob_headers INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_include_directories(tblob_headers SYSTEM INTERFACE "$<BUILD_INTERFACE:${TBLOB_DLPACK_DIR}>")
# Only where the user's folder has enabled C++, so that a C project need not.
target_compile_features(tblob_headers INTERFACE "$<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>")

# What the library's sources are compiled with. Tests that look inside use it too.
add_library(tblob_internal INTERFACE)
target_link_libraries(tblob_internal INTERFACE tblob_headers)
target_include_directories(tblob_internal INTERFACE "${PROJECT_SOURCE_DIR}/src")
target_compile_features(tblob_internal INTERFACE cxx_std_20)
# Results must not depend on which products the compiler fuses, nor on a parent's -ffast-math.
target_compile_options(tblob_internal INTERFACE -fno-fast-math -ffp-contract=off)

set(TBLOB_OBJECTS "")
function(tblob_add_objects name)
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PRIVATE tblob_internal)
  # The loops that matter are vectorised by hand, so -O3 would only add size. A parent project
  # that has chosen no build type still wants fast kernels.
  target_compile_options(${name} PRIVATE -ffunction-sections -fdata-sections
                         $<$<OR:$<CONFIG:Release>,$<STREQUAL:$<CONFIG>,>>:-O2>)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_EXTENSIONS OFF
                        VISIBILITY_INLINES_HIDDEN ON CXX_VISIBILITY_PRESET hidden)
  target_precompile_headers(${name} PRIVATE <algorithm> <array> <complex> <memory> <optional> <span> <string> <vector>)
  # Shapes are a few numbers long, too short for the memcpy that GCC would call for their loops.
  target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-loop-distribute-patterns>)
  # Reading two fields as one vector stalls if they have just been written one by one.
  target_compile_options(${name} PRIVATE -fno-tree-slp-vectorize)
  tblob_warnings(${name})
  set(TBLOB_OBJECTS ${TBLOB_OBJECTS} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
endfunction()

set(system posix)
if(WIN32)
  set(system windows)
endif()
file(GLOB core_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/*/*.cpp"
     "${PROJECT_SOURCE_DIR}/src/platform/${system}/*.cpp")
tblob_add_objects(tblob_core ${core_sources})
# A folder's sources instantiate much the same templates, so each folder is compiled as one unit.
# CMAKE_UNITY_BUILD=OFF turns that off.
if(CMAKE_UNITY_BUILD OR NOT DEFINED CMAKE_UNITY_BUILD)
  set_target_properties(tblob_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS core_sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME layer)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${layer})
  endforeach()
endif()

file(GLOB capi_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/capi/*.cpp")
tblob_add_objects(tblob_capi ${capi_sources})
target_compile_definitions(tblob_capi PRIVATE TBLOB_VERSION="${PROJECT_VERSION}")
if(NOT WIN32)
  target_compile_definitions(tblob_capi PRIVATE "TB_API=__attribute__((visibility(\"default\")))")
elseif(NOT TBLOB_STATIC)
  target_compile_definitions(tblob_capi PRIVATE "TB_API=__declspec(dllexport)")
endif()

# GCC pads the targets of jumps, which takes 3% of this code and has no loops to speed up here.
foreach(name tblob_core tblob_capi)
  target_compile_options(${name} PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-fno-align-jumps;-fno-align-labels>")
endforeach()

set(isas baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND isas ${TBLOB_ISAS})
endif()
if(avx512 IN_LIST isas)
  list(APPEND isas avx512_vbmi)
endif()
set(highway_target_avx2 HWY_AVX2)
set(highway_target_avx512 HWY_AVX3)
set(highway_target_avx512_vbmi HWY_AVX3_DL)
file(GLOB simd_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/kernels/simd/*.cpp")
foreach(isa IN LISTS isas)
  if(isa STREQUAL avx512_vbmi)
    # Only shuffles gain from the later extensions. Their stages jump to the basic ones.
    set(sources ${simd_sources})
    list(FILTER sources INCLUDE REGEX "/(shuffle[a-z_]*|basic_stages)\\.cpp$")
    tblob_add_objects(tblob_${isa} ${sources})
  else()
    tblob_add_objects(tblob_${isa} ${simd_sources})
  endif()
  target_include_directories(tblob_${isa} SYSTEM PRIVATE "${TBLOB_HIGHWAY_DIR}")
  # Link-time optimisation would drop the assembler's options below, and has nothing to inline here.
  target_compile_options(tblob_${isa} PRIVATE -fno-lto)
  target_precompile_headers(tblob_${isa} PRIVATE <hwy/highway.h>)
  # GCC 12 warns inside its own intrinsics, and a precompiled header loses Highway's pragmas for that.
  target_compile_options(tblob_${isa} PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-Wno-uninitialized;-Wno-maybe-uninitialized>")
  if(TBLOB_SANITIZE MATCHES address AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    # These checks on every inlined temporary would quadruple the time to compile. Each access to
    # memory is still checked.
    target_compile_options(tblob_${isa} PRIVATE -fno-sanitize-address-use-after-scope
      -fno-sanitize=fuzzer-no-link,null,alignment,object-size,pointer-overflow,vptr,function)
  endif()
  # The kernels need vectors whose size is known when compiling, which SVE's and RVV's is not.
  target_compile_definitions(tblob_${isa} PRIVATE
    TBLOB_ISA=${isa} HWY_HEADER_ONLY HWY_COMPILE_ONLY_STATIC HWY_IS_DEBUG_BUILD=0 HWY_BROKEN_EMU128=0 HWY_DISABLE_PCLMUL_AES
    "HWY_DISABLED_TARGETS=(HWY_ALL_SVE|HWY_RVV)")
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # Win64 aligns the stack to 16 bytes, and GCC spills wider vectors as if it were aligned to them
    # (its bug 54412). This has the assembler write unaligned moves, which are no slower.
    target_compile_options(tblob_${isa} PRIVATE -Wa,-muse-unaligned-vector-move)
    # Debian's GCC 12 realigns the stack by default, and then crashes on some of these functions.
    target_compile_options(tblob_${isa} PRIVATE -mno-stackrealign)
  endif()
  if(NOT isa STREQUAL baseline)
    target_compile_definitions(tblob_${isa} PRIVATE HWY_BASELINE_TARGETS=${highway_target_${isa}})
    target_compile_definitions(tblob_core PRIVATE TBLOB_HAS_${isa})
    # For the arguments of stages: see stages.hpp.
    target_compile_options(tblob_${isa} PRIVATE $<$<NOT:$<CXX_COMPILER_ID:GNU>>:-fenable-matrix>)
    # Skylake and its successors up to Cascade Lake decode a loop anew on every turn if one of its
    # jumps crosses a 32-byte boundary, which can halve its speed.
    target_compile_options(tblob_${isa} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wa$<COMMA>>-mbranches-within-32B-boundaries)
  endif()
endforeach()

set(TBLOB_LINKS Threads::Threads)
if(TBLOB_OPENMP)
  target_link_libraries(tblob_core PRIVATE OpenMP::OpenMP_CXX)
  list(APPEND TBLOB_LINKS OpenMP::OpenMP_CXX)
endif()

if(TBLOB_STATIC)
  add_library(tblob STATIC ${TBLOB_OBJECTS})
else()
  add_library(tblob SHARED ${TBLOB_OBJECTS})
  if(WIN32)
    set_target_properties(tblob PROPERTIES PREFIX "")
    target_link_options(tblob PRIVATE LINKER:--gc-sections)
  elseif(APPLE)
    target_link_options(tblob PRIVATE LINKER:-dead_strip)
    if(NOT CMAKE_CXX_COMPILER MATCHES "zig$") # its linker has no such option
      target_link_options(tblob PRIVATE "LINKER:-exported_symbols_list,${PROJECT_SOURCE_DIR}/capi/tblob.exports")
    endif()
  elseif(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
    # nodelete: OpenMP's threads outlive a dlclose, and would run on in unmapped code.
    set(version_script "${PROJECT_SOURCE_DIR}/capi/tblob.map")
    target_link_options(tblob PRIVATE "LINKER:--version-script,${version_script}" LINKER:-z,nodelete LINKER:--gc-sections)
    set_target_properties(tblob PROPERTIES LINK_DEPENDS "${version_script}")
  endif()
endif()
add_library(tblob::tblob ALIAS tblob)
target_link_libraries(tblob PUBLIC tblob_headers PRIVATE ${TBLOB_LINKS})
set_target_properties(tblob PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 1 LINKER_LANGUAGE CXX)
