# These take minutes or gigabytes, so each has a command of its own, and ctest does not run them.
foreach(name large sweep)
  laneops_add_suite(${name}_test ${name}_test.cc)
  set_target_properties(${name}_test PROPERTIES EXCLUDE_FROM_ALL ON)
endforeach()
