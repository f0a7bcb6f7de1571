warpgrade_tests(e2e_learning LABEL e2e DEPENDS warpgrade_test_support)

# A page with commands is a test, and tests are listed again only after a link.
file(GLOB_RECURSE pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
set_property(TARGET e2e_learning_tests APPEND PROPERTY LINK_DEPENDS ${pages})
