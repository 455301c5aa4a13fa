# Toolchain file of the presets tsan, fuzz and lint: Clang 22 with the libstdc++ of the g++ on PATH.
# By default Clang uses the system's libstdc++, which can lack parts of the C++23 library.
set(CMAKE_CXX_COMPILER clang++-22)
block(PROPAGATE CMAKE_CXX_FLAGS_INIT)
  execute_process(COMMAND g++ -print-libgcc-file-name OUTPUT_VARIABLE libgcc_path COMMAND_ERROR_IS_FATAL ANY)
  cmake_path(GET libgcc_path PARENT_PATH gcc_directory)
  file(REAL_PATH ${gcc_directory} gcc_directory)
  set(CMAKE_CXX_FLAGS_INIT --gcc-install-dir=${gcc_directory})
endblock()
