# The operator table is internal, so these link the library's objects.
add_library(laneops_recipes STATIC EXCLUDE_FROM_ALL recipe.cc)
target_link_libraries(laneops_recipes PUBLIC laneops_internal laneops_test_support)

laneops_add_suite(table_test allocations_test.cc properties_test.cc trial.cc)
target_link_libraries(table_test PRIVATE laneops_recipes)
# They bring the library's -march, which the shared precompiled header lacks.
set_target_properties(table_test PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
laneops_test_each_simd_target(table_test)
