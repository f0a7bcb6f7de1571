warpgrade_module(channel)
