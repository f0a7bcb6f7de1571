# Stands in for CMake's module of this name, which would look for nvcc in a project of its own.
macro(check_language language)
  if("${language}" MATCHES "^(C|CXX|CUDA)$")
    enable_language(${language})
  else()
    set(CMAKE_${language}_COMPILER NOTFOUND)
  endif()
endmacro()
