find_path(EIGEN_INCLUDE_DIR unsupported/Eigen/FFT PATH_SUFFIXES eigen3 REQUIRED)
warpgrade_module(vgpu_libraries HOT DEPENDS warpgrade_vgpu_check warpgrade_vgpu_isa)
target_include_directories(warpgrade_vgpu_libraries SYSTEM PRIVATE ../include ${EIGEN_INCLUDE_DIR})
# A fused multiply-add would round differently on a processor that has one.
target_compile_options(warpgrade_vgpu_libraries PRIVATE -ffp-contract=off)
