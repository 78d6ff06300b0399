add_test(NAME property_gradients COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/gradients.py
                                         ${PROJECT_BINARY_DIR}/bin/patois --one-plan --optimize-every 5)
foreach(name losses outruns planted)
  add_test(NAME property_${name} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}.py ${PROJECT_BINARY_DIR}/bin/patois)
endforeach()
