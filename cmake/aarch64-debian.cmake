# Cross-compiles for AArch64 with clang and Debian's libraries, and runs the tests under QEMU.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)

set(debian_root /usr/aarch64-linux-gnu)
find_program(LANEOPS_QEMU qemu-aarch64)
if(NOT LANEOPS_QEMU OR NOT EXISTS ${debian_root}/include/c++ OR NOT EXISTS /usr/src/googletest)
  message(FATAL_ERROR "The NEON tests need: sudo apt-get install qemu-user libstdc++-12-dev-arm64-cross googletest")
endif()
set(CMAKE_CROSSCOMPILING_EMULATOR ${LANEOPS_QEMU} -L ${debian_root})

foreach(language C CXX)
  set(CMAKE_${language}_COMPILER_TARGET aarch64-linux-gnu)
  set(CMAKE_${language}_FLAGS_INIT "--no-default-config --sysroot=/ --gcc-toolchain=/usr")
endforeach()
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT -fuse-ld=lld)
endforeach()
set(LANEOPS_GOOGLETEST_SOURCE_DIR /usr/src/googletest)
