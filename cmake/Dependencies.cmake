# Each dependency comes from the first of: the system, pinned conda-forge packages, pinned upstream
# tags. TBLOB_FETCH=OFF allows only the first.
include(FetchContent)

set(TBLOB_DEPS_DIR "${PROJECT_BINARY_DIR}/deps" CACHE PATH "Where fetched dependencies go")

# Sets `prefix` to a folder with the package, or to "" if there is no conda client or it fails.
function(tblob_conda_install name least version prefix)
  if(NOT TBLOB_FETCH)
    message(FATAL_ERROR "tblob needs ${name} ${least} or later, found none so new, and TBLOB_FETCH is off. "
                        "Install it, and add its prefix to CMAKE_PREFIX_PATH")
  endif()
  set(folder "${TBLOB_DEPS_DIR}/${name}-${version}")
  find_program(TBLOB_CONDA NAMES micromamba mamba conda)
  if(TBLOB_CONDA AND NOT EXISTS "${folder}/installed")
    message(STATUS "Installing ${name} ${version} from conda-forge")
    file(REMOVE_RECURSE "${folder}")
    execute_process(
      COMMAND "${TBLOB_CONDA}" create --yes --quiet --prefix "${folder}"
              --override-channels --channel conda-forge "${name}=${version}"
      RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
    if(failed)
      message(WARNING "Could not install ${name}; trying its upstream source.\n${log}")
    else()
      file(TOUCH "${folder}/installed")
    endif()
  endif()
  if(NOT EXISTS "${folder}/installed")
    set(folder "")
  endif()
  set(${prefix} "${folder}" PARENT_SCOPE)
endfunction()

# A validator for find_path, which reads the arguments of tblob_find_headers.
function(tblob_is_new_enough result folder)
  set(found "")
  if(EXISTS "${folder}/${arg_HEADER}")
    file(STRINGS "${folder}/${arg_HEADER}" found REGEX "${arg_NEW_ENOUGH}")
  endif()
  if(NOT found)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Sets <NAME>_DIR to the include folder of a library of which only the headers are used, and
# <NAME>_FETCHED to whether it is the build's own copy. The version is read from the header, since
# some of DLPack's CMake packages give a wrong one.
function(tblob_find_headers name)
  cmake_parse_arguments(arg "" "HEADER;LEAST;NEW_ENOUGH;PACKAGE;TARGET;CONDA;VERSION;URL;SHA256;SUBFOLDER" "" ${ARGN})
  find_package(${arg_PACKAGE} CONFIG QUIET)
  set(hints "")
  if(TARGET ${arg_TARGET})
    get_target_property(hints ${arg_TARGET} INTERFACE_INCLUDE_DIRECTORIES)
  endif()
  # find_path trusts a cached folder, which may have become too old or have gone.
  set(is_good TRUE)
  tblob_is_new_enough(is_good "${${name}_INCLUDE_DIR}")
  if(${name}_INCLUDE_DIR AND NOT is_good)
    message(STATUS "${${name}_INCLUDE_DIR} has no ${arg_CONDA} ${arg_LEAST} or later")
    unset(${name}_INCLUDE_DIR CACHE)
    set(${name}_INCLUDE_DIR NOTFOUND)
  endif()
  find_path(${name}_INCLUDE_DIR "${arg_HEADER}" HINTS ${hints} VALIDATOR tblob_is_new_enough DOC "Holds ${arg_HEADER}")
  set(folder "${${name}_INCLUDE_DIR}")
  if(folder)
    set(${name}_FETCHED OFF PARENT_SCOPE)
  else()
    set(${name}_FETCHED ON PARENT_SCOPE)
    tblob_conda_install(${arg_CONDA} ${arg_LEAST} ${arg_VERSION} prefix)
    set(folder "${prefix}/include")
    if(NOT prefix)
      FetchContent_Declare(tblob_${arg_PACKAGE} URL "${arg_URL}" URL_HASH SHA256=${arg_SHA256}
                           DOWNLOAD_EXTRACT_TIMESTAMP ON SOURCE_SUBDIR headers-only)
      FetchContent_MakeAvailable(tblob_${arg_PACKAGE})
      set(folder "${tblob_${arg_PACKAGE}_SOURCE_DIR}/${arg_SUBFOLDER}")
    endif()
  endif()
  set(${name}_DIR "${folder}" PARENT_SCOPE)
endfunction()

# For the libraries of the tests and benchmarks. conda-forge's want its own, newer libstdc++, whose
# folder must reach those programs and never libtblob; linking tblob_<package> gives it to them.
macro(tblob_find_library package least target conda version url sha256)
  add_library(tblob_${package} INTERFACE)
  find_package(${package} ${least} CONFIG QUIET)
  if(NOT ${package}_FOUND)
    tblob_conda_install(${conda} ${least} ${version} tblob_prefix)
    if(tblob_prefix)
      find_package(${package} ${least} CONFIG REQUIRED PATHS "${tblob_prefix}" NO_DEFAULT_PATH)
    else()
      FetchContent_Declare(${package} URL "${url}" URL_HASH SHA256=${sha256} DOWNLOAD_EXTRACT_TIMESTAMP ON)
      FetchContent_MakeAvailable(${package})
    endif()
  endif()
  cmake_path(IS_PREFIX TBLOB_DEPS_DIR "${${package}_DIR}" NORMALIZE tblob_from_conda)
  if(tblob_from_conda)
    # Its OpenMP runtime would stand in for the compiler's, which is the one to test.
    file(GLOB tblob_runtimes "${TBLOB_DEPS_DIR}/${conda}-${version}/lib/libgomp*")
    if(tblob_runtimes)
      file(REMOVE ${tblob_runtimes})
    endif()
    target_link_directories(tblob_${package} INTERFACE "${TBLOB_DEPS_DIR}/${conda}-${version}/lib")
  endif()
  target_link_libraries(tblob_${package} INTERFACE ${target})
endmacro()

# The library needs DLPack 1.1, and the Python binding 1.3.
set(tblob_dlpack_need LEAST 1.1 NEW_ENOUGH "kDLFloat8_e4m3fn =")
if(TBLOB_PYTHON)
  set(tblob_dlpack_need LEAST 1.3 NEW_ENOUGH "__dlpack_c_exchange_api__")
endif()
tblob_find_headers(TBLOB_DLPACK
  HEADER dlpack/dlpack.h ${tblob_dlpack_need}
  PACKAGE dlpack TARGET dlpack::dlpack CONDA dlpack VERSION 1.3 SUBFOLDER include
  URL https://github.com/dmlc/dlpack/archive/refs/tags/v1.3.tar.gz
  SHA256 f3d567f885f6c142183afc91a58873b31d0e0b36faa2e45c232b98c74596404f)
# The clang preset asks for the oldest version that the manual names. That is only had from conda-forge,
# and without it the build takes the usual one.
set(TBLOB_HIGHWAY_VERSION 1.4.0 CACHE STRING "Which Highway to install from conda-forge")
mark_as_advanced(TBLOB_HIGHWAY_VERSION)
tblob_find_headers(TBLOB_HIGHWAY
  HEADER hwy/base.h LEAST 1.2 NEW_ENOUGH "define HWY_MINOR ([2-9]|[1-9][0-9])"
  PACKAGE hwy TARGET hwy::hwy CONDA libhwy VERSION ${TBLOB_HIGHWAY_VERSION} SUBFOLDER .
  URL https://github.com/google/highway/archive/refs/tags/1.4.0.tar.gz
  SHA256 e72241ac9524bb653ae52ced768b508045d4438726a303f10181a38f764a453c)

find_package(Threads REQUIRED)
if(TBLOB_OPENMP)
  find_package(OpenMP REQUIRED COMPONENTS CXX)
endif()
