# The install tree. It names no path outside itself, so it can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(CODE [[message(STATUS "Installing laneops into ${CMAKE_INSTALL_PREFIX}")]])

# CANN programs also find each operator's header under aclnnop/level2/, and by its bare name.
set(operator_header_dir ${PROJECT_SOURCE_DIR}/src/cpp/include/aclnnop)
file(GLOB operator_headers RELATIVE ${operator_header_dir} CONFIGURE_DEPENDS ${operator_header_dir}/*.h)
foreach(header IN LISTS operator_headers)
  file(CONFIGURE OUTPUT include/aclnnop/level2/${header} CONTENT "#include \"aclnnop/${header}\"\n")
endforeach()
target_include_directories(laneops INTERFACE
  $<BUILD_INTERFACE:${operator_header_dir}> $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)

install(TARGETS laneops EXPORT laneops
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} ${CMAKE_INSTALL_INCLUDEDIR}/aclnnop)
install(DIRECTORY src/cpp/include/ ${PROJECT_BINARY_DIR}/include/ TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

if(TARGET hwy::hwy)
  get_target_property(highway_type hwy::hwy TYPE)
  if(highway_type STREQUAL "SHARED_LIBRARY")
    # A private copy of Highway's CPU detection, so that consumers need not have it.
    install(IMPORTED_RUNTIME_ARTIFACTS hwy::hwy LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/laneops)
    set_target_properties(laneops PROPERTIES INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/laneops)
  endif()
endif()
if(LINUX)
  # conda's compilers add their own library folder, which INSTALL_RPATH alone would leave in place.
  install(CODE "
    cmake_path(APPEND CMAKE_INSTALL_PREFIX ${CMAKE_INSTALL_LIBDIR} $<TARGET_FILE_NAME:laneops> OUTPUT_VARIABLE library)
    file(RPATH_SET FILE \"\$ENV{DESTDIR}\${library}\" NEW_RPATH \"$<GENEX_EVAL:$<TARGET_PROPERTY:laneops,INSTALL_RPATH>>\")")
endif()

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/laneops)
install(EXPORT laneops NAMESPACE laneops:: FILE laneopsConfig.cmake DESTINATION ${config_dir})
write_basic_package_version_file(laneopsConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/laneopsConfigVersion.cmake DESTINATION ${config_dir})

file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/laneops.pc.in laneops.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/laneops.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
