# Run by CPack on the tarball's files, before it packs them.
execute_process(
  COMMAND ${CMAKE_CURRENT_LIST_DIR}/make_portable.sh ${CPACK_TEMPORARY_DIRECTORY} ${CPACK_STATIC_TTT}
  COMMAND_ERROR_IS_FATAL ANY)
