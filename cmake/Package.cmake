# The .deb. dpkg-shlibdeps adds the shared libraries; listed here are the programs that grade runs.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME warpgrade)
set(CPACK_PACKAGE_CONTACT "The Warpgrade project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "grader for CUDA lab work, with or without a GPU")
set(CPACK_PACKAGE_DESCRIPTION
  "Builds a student's CUDA program, runs it in a sandbox on a real or virtual GPU,
names its faults by source line, and scores it. Grades one submission or a class.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++, clang-19 | clang-18 | clang-17 | clang-16, bubblewrap, make")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS cmake)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ocl-icd-opencl-dev, pocl-opencl-icd, oclgrind, slurm-client")

include(CPack)
