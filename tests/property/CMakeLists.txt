add_test(NAME property_gradients COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/gradients.py
                                         ${PROJECT_BINARY_DIR}/bin/patois --one-plan --optimize-every 5)
add_test(NAME property_outruns COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/outruns.py ${PROJECT_BINARY_DIR}/bin/patois)
