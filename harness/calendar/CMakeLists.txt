find_package(ICU REQUIRED COMPONENTS uc i18n)

warpgrade_module(calendar DEPENDS warpgrade_base)
target_link_libraries(warpgrade_calendar PRIVATE ICU::i18n ICU::uc)
