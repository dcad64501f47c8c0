find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
find_package(PNG REQUIRED)

whorl_room(io animation.cpp checkpoint_file.cpp field_file.cpp frozen.cpp hdf5.cpp image.cpp
    openpmd.cpp openpmd_file.cpp pieces.cpp regrid.cpp saved_state.cpp seal.cpp snapshot.cpp
    table.cpp xdmf.cpp)
target_link_libraries(whorl_io PUBLIC whorl_core PRIVATE HDF5::HDF5 PNG::PNG)

find_package(ZLIB REQUIRED)
# Not every distribution ships zstd's CMake package.
find_library(ZSTD_LIBRARY zstd REQUIRED)
find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
target_sources(whorl_io PRIVATE lines.cpp source.cpp stl.cpp unpacker.cpp)
target_include_directories(whorl_io SYSTEM PUBLIC ${ZSTD_INCLUDE_DIR})
target_link_libraries(whorl_io PUBLIC ZLIB::ZLIB ${ZSTD_LIBRARY})
target_compile_definitions(whorl_io PRIVATE ZLIB_CONST)

find_package(TIFF REQUIRED)
target_sources(whorl_io PRIVATE
    array_file.cpp array_hdf5.cpp array_npy.cpp array_storage.cpp array_tiff.cpp tiff.cpp)
target_link_libraries(whorl_io PRIVATE whorl_device TIFF::TIFF)
