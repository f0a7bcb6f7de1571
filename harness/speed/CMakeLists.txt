warpgrade_module(speed DEPENDS warpgrade_base ${CMAKE_DL_LIBS})
