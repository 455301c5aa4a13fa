# tussock_add_cpu_stages(TARGET SOURCE...) compiles the stage.cu files as C++, for each instruction set. CMake's unity
# files cannot include themselves, as Highway requires, so this generates the translation units: one per stage, or in a
# unity build one per group of stages.
function(tussock_add_cpu_stages target)
  foreach(source IN LISTS ARGN)
    file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR}/cuda ${source})
    if(NOT CMAKE_UNITY_BUILD)
      string(MAKE_C_IDENTIFIER ${path} group)
    elseif(path MATCHES "^kernels/(obstacles|terrain)/")
      set(group ${CMAKE_MATCH_1})
    else()
      set(group other)
    endif()
    list(APPEND groups ${group})
    list(APPEND ${group}_includes "#include \"${path}\"")
  endforeach()

  list(REMOVE_DUPLICATES groups)
  foreach(group IN LISTS groups)
    set(source_name stages_${group}.cpp)
    list(JOIN ${group}_includes "\n" includes)
    configure_file(${PROJECT_SOURCE_DIR}/host/core/cpu/stages.cpp.in ${source_name} @ONLY)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${source_name})
    set_source_files_properties(${source} PROPERTIES
      INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR} SKIP_UNITY_BUILD_INCLUSION ON)
    target_sources(${target} PRIVATE ${source})
  endforeach()
endfunction()
