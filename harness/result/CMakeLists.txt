warpgrade_module(result DEPENDS warpgrade_base nlohmann_json::nlohmann_json)
