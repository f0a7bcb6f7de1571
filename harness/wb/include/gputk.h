// The wb library under the names of its gputk.h spelling. Link with -lwb.

#ifndef WARPGRADE_GPUTK_H
#define WARPGRADE_GPUTK_H

#ifdef GPUTK_DEBUG
#define WB_DEBUG
#endif
#ifdef GPUTK_USE_CUDA
#define WB_USE_CUDA
#endif
#ifdef GPUTK_USE_OPENCL
#define WB_USE_OPENCL
#endif

#include "wb.h"

#define gpuTKArg_delete wbArg_delete
#define gpuTKArg_getExpectedOutputFile wbArg_getExpectedOutputFile
#define gpuTKArg_getInputCount wbArg_getInputCount
#define gpuTKArg_getInputFile wbArg_getInputFile
#define gpuTKArg_getInputFiles wbArg_getInputFiles
#define gpuTKArg_getOutputFile wbArg_getOutputFile
#define gpuTKArg_getSessionId wbArg_getSessionId
#define gpuTKArg_getType wbArg_getType
#define gpuTKArg_read wbArg_read
#define gpuTKArg_t wbArg_t
#define gpuTKAssert wbAssert
#define gpuTKBool wbBool
#define gpuTKCSV_GenerateParams_t wbCSV_GenerateParams_t
#define gpuTKChar_t wbChar_t
#define gpuTKDataset_generate wbDataset_generate
#define gpuTKDelete wbDelete
#define gpuTKDirectory_create wbDirectory_create
#define gpuTKDirectory_current wbDirectory_current
#define gpuTKDirectory_name wbDirectory_name
#define gpuTKEqualQ wbEqualQ
#define gpuTKExit wbExit
#define gpuTKExport wbExport
#define gpuTKExportKind_csv wbExportKind_csv
#define gpuTKExportKind_ppm wbExportKind_ppm
#define gpuTKExportKind_raw wbExportKind_raw
#define gpuTKExportKind_t wbExportKind_t
#define gpuTKExportKind_text wbExportKind_text
#define gpuTKExportKind_tsv wbExportKind_tsv
#define gpuTKExportKind_unknown wbExportKind_unknown
#define gpuTKExport_text wbExport_text
#define gpuTKFalse wbFalse
#define gpuTKFile_close wbFile_close
#define gpuTKFile_existsQ wbFile_existsQ
#define gpuTKFile_extension wbFile_extension
#define gpuTKFile_open wbFile_open
#define gpuTKFile_read wbFile_read
#define gpuTKFile_readLine wbFile_readLine
#define gpuTKFile_rewind wbFile_rewind
#define gpuTKFile_size wbFile_size
#define gpuTKFile_t wbFile_t
#define gpuTKFile_write wbFile_write
#define gpuTKFile_writeLine wbFile_writeLine
#define gpuTKFree wbFree
#define gpuTKGenerateParams_t wbGenerateParams_t
#define gpuTKImage_channels wbImage_channels
#define gpuTKImage_delete wbImage_delete
#define gpuTKImage_getChannels wbImage_getChannels
#define gpuTKImage_getData wbImage_getData
#define gpuTKImage_getHeight wbImage_getHeight
#define gpuTKImage_getPitch wbImage_getPitch
#define gpuTKImage_getWidth wbImage_getWidth
#define gpuTKImage_new wbImage_new
#define gpuTKImage_sameQ wbImage_sameQ
#define gpuTKImage_setChannels wbImage_setChannels
#define gpuTKImage_setData wbImage_setData
#define gpuTKImage_setHeight wbImage_setHeight
#define gpuTKImage_setPitch wbImage_setPitch
#define gpuTKImage_setWidth wbImage_setWidth
#define gpuTKImage_t wbImage_t
#define gpuTKImport wbImport
#define gpuTKImport_flag wbImport_flag
#define gpuTKLog wbLog
#define gpuTKMalloc wbMalloc
#define gpuTKNew wbNew
#define gpuTKNewArray wbNewArray
#define gpuTKPPM_GenerateParams_t wbPPM_GenerateParams_t
#define gpuTKPPM_export wbPPM_export
#define gpuTKPPM_import wbPPM_import
#define gpuTKPath_join wbPath_join
#define gpuTKRaw_GenerateParams_t wbRaw_GenerateParams_t
#define gpuTKReal_t wbReal_t
#define gpuTKRealloc wbRealloc
#define gpuTKSolution wbSolution
#define gpuTKSort wbSort
#define gpuTKString wbString
#define gpuTKTSV_GenerateParams_t wbTSV_GenerateParams_t
#define gpuTKText_GenerateParams_t wbText_GenerateParams_t
#define gpuTKTime_start wbTime_start
#define gpuTKTime_stop wbTime_stop
#define gpuTKTrue wbTrue
#define gpuTKType_ascii wbType_ascii
#define gpuTKType_bit8 wbType_bit8
#define gpuTKType_double wbType_double
#define gpuTKType_float wbType_float
#define gpuTKType_integer wbType_integer
#define gpuTKType_t wbType_t
#define gpuTKType_ubit8 wbType_ubit8
#define gpuTKType_unknown wbType_unknown
#define gpuTKUnequalQ wbUnequalQ

#endif
