find_package(LibArchive REQUIRED)
warpgrade_tests(intake DEPENDS warpgrade_intake LibArchive::LibArchive)
