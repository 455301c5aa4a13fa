# A compiler from outside the distribution, such as the GCC that scripts/setup installs, has a newer libstdc++ than the
# system. Programs in the build tree find it through their RPATH, and Install.cmake installs a private copy.
#
# TUSSOCK_RUNTIME_DIRECTORY is the directory of that libstdc++. It is empty if the compiler uses the system's.
set(TUSSOCK_RUNTIME_DIRECTORY "")
if(TUSSOCK_ROBOT_ONLY OR CMAKE_CROSSCOMPILING)
  return()
endif()

block(PROPAGATE TUSSOCK_RUNTIME_DIRECTORY)
  find_file(libstdcxx_path libstdc++.so PATHS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} NO_DEFAULT_PATH NO_CACHE)
  if(libstdcxx_path)
    file(REAL_PATH ${libstdcxx_path} libstdcxx_path)
    if(NOT libstdcxx_path MATCHES "^(/usr)?/lib(64)?/")
      cmake_path(GET libstdcxx_path PARENT_PATH TUSSOCK_RUNTIME_DIRECTORY)
    endif()
  endif()
endblock()
list(APPEND CMAKE_BUILD_RPATH ${TUSSOCK_RUNTIME_DIRECTORY})
