# Install rules, the CMake and pkg-config packages, and CPack. Nothing installed names its prefix.
include(CMakePackageConfigHelpers)

set(config_dir "${CMAKE_INSTALL_LIBDIR}/cmake/tblob")
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/tblob" TYPE INCLUDE)
target_include_directories(tblob_headers INTERFACE "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")

set(pc_cflags "")
set(dlpack_hint "")
if(TBLOB_DLPACK_FETCHED)
  # In a folder of its own, where it cannot shadow another package's copy.
  set(private_dir "${CMAKE_INSTALL_INCLUDEDIR}/tblob/third_party")
  install(FILES "${TBLOB_DLPACK_DIR}/dlpack/dlpack.h" DESTINATION "${private_dir}/dlpack")
  target_include_directories(tblob_headers INTERFACE "$<INSTALL_INTERFACE:${private_dir}>")
  set(pc_cflags " -I\${includedir}/tblob/third_party")
elseif(NOT TBLOB_DLPACK_DIR IN_LIST CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
  set(pc_cflags " -I${TBLOB_DLPACK_DIR}")
  set(dlpack_hint "${TBLOB_DLPACK_DIR}")
endif()

set_target_properties(tblob_headers PROPERTIES EXPORT_NAME headers)
install(TARGETS tblob tblob_headers EXPORT tblob)
install(EXPORT tblob NAMESPACE tblob:: FILE tblobTargets.cmake DESTINATION "${config_dir}")
configure_package_config_file("${CMAKE_CURRENT_LIST_DIR}/tblobConfig.cmake.in" tblobConfig.cmake
                              INSTALL_DESTINATION "${config_dir}")
write_basic_package_version_file(tblobConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/tblobConfig.cmake" "${PROJECT_BINARY_DIR}/tblobConfigVersion.cmake"
        DESTINATION "${config_dir}")

set(notices "${CMAKE_INSTALL_DATADIR}/doc/tblob/third_party")
tblob_install_notices("${notices}" Unspecified)
if(MINGW AND CMAKE_SHARED_LINKER_FLAGS MATCHES "-static")
  # libgomp, libstdc++ and libgcc; and winpthreads with the start-up code.
  tblob_install_notice(gcc "${notices}" Unspecified /usr/share/doc/gcc-mingw-w64-base/copyright)
  tblob_install_notice(gcc "${notices}" Unspecified /usr/share/common-licenses/GPL-3)
  tblob_install_notice(mingw-w64 "${notices}" Unspecified /usr/share/doc/mingw-w64-common/copyright)
endif()

set(pc_libs "")
if(TBLOB_STATIC)
  set(pc_libs " -lstdc++ -lm -pthread ${OpenMP_CXX_FLAGS}")
endif()
file(RELATIVE_PATH pc_includedir "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file("${CMAKE_CURRENT_LIST_DIR}/tblob.pc.in" tblob.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/tblob.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The tblob maintainers")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libs)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()
