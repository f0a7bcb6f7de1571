warpgrade_module(model DEPENDS warpgrade_base nlohmann_json::nlohmann_json)
