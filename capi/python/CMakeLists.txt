find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB binding_sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(_tblob NB_STATIC FREE_THREADED NOMINSIZE NB_SUPPRESS_WARNINGS ${binding_sources})
set_target_properties(_tblob PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 8)
target_link_libraries(_tblob PRIVATE tblob)
target_compile_features(_tblob PRIVATE cxx_std_20)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  target_compile_options(_tblob PRIVATE -fno-plt)
  # The static copy's symbols must not meet those of a libtblob that the process also loads.
  target_link_options(_tblob PRIVATE LINKER:--exclude-libs,ALL)
endif()
tblob_warnings(_tblob)
install(TARGETS _tblob DESTINATION tblob COMPONENT python)

if(SKBUILD)
  return()
endif()
# Without pip, the package is put together in the build folder: put that on PYTHONPATH.
set(package "${CMAKE_CURRENT_BINARY_DIR}/tblob")
set_target_properties(_tblob PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${package}")
file(GLOB modules CONFIGURE_DEPENDS tblob/*.py tblob/*.pyi tblob/py.typed)
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  configure_file("${module}" "${package}/${name}" COPYONLY)
endforeach()
