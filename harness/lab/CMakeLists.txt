warpgrade_module(lab DEPENDS warpgrade_calendar
  warpgrade_store warpgrade_compare warpgrade_formats warpgrade_compile warpgrade_sandbox yaml-cpp::yaml-cpp)

warpgrade_share(kit kit)
foreach(folder labs datasets expected)
  warpgrade_share(${PROJECT_SOURCE_DIR}/${folder} ${folder})
endforeach()
