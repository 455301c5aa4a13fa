# Installs the library, its headers, its CMake package and the command line. The prefix is relocatable.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

get_target_property(library_type tussock TYPE)
set(cuda_version ${CUDAToolkit_VERSION_MAJOR}.${CUDAToolkit_VERSION_MINOR})
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/tussock)

install(TARGETS tussock EXPORT tussock-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/tussock TYPE INCLUDE)
install(EXPORT tussock-targets NAMESPACE tussock:: DESTINATION ${package_dir})

configure_file(cmake/tussock-config.cmake.in package/tussock-config.cmake @ONLY)
# Source code written for an earlier 0.x release still compiles. The SONAME distinguishes the binary interfaces.
write_basic_package_version_file(package/tussock-config-version.cmake COMPATIBILITY SameMajorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_dir})

# The embedded models have separate licences.
install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES models/README.md TYPE DOC RENAME models.md)

if(TUSSOCK_TOOLS)
  file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  if(library_type STREQUAL SHARED_LIBRARY)
    set_property(TARGET tussock_cli APPEND PROPERTY INSTALL_RPATH $ORIGIN/${bin_to_lib})
  endif()
  # The compiler's run-time libraries go into a private directory, so that they replace the system's for no other program.
  if(TUSSOCK_RUNTIME_DIRECTORY)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/runtime)
    foreach(name libstdc++.so.6 libgcc_s.so.1)
      execute_process(COMMAND ${CMAKE_STRIP} --strip-unneeded -o ${PROJECT_BINARY_DIR}/runtime/${name}
        ${TUSSOCK_RUNTIME_DIRECTORY}/${name} COMMAND_ERROR_IS_FATAL ANY)
    endforeach()
    install(DIRECTORY ${PROJECT_BINARY_DIR}/runtime/ DESTINATION ${CMAKE_INSTALL_LIBDIR}/tussock)
    set_property(TARGET tussock_cli APPEND PROPERTY INSTALL_RPATH $ORIGIN/${bin_to_lib}/tussock)
  endif()
  install(TARGETS tussock_cli)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(Deb)
endif()
