// A custom section with the package's version and the build's name, by which `load` knows a file that it is handed.
__asm__(".section .custom_section.laneops,\"\",@\n.ascii \"" LANEOPS_LABEL "\"");
