#pragma once

// DCMTK looks for its dictionary and its character sets where it was installed. The archive can be
// anywhere, and has them beside this module.

#ifdef PINION_ARCHIVE
#include <dcmtk/dcmdata/dcdict.h>
#include <dcmtk/oficonv/iconv.h>
#include <dlfcn.h>

#include <filesystem>
#endif

namespace pinion {

inline void use_archived_tables() {
#ifdef PINION_ARCHIVE
    Dl_info module{};
    dladdr(reinterpret_cast<void*>(&use_archived_tables), &module);
    const auto folder = std::filesystem::path(module.dli_fname).replace_filename("dcmtk");
    OFiconv_setpath((folder / "").c_str());
    DcmDataDictionary& dictionary = dcmDataDict.wrlock();
    dictionary.loadDictionary((folder / "dicom.dic").c_str());
    dictionary.loadDictionary((folder / "private.dic").c_str());
    dcmDataDict.wrunlock();
#endif
}

}  // namespace pinion
