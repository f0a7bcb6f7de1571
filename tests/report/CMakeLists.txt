warpgrade_tests(report DEPENDS warpgrade_report nlohmann_json::nlohmann_json)
