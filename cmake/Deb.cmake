# `cpack` packs the files of Install.cmake as one Debian package.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Tussock authors" CACHE STRING "The Debian package's maintainer")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "The C++ library with its built-in models, headers and CMake package.")
if(TUSSOCK_TOOLS)
  string(APPEND CPACK_DEBIAN_PACKAGE_DESCRIPTION "\nThe command line, tussock, is included.")
endif()

# dpkg-shlibdeps finds the run-time dependencies. The dependencies of `find_package(tussock)` are added here.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libeigen3-dev)
if(library_type STREQUAL SHARED_LIBRARY)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)  # Also runs ldconfig after installation.
else()
  if(hwy_FOUND)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libhwy-dev (>= ${hwy_VERSION})")
  endif()
  if(TUSSOCK_CUDA)  # Only suggested: the command line needs no toolkit, and toolkits are often installed without apt.
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS cuda-toolkit-${CUDAToolkit_VERSION_MAJOR}-${CUDAToolkit_VERSION_MINOR})
  endif()
endif()

include(CPack)
