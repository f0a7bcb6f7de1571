warpgrade_share(. cuda)
