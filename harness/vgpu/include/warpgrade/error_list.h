/* __WG_ERROR(name, code, text) for each error code. Included once for each use of the list. */
__WG_ERROR(cudaSuccess, 0, "no error")
__WG_ERROR(cudaErrorInvalidValue, 1, "invalid argument")
__WG_ERROR(cudaErrorMemoryAllocation, 2, "out of memory")
__WG_ERROR(cudaErrorInitializationError, 3, "initialization error")
__WG_ERROR(cudaErrorCudartUnloading, 4, "driver shutting down")
__WG_ERROR(cudaErrorProfilerDisabled, 5, "profiler disabled while using external profiling tool")
__WG_ERROR(cudaErrorInvalidConfiguration, 9, "invalid configuration argument")
__WG_ERROR(cudaErrorInvalidPitchValue, 12, "invalid pitch argument")
__WG_ERROR(cudaErrorInvalidSymbol, 13, "invalid device symbol")
__WG_ERROR(cudaErrorInvalidHostPointer, 16, "invalid host pointer")
__WG_ERROR(cudaErrorInvalidDevicePointer, 17, "invalid device pointer")
__WG_ERROR(cudaErrorInvalidTexture, 18, "invalid texture reference")
__WG_ERROR(cudaErrorInvalidTextureBinding, 19, "texture is not bound to a pointer")
__WG_ERROR(cudaErrorInvalidChannelDescriptor, 20, "invalid channel descriptor")
__WG_ERROR(cudaErrorInvalidMemcpyDirection, 21, "invalid copy direction for memcpy")
__WG_ERROR(cudaErrorInvalidFilterSetting, 26, "linear filtering not supported for non-float type")
__WG_ERROR(cudaErrorInvalidNormSetting, 27, "read as normalized float not supported for data type")
__WG_ERROR(cudaErrorNotYetImplemented, 31, "feature not yet implemented")
__WG_ERROR(cudaErrorInsufficientDriver, 35,
           "CUDA driver version is insufficient for CUDA runtime version")
__WG_ERROR(cudaErrorInvalidSurface, 37, "invalid surface reference")
__WG_ERROR(cudaErrorDuplicateVariableName, 43, "duplicate global variable looked up by string name")
__WG_ERROR(cudaErrorDuplicateTextureName, 44, "duplicate texture looked up by string name")
__WG_ERROR(cudaErrorDuplicateSurfaceName, 45, "duplicate surface looked up by string name")
__WG_ERROR(cudaErrorDevicesUnavailable, 46, "CUDA-capable device(s) is/are busy or unavailable")
__WG_ERROR(cudaErrorIncompatibleDriverContext, 49, "incompatible driver context")
__WG_ERROR(cudaErrorMissingConfiguration, 52, "__global__ function call is not configured")
__WG_ERROR(cudaErrorLaunchMaxDepthExceeded, 65,
           "launch would exceed maximum depth of nested launches")
__WG_ERROR(cudaErrorLaunchFileScopedTex, 66,
           "launch failed because kernel uses unsupported, file-scoped textures (texture objects "
           "are supported)")
__WG_ERROR(cudaErrorLaunchFileScopedSurf, 67,
           "launch failed because kernel uses unsupported, file-scoped surfaces (surface objects "
           "are supported)")
__WG_ERROR(
    cudaErrorSyncDepthExceeded, 68,
    "cudaDeviceSynchronize failed because caller's grid depth exceeds cudaLimitDevRuntimeSyncDepth")
__WG_ERROR(cudaErrorLaunchPendingCountExceeded, 69,
           "launch failed because launch would exceed cudaLimitDevRuntimePendingLaunchCount")
__WG_ERROR(cudaErrorInvalidDeviceFunction, 98, "invalid device function")
__WG_ERROR(cudaErrorNoDevice, 100, "no CUDA-capable device is detected")
__WG_ERROR(cudaErrorInvalidDevice, 101, "invalid device ordinal")
__WG_ERROR(cudaErrorStartupFailure, 127, "startup failure in cuda runtime")
__WG_ERROR(cudaErrorInvalidKernelImage, 200, "device kernel image is invalid")
__WG_ERROR(cudaErrorMapBufferObjectFailed, 205, "mapping of buffer object failed")
__WG_ERROR(cudaErrorUnmapBufferObjectFailed, 206, "unmapping of buffer object failed")
__WG_ERROR(cudaErrorAlreadyMapped, 208, "resource already mapped")
__WG_ERROR(cudaErrorNoKernelImageForDevice, 209,
           "no kernel image is available for execution on the device")
