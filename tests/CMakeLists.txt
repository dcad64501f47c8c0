find_package(GTest REQUIRED)

# The parsers lie in many rooms.
add_library(whorl_fuzz INTERFACE)
target_link_libraries(whorl_fuzz INTERFACE
    whorl_cli whorl_balls whorl_components whorl_equations whorl_grains whorl_hydro whorl_mhd whorl_network)

# Each folder with C++ files is one test program for the room of the same name.
file(GLOB rooms RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */*_test.cpp)
list(TRANSFORM rooms REPLACE "/.*" "")
list(REMOVE_DUPLICATES rooms)
foreach(room ${rooms})
    file(GLOB sources CONFIGURE_DEPENDS ${room}/*.cpp)
    add_executable(test_${room} ${sources})
    target_include_directories(test_${room} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(test_${room} PRIVATE whorl_${room} GTest::gmock_main)
    include(${room}/extra.cmake OPTIONAL)
    add_test(NAME ${room} COMMAND test_${room})
endforeach()

# Each folder with Python files is one pytest suite.
set(WHORL_PYTHON /usr/bin/python3 CACHE FILEPATH "An interpreter with pytest, NumPy and h5py")
file(GLOB suites RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */test_*.py)
list(TRANSFORM suites REPLACE "/.*" "")
list(REMOVE_DUPLICATES suites)
foreach(suite ${suites})
    add_test(NAME ${suite}
        COMMAND ${CMAKE_COMMAND} -E env WHORL=$<TARGET_FILE:whorl>
                ${WHORL_PYTHON} -m pytest -q -ra ${CMAKE_CURRENT_SOURCE_DIR}/${suite})
endforeach()

# Installs into the build folder, then builds and runs a program that knows only that package.
set(prefix ${CMAKE_CURRENT_BINARY_DIR}/prefix)
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
add_test(NAME install COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${prefix})
add_test(NAME package
    COMMAND ${CMAKE_CTEST_COMMAND}
        --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/install ${CMAKE_CURRENT_BINARY_DIR}/install
        --build-generator ${CMAKE_GENERATOR}
        --build-options -DCMAKE_PREFIX_PATH=${prefix} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
                        "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}"
        --test-command client ${CMAKE_CURRENT_SOURCE_DIR}/support/shock.in)
set_tests_properties(install PROPERTIES FIXTURES_SETUP installed)
set_tests_properties(package PROPERTIES FIXTURES_REQUIRED installed)
