# The licence notices of what is compiled in or shipped, copied from those packages. None is kept
# in this tree, where it could go out of date.

option(TBLOB_REQUIRE_NOTICES "Fail, and not just warn, if a package has no licence file" OFF)
mark_as_advanced(TBLOB_REQUIRE_NOTICES)

# Sets `patterns` to match the licence files of a package in a conda prefix, which stay in the client's cache.
function(tblob_conda_licenses prefix package patterns)
  file(GLOB record "${prefix}/conda-meta/${package}-[0-9]*.json")
  set(found "")
  if(record)
    file(READ "${record}" text)
    string(JSON source GET "${text}" link source)
    set(found "${source}/info/licenses/*" "${source}/info/licenses/*/*")
  endif()
  set(${patterns} "${found}" PARENT_SCOPE)
endfunction()

# Installs into `folder`/`name` the files that the first of the patterns to match any gives.
function(tblob_install_notice name folder component)
  foreach(pattern IN LISTS ARGN)
    file(GLOB files LIST_DIRECTORIES false "${pattern}")
    foreach(file IN LISTS files)
      cmake_path(GET file FILENAME file_name)
      file(REAL_PATH "${file}" file)
      install(FILES "${file}" DESTINATION "${folder}/${name}" RENAME "${file_name}" COMPONENT ${component})
    endforeach()
    if(files)
      return()
    endif()
  endforeach()
  set(level WARNING)
  if(TBLOB_REQUIRE_NOTICES)
    set(level FATAL_ERROR)
  endif()
  message(${level} "Found no licence file of ${name} to install. Add one before you pass the result on.")
endfunction()

# For a library of headers, from conda-forge, from its source, or from Debian, Fedora or Arch.
function(tblob_install_header_notice name headers conda debian folder component)
  tblob_conda_licenses("${headers}/.." ${conda} patterns)
  tblob_install_notice(${name} "${folder}" ${component} ${patterns} "${headers}/LICENSE*" "${headers}/../LICENSE*"
                       "${headers}/../share/doc/${debian}/copyright" "${headers}/../share/licenses/${name}/*")
endfunction()

# What every build of the library holds.
function(tblob_install_notices folder component)
  tblob_install_header_notice(highway "${TBLOB_HIGHWAY_DIR}" libhwy libhwy-dev "${folder}" ${component})
  tblob_install_header_notice(dlpack "${TBLOB_DLPACK_DIR}" dlpack libdlpack-dev "${folder}" ${component})
endfunction()
