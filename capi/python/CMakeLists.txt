find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB binding_sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(_tblob NB_STATIC NOMINSIZE NB_SUPPRESS_WARNINGS ${binding_sources})
set_target_properties(_tblob PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 6)
target_link_libraries(_tblob PRIVATE tblob)
target_compile_features(_tblob PRIVATE cxx_std_20)
# The static copy's symbols must not meet those of a libtblob that the process also loads.
if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  target_link_options(_tblob PRIVATE LINKER:--exclude-libs,ALL)
endif()
tblob_warnings(_tblob)

if(TBLOB_SANITIZE)
  # A package in the build folder, for the tests. It has no stubs, which come from importing it.
  set(package "${CMAKE_CURRENT_BINARY_DIR}/tblob")
  set_target_properties(_tblob PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${package}")
  file(GLOB modules CONFIGURE_DEPENDS tblob/*.py)
  foreach(module IN LISTS modules)
    cmake_path(GET module FILENAME name)
    configure_file("${module}" "${package}/${name}" COPYONLY)
  endforeach()
  return()
endif()
nanobind_add_stub(stubs MODULE _tblob OUTPUT _tblob.pyi MARKER_FILE py.typed INCLUDE_PRIVATE
                  PATTERN_FILE "${CMAKE_CURRENT_SOURCE_DIR}/stubs.pat"
                  PYTHON_PATH $<TARGET_FILE_DIR:_tblob> DEPENDS _tblob stubs.pat)
install(TARGETS _tblob DESTINATION tblob COMPONENT python)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/_tblob.pyi" "${CMAKE_CURRENT_BINARY_DIR}/py.typed"
        DESTINATION tblob COMPONENT python)
