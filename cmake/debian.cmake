# The Debian packages that the target `package` makes: pinion, and one for each module.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Pinion authors" CACHE STRING "The Debian packages' maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "${PROJECT_DESCRIPTION}")
set(CPACK_PACKAGE_VERSION "${PROJECT_VERSION}")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/debian_stage.cmake")
# The folders' permissions would otherwise follow the umask of whoever makes the package.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION interpreters)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# dpkg-shlibdeps adds the libraries that are linked. These are not: Tcl loads Pinion, the ICD loader
# loads a driver, and the first function that needs one of the others loads it. `tcl` has tclsh.
set(CPACK_DEBIAN_MAIN_PACKAGE_NAME pinion)
set(CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS "tcl, tcl${tcl_version}, pocl-opencl-icd | opencl-icd")
set(recommended pinion-dicom liblapacke libopenblas0 libsuitesparse-dev libpangocairo-1.0-0
    libminizip1 libmatio-dev libhdf5-dev libsndfile1 libnifti2-2 libexpat1)
list(JOIN recommended ", " CPACK_DEBIAN_MAIN_PACKAGE_RECOMMENDS)
set(CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS "tk${tcl_version}, pinion-mpi")
set(CPACK_DEBIAN_MAIN_DESCRIPTION
    "Arrays as Tcl values, expressions on them that become single kernels, image
processing, and the whole OpenCL API.")

set(CPACK_DEBIAN_DICOM_PACKAGE_NAME pinion-dicom)
set(CPACK_DEBIAN_DICOM_PACKAGE_DEPENDS "pinion (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_DICOM_DESCRIPTION "This package lets Pinion read DICOM files.")

set(CPACK_DEBIAN_MPI_PACKAGE_NAME pinion-mpi)
# Without its programs, Open MPI aborts even a process that no mpirun started.
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "pinion (= ${PROJECT_VERSION}), mpi-default-bin")
set(CPACK_DEBIAN_MPI_DESCRIPTION
    "This package adds pinion::mpi, which shares arrays among the ranks of a job.")

include(CPack)
