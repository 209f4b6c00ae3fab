include("${CMAKE_CURRENT_LIST_DIR}/gossipgridTargets.cmake")
