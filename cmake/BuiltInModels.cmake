option(TUSSOCK_REAL_DATA_MODELS "Embed the models that were trained on real data, whose licences are not MIT" ON)

# tussock_embed_model(TARGET NAME [REAL_DATA]) defines get_built_in_NAME_bytes(), which returns the bytes of
# models/NAME.model.
function(tussock_embed_model target name)
  cmake_parse_arguments(PARSE_ARGV 2 ARG "REAL_DATA" "" "")
  set(source ${CMAKE_CURRENT_BINARY_DIR}/built_in_${name}.cpp)
  set(model ${PROJECT_SOURCE_DIR}/models/${name}.model)
  if(ARG_REAL_DATA AND NOT TUSSOCK_REAL_DATA_MODELS)
    set(contents "")
  else()
    # A compiler cache does not track files that the assembler includes, so the source contains the model's digest.
    file(SHA256 ${model} digest)
    set(contents ".incbin \"${model}\" /* ${digest} */")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${model})
  endif()
  configure_file(${PROJECT_SOURCE_DIR}/host/core/models/built_in.cpp.in ${source} @ONLY)
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(${target} PRIVATE ${source})
endfunction()
