# Run by CPack on a package's files. Puts in the tuned server, if ./dev package has named one.
if(CPACK_TUNED_SERVER)
  execute_process(
    COMMAND install -s ${CPACK_TUNED_SERVER}
            ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/bin/ttt-server
    COMMAND_ERROR_IS_FATAL ANY)
endif()
