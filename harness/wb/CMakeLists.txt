# Both libraries hold all that they need, so that a program links with -lwb and nothing else.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(wb_objects OBJECT ${sources} ../base/text.cpp ../base/text_encoding.cpp)
warpgrade_common_settings(wb_objects)
target_include_directories(wb_objects PRIVATE include)
# Frame pointers let AddressSanitizer trace an allocation back to the program's own line.
target_compile_options(wb_objects PRIVATE -fno-omit-frame-pointer $<$<CONFIG:Release>:-O1>)

set(objects $<TARGET_OBJECTS:wb_objects> $<TARGET_OBJECTS:warpgrade_formats>
  $<TARGET_OBJECTS:warpgrade_compare> $<TARGET_OBJECTS:warpgrade_channel>)

add_library(wb_static STATIC ${objects})
set_target_properties(wb_static PROPERTIES OUTPUT_NAME wb ARCHIVE_OUTPUT_DIRECTORY ${WARPGRADE_LIB_DIR})
target_include_directories(wb_static INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/include)

# grade links this one, which is quicker. Under the name libwb.so, -lwb would prefer it, and then a
# program would not start without a library path.
add_library(wb_shared SHARED ${objects})
set_target_properties(wb_shared PROPERTIES OUTPUT_NAME warpgrade_wb
  LIBRARY_OUTPUT_DIRECTORY ${WARPGRADE_LIB_DIR})
target_include_directories(wb_shared INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/include)
target_link_options(wb_shared PRIVATE LINKER:-Bsymbolic-functions)

install(TARGETS wb_static wb_shared DESTINATION lib/warpgrade)
warpgrade_share(include wb)
