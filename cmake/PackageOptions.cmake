# Read by CPack for each kind of package. Debian's zsh reads packages' completions from a folder of its own.
if(CPACK_GENERATOR STREQUAL "DEB")
  set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_FILE})
  if(EXISTS "${CPACK_TEMPORARY_DIRECTORY}/usr/share/zsh/site-functions")
    file(RENAME ${CPACK_TEMPORARY_DIRECTORY}/usr/share/zsh/site-functions
                ${CPACK_TEMPORARY_DIRECTORY}/usr/share/zsh/vendor-completions)
  endif()
endif()
