target_compile_definitions(test_fuzz PRIVATE WHORL_KEPT_INPUTS="${CMAKE_CURRENT_LIST_DIR}/inputs")
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/grain_data.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON)

if(CMAKE_BUILD_TYPE STREQUAL Fuzz)
    list(FILTER sources EXCLUDE REGEX _test.cpp)
    add_executable(fuzzer ${CMAKE_CURRENT_LIST_DIR}/driver/fuzzer.cpp ${sources})
    target_include_directories(fuzzer PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(fuzzer PRIVATE whorl_fuzz)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
