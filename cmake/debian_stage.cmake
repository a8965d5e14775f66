# CPack runs this on the staged files, to add what Debian asks of a package.

set(share "${CPACK_TEMPORARY_DIRECTORY}/main/usr/share")

# VkFFT and Random123 are compiled in, and their licences ask that their notices go along.
file(READ "${CMAKE_CURRENT_LIST_DIR}/../LICENSE" copyright)
foreach(package libvkfft-dev librandom123-dev)
    file(READ "/usr/share/doc/${package}/copyright" notice)
    string(APPEND copyright "\nThe library holds code from ${package}:\n\n${notice}")
endforeach()
file(WRITE "${share}/doc/pinion/copyright" "${copyright}")
file(CHMOD "${share}/doc/pinion/copyright" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)

file(GLOB_RECURSE pages "${share}/man/*")
if(pages)
    execute_process(COMMAND gzip -9 --no-name ${pages} COMMAND_ERROR_IS_FATAL ANY)
endif()
