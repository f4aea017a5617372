# Adds to a target a copy of one of the server's sources, in which `condition` is false while the
# simulation has that fault planted. The linker meets the copy first, and keeps it.
function(ttt_plant target source condition fault)
  set(original ${PROJECT_SOURCE_DIR}/server/${source})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${original})
  file(READ ${original} text)
  string(REPLACE "${condition}" "(simulation::planted != simulation::Planted::${fault} && (${condition}))"
         faulty "${text}")
  if(faulty STREQUAL text)
    message(FATAL_ERROR "${source} no longer has '${condition}', where ${fault} is planted")
  endif()
  file(CONFIGURE OUTPUT planted/${source} CONTENT "#include \"simulation/simulation.hpp\"\n${faulty}" @ONLY)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/planted/${source})
  target_link_options(${target} PRIVATE LINKER:--allow-multiple-definition)
endfunction()
