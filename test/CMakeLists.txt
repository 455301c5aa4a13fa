find_package(GTest REQUIRED)
include(GoogleTest)

# tussock_add_test(NAME SOURCES ... LIBRARIES ...) builds one GoogleTest program and registers its tests.
function(tussock_add_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/test)
  target_compile_definitions(${name} PRIVATE TUSSOCK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES} GTest::gmock GTest::gtest_main)
  target_compile_options(${name} PRIVATE $<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O1>)  # Compiles faster.
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

# Lets the end-to-end tests in NAME use support/run_program.h.
function(tussock_test_starts_program name)
  add_dependencies(${name} tussock_cli)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
  target_compile_definitions(${name} PRIVATE TUSSOCK_EMULATOR="${emulator}" TUSSOCK_PROGRAM="$<TARGET_FILE:tussock_cli>")
endfunction()

foreach(directory IN ITEMS arm core cuda docs emulator kernels released robustness sim)
  add_subdirectory(${directory})
endforeach()
if(TUSSOCK_TOOLS)
  foreach(directory IN ITEMS accuracy adapters cli eval io report train visualization)
    add_subdirectory(${directory})
  endforeach()
endif()
