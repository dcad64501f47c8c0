# whorl_embed(TARGET NAME FILE) puts a file's bytes into TARGET. Code reaches them by declaring
#   namespace whorl::embedded { std::string_view NAME(); }
function(whorl_embed target name file)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded_${name}.cpp)
    configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.cpp.in ${source} @ONLY)
    # A unity build would drop the dependency, and with it every later change of the file.
    set_source_files_properties(${source} PROPERTIES
        OBJECT_DEPENDS ${file} SKIP_UNITY_BUILD_INCLUSION ON)
    target_sources(${target} PRIVATE ${source})
endfunction()
