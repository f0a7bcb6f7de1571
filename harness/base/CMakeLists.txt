warpgrade_module(base DEPENDS fmt::fmt OpenSSL::Crypto Threads::Threads)
target_compile_definitions(warpgrade_base PRIVATE WARPGRADE_VERSION="${PROJECT_VERSION}")
