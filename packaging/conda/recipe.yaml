# For rattler-build; `scripts/package conda` runs it.
context:
  version: ${{ env.get("WARPGRADE_VERSION") }}
  sysroot: sysroot_${{ target_platform }} 2.28.*

recipe:
  name: warpgrade
  version: ${{ version }}

source:
  path: ../..

about:
  summary: A grader for CUDA lab work, with or without a GPU
  license: Apache-2.0
  license_file: LICENSE

outputs:
  # Without the labs, so that a handout can carry it and give away no solution.
  - package:
      name: warpgrade-core
    build:
      script:
        - >-
          cmake -S . -B conda-build -G Ninja $CMAKE_ARGS -DWARPGRADE_TESTS=OFF
          -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_PREFIX_PATH="$PREFIX"
          -DWARPGRADE_CCCL_DIR="$PREFIX/include;$PREFIX/include/cccl"
        - cmake --build conda-build --target product --parallel "$CPU_COUNT"
        - cmake --install conda-build --strip
        - rm -r "$PREFIX"/share/warpgrade/{labs,datasets,expected}
    requirements:
      build:
        - gxx_${{ target_platform }} 13.*
        - ${{ sysroot }}
        - cmake
        - ninja
      # The libraries of scripts/lib/packages.sh; a test compares the two.
      host:
        - cccl ==3.0.1
        - cli11
        - eigen
        - elfutils
        - fmt
        - icu
        - libarchive
        - libseccomp
        - libutf8proc
        - libxml2-devel
        - nlohmann_json
        - openssl
        - pugixml
        - spdlog >=1.16 # older builds have a copy of fmt, which clashes with ours
        - yaml-cpp
      # What grade builds and confines programs with.
      run:
        - bubblewrap
        - clangxx 19.*
        - gxx 13.* # it brings AddressSanitizer too
        - make
        - ${{ sysroot }}
    tests:
      - script: grade doctor

  - package:
      name: warpgrade
    build:
      noarch: generic
      script:
        - mkdir -p "$PREFIX/share/warpgrade"
        - cp -R labs datasets expected "$PREFIX/share/warpgrade"
    requirements:
      run:
        - warpgrade-core ==${{ version }}