__WG_ERROR(cudaErrorECCUncorrectable, 214, "uncorrectable ECC error encountered")
__WG_ERROR(cudaErrorUnsupportedLimit, 215, "limit is not supported on this architecture")
__WG_ERROR(cudaErrorDeviceAlreadyInUse, 216,
           "exclusive-thread device already in use by a different thread")
__WG_ERROR(cudaErrorPeerAccessUnsupported, 217,
           "peer access is not supported between these two devices")
__WG_ERROR(cudaErrorInvalidPtx, 218, "a PTX JIT compilation failed")
__WG_ERROR(cudaErrorSharedObjectSymbolNotFound, 302, "shared object symbol not found")
__WG_ERROR(cudaErrorSharedObjectInitFailed, 303, "shared object initialization failed")
__WG_ERROR(cudaErrorOperatingSystem, 304, "OS call failed or operation not supported on this OS")
__WG_ERROR(cudaErrorInvalidResourceHandle, 400, "invalid resource handle")
__WG_ERROR(cudaErrorIllegalState, 401, "the operation cannot be performed in the present state")
__WG_ERROR(cudaErrorSymbolNotFound, 500, "named symbol not found")
__WG_ERROR(cudaErrorNotReady, 600, "device not ready")
__WG_ERROR(cudaErrorIllegalAddress, 700, "an illegal memory access was encountered")
__WG_ERROR(cudaErrorLaunchOutOfResources, 701, "too many resources requested for launch")
__WG_ERROR(cudaErrorLaunchTimeout, 702, "the launch timed out and was terminated")
__WG_ERROR(cudaErrorPeerAccessAlreadyEnabled, 704, "peer access is already enabled")
__WG_ERROR(cudaErrorPeerAccessNotEnabled, 705, "peer access has not been enabled")
__WG_ERROR(cudaErrorSetOnActiveProcess, 708, "cannot set while device is active in this process")
__WG_ERROR(cudaErrorContextIsDestroyed, 709, "context is destroyed")
__WG_ERROR(cudaErrorAssert, 710, "device-side assert triggered")
__WG_ERROR(cudaErrorTooManyPeers, 711, "peer mapping resources exhausted")
__WG_ERROR(cudaErrorHostMemoryAlreadyRegistered, 712,
           "part or all of the requested memory range is already mapped")
__WG_ERROR(cudaErrorHostMemoryNotRegistered, 713,
           "pointer does not correspond to a registered memory region")
__WG_ERROR(cudaErrorHardwareStackError, 714, "hardware stack error")
__WG_ERROR(cudaErrorIllegalInstruction, 715, "an illegal instruction was encountered")
__WG_ERROR(cudaErrorMisalignedAddress, 716, "misaligned address")
__WG_ERROR(cudaErrorInvalidAddressSpace, 717,
           "operation not supported on global/shared address space")
__WG_ERROR(cudaErrorInvalidPc, 718, "invalid program counter")
__WG_ERROR(cudaErrorLaunchFailure, 719, "unspecified launch failure")
__WG_ERROR(cudaErrorCooperativeLaunchTooLarge, 720, "too many blocks in cooperative launch")
__WG_ERROR(cudaErrorNotPermitted, 800, "operation not permitted")
__WG_ERROR(cudaErrorNotSupported, 801, "operation not supported")
__WG_ERROR(cudaErrorStreamCaptureUnsupported, 900,
           "operation not permitted when stream is capturing")
__WG_ERROR(cudaErrorStreamCaptureInvalidated, 901,
           "operation failed due to a previous error during capture")
__WG_ERROR(cudaErrorStreamCaptureMerge, 902,
           "operation would result in a merge of separate capture sequences")
__WG_ERROR(cudaErrorStreamCaptureUnmatched, 903,
           "capture was not ended in the same stream as it began")
__WG_ERROR(cudaErrorStreamCaptureUnjoined, 904, "capturing stream has unjoined work")
__WG_ERROR(cudaErrorStreamCaptureIsolation, 905,
           "dependency created on uncaptured work in another stream")
__WG_ERROR(cudaErrorStreamCaptureImplicit, 906,
           "operation would make the legacy stream depend on a capturing blocking stream")
__WG_ERROR(cudaErrorCapturedEvent, 907,
           "operation not permitted on an event last recorded in a capturing stream")
__WG_ERROR(cudaErrorTimeout, 909, "wait operation timed out")
__WG_ERROR(cudaErrorGraphExecUpdateFailure, 910,
           "the graph update was not performed because it included changes which violated "
           "constraints specific to instantiated graph update")
__WG_ERROR(cudaErrorUnknown, 999, "unknown error")
