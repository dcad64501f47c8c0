find_package(HDF5 REQUIRED COMPONENTS C)
find_package(TIFF REQUIRED)
target_link_libraries(test_io PRIVATE HDF5::HDF5 TIFF::TIFF)
