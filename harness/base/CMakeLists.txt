warpgrade_module(base DEPENDS fmt::fmt OpenSSL::Crypto Threads::Threads)
target_compile_definitions(warpgrade_base PRIVATE WARPGRADE_VERSION="${PROJECT_VERSION}")

# Apart, so that the runtime in every student's process does not have to load libcrypto.
set_source_files_properties(hash.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
