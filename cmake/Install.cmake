# Everything installed finds the rest by relative paths, so the prefix can be moved.
include(CMakePackageConfigHelpers)
set(data_folder ${CMAKE_INSTALL_DATADIR}/gossipgrid)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gossipgrid)
set(generated ${PROJECT_BINARY_DIR}/packaging)

foreach(target gg_core gg_command) # __FILE__ does not name the source folder
  target_compile_options(${target} PRIVATE -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
endforeach()

install(TARGETS gossipgrid EXPORT gossipgrid)
install(TARGETS gg_command)
install(TARGETS gg_helper DESTINATION ${CMAKE_INSTALL_LIBDIR}/${GG_HELPER_FOLDER})
install(DIRECTORY python/gossipgrid DESTINATION ${CMAKE_INSTALL_LIBDIR}/${GG_HELPER_FOLDER}/python
        PATTERN __pycache__ EXCLUDE)
install(FILES python/__main__.py DESTINATION ${CMAKE_INSTALL_LIBDIR}/${GG_HELPER_FOLDER}/python)
install(DIRECTORY include/gossipgrid TYPE INCLUDE)
install(DIRECTORY scenarios platforms deployments DESTINATION ${data_folder})
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS)
install(FILES README.md TYPE DOC OPTIONAL)
install(FILES packaging/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME gossipgrid)

configure_file(packaging/gossipgrid.1.in ${generated}/gossipgrid.1 @ONLY)
install(FILES ${generated}/gossipgrid.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH lib_to_data ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_DATADIR})
configure_file(packaging/gossipgrid.pc.in ${generated}/gossipgrid.pc @ONLY)
install(FILES ${generated}/gossipgrid.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The library's dependencies are private, so the exported targets are the whole package.
install(EXPORT gossipgrid NAMESPACE gossipgrid:: FILE gossipgridTargets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(${generated}/gossipgridConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES packaging/gossipgridConfig.cmake ${generated}/gossipgridConfigVersion.cmake DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The gossipgrid maintainers" CACHE STRING "The Maintainer field of the .deb")
  set(CPACK_PACKAGE_DESCRIPTION "Runs decentralised optimisation and control algorithms on SimGrid networks.
This package holds the command, the library and its headers.")
  set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
      OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  # dpkg-shlibdeps finds the libraries. Reports also run gnuplot.
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "gnuplot-nox | gnuplot-qt | gnuplot-x11, fonts-dejavu-core")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gcc, pkg-config, libsimgrid-dev, python3-numpy")
  include(CPack)
endif()
