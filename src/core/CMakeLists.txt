find_package(FastFloat REQUIRED)

whorl_room(core error.cpp file.cpp file_lock.cpp input.cpp patch.cpp ranks.cpp simulation.cpp spheres.cpp
    text.cpp version.cpp)
set_source_files_properties(version.cpp PROPERTIES
    COMPILE_DEFINITIONS WHORL_VERSION="${PROJECT_VERSION}")
target_link_libraries(whorl_core
    PUBLIC fmt::fmt nlohmann_json::nlohmann_json
    PRIVATE FastFloat::fast_float)
