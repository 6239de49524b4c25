find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB_RECURSE binding_sources CONFIGURE_DEPENDS binding/*.cpp)
nanobind_add_module(_tblob NB_STATIC FREE_THREADED NOMINSIZE NB_SUPPRESS_WARNINGS ${binding_sources})
# A unit for each folder. Recording an operation goes through many small functions, which so get inlined.
set_target_properties(_tblob PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS binding_sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME group)
  set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
endforeach()
target_include_directories(_tblob PRIVATE binding)
target_link_libraries(_tblob PRIVATE tblob)
target_compile_features(_tblob PRIVATE cxx_std_20)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  target_compile_options(_tblob PRIVATE -fno-plt)
  # The static copy's symbols must not meet those of a libtblob that the process also loads.
  target_link_options(_tblob PRIVATE LINKER:--exclude-libs,ALL)
endif()
tblob_warnings(_tblob)
install(TARGETS _tblob DESTINATION tblob COMPONENT python)

set(notices tblob/third_party)
tblob_install_notices(${notices} python)
tblob_install_notice(nanobind ${notices} python "${NB_DIR}/../nanobind-*.dist-info/licenses/*"
                     "${NB_DIR}/../nanobind-*.dist-info/LICENSE*" "${NB_DIR}/LICENSE*")
# nanobind's hash table has its notice only at the top of its headers.
file(STRINGS "${NB_DIR}/ext/robin_map/include/tsl/robin_map.h" lines REGEX "^ \\*" LIMIT_COUNT 21)
list(JOIN lines "\n" text)
file(CONFIGURE OUTPUT robin_map/LICENSE CONTENT "${text}\n" @ONLY)
tblob_install_notice(robin_map ${notices} python "${CMAKE_CURRENT_BINARY_DIR}/robin_map/LICENSE")

set(TBLOB_WHEEL_RUNTIMES "" CACHE PATH "A conda prefix whose C++ and OpenMP runtimes go into the wheel")
if(TBLOB_WHEEL_RUNTIMES)
  # Not libgcc too: glibc ends threads through the system's unwinder, and a second one would abort.
  target_link_options(_tblob PRIVATE -static-libstdc++)
  # auditwheel adds libgomp, under a name of its own.
  tblob_install_notice(libgomp ${notices} python "${TBLOB_WHEEL_RUNTIMES}/share/licenses/gcc-libs/*gomp*")
  tblob_install_notice(libstdc++ ${notices} python "${TBLOB_WHEEL_RUNTIMES}/share/licenses/libstdc++/*")
  # conda-forge's packages have only the exception to this licence.
  tblob_install_notice(libgomp ${notices} python /usr/share/common-licenses/GPL-3
                       "/usr/share/licenses/*gcc*/COPYING3" "/usr/share/licenses/spdx/GPL-3.0-only.txt")
endif()

if(SKBUILD)
  return()
endif()
# Without pip, the package is put together in the build folder: put that on PYTHONPATH.
set(package "${CMAKE_CURRENT_BINARY_DIR}/tblob")
set_target_properties(_tblob PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${package}")
file(GLOB_RECURSE modules RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/tblob" CONFIGURE_DEPENDS
     tblob/*.py tblob/*.pyi tblob/py.typed)
foreach(module IN LISTS modules)
  configure_file("tblob/${module}" "${package}/${module}" COPYONLY)
endforeach()
