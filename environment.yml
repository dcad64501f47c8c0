# All that a build needs, without root. docs/install.md has the commands.
name: whorl
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - c-compiler
  - cmake >=3.26
  - ninja
  - cli11
  - fmt
  - nlohmann_json
  - fast_float
  - tomlplusplus
  - kissfft
  - hdf5 =*=nompi*
  - libpng
  - libtiff
  - zlib
  - zstd
  - freetype
  - font-ttf-dejavu
  - libmicrohttpd
  - ocl-icd
  - opencl-headers
  - openmpi
  - cuda-version =12
  - cuda-cudart-dev
  - cuda-nvrtc-dev
  - python >=3.10
  - pip
