#!/usr/bin/env bash
# Installs the library, moves the tree, and uses it as a consumer would: with the system's compilers, if it has any.
set -euxo pipefail
cmake=$1 examples=$2/examples/native build=$3
pkg_config=$(type -P pkg-config)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$cmake" --install "$build" --prefix "$scratch/first"
mv first moved
lib=$scratch/moved/$4

generator=(-G Ninja "-DCMAKE_MAKE_PROGRAM=$(type -P ninja)") || generator=()
if PATH=${LANEOPS_HOST_PATH:-$PATH} type -P cc c++; then
  export PATH=${LANEOPS_HOST_PATH:-$PATH} CC=cc CXX=c++
  unset LDFLAGS CMAKE_PREFIX_PATH CMAKE_C_COMPILER_LAUNCHER CMAKE_CXX_COMPILER_LAUNCHER
fi

exported=$(nm --dynamic --defined-only --format=just-symbols "$lib/liblaneops.so" | sort)
declared=$(printf '#include "%s"\n' moved/include/*/*.h | "$CC" -E -P -Imoved/include - | tr '\n' ' ' |
  grep -oP '"default"\)\)\) [^(]*?\K\w+(?=\()' | sort)
diff <(echo "$declared") <(echo "$exported")
[[ $(readelf --dynamic "$lib/liblaneops.so") != *PATH*[:[]/* ]]

units=0
strict=(-Wall -Wextra -Werror -pedantic -fsyntax-only -Imoved/include)
for header in moved/include/*/*.h moved/include/aclnnop/level2/*.h; do
  printf '#include "%s"\nint unit;\n' "${header#moved/include/}" >"unit_$((++units)).c"
done
"$CC" -std=c99 "${strict[@]}" unit_*.c
"$CXX" -std=c++11 "${strict[@]}" -x c++ unit_*.c

check_examples() {
  [[ $("$1/fit_line") == "height = 1.06 + 1.97 * time, computed with "[A-Z]* ]]
  [[ $("$1/pool_frames") == $'frame 0: 7.5 23.5 39.5\nframe 1: 55.5 71.5 87.5' ]]
}

"$cmake" -S "$examples" -B with-cmake "${generator[@]}" -DCMAKE_PREFIX_PATH="$scratch/moved"
"$cmake" --build with-cmake
check_examples with-cmake

for soc in generic Ascend910B2 Ascend950PR_9599; do
  [[ $(LANEOPS_SOC=$soc with-cmake/transformer_block) == "$soc, int4 weights: matches the reference"* ]]
done
[[ $(LANEOPS_SOC=Ascend310P3 with-cmake/transformer_block) == "Ascend310P3, int8 weights: matches the reference"* ]]
# This chip has neither the norm nor the quantized product.
[[ $(LANEOPS_SOC=Ascend910A with-cmake/transformer_block 2>&1) == aclnnRmsNorm*"has no such operator"* ]]

mkdir with-pkg-config
read -ra flags <<<"$(PKG_CONFIG_PATH=$lib/pkgconfig "$pkg_config" --cflags --libs laneops) ${LDFLAGS:-}"
"$CC" "$examples/fit_line.c" "${flags[@]}" -o with-pkg-config/fit_line
"$CXX" "$examples/pool_frames.cc" "${flags[@]}" -o with-pkg-config/pool_frames
check_examples with-pkg-config

printf '#include "%s"\n' aclnn_sqrt.h aclnnop/level2/aclnn_sqrt.h >names.cc
echo 'int main() { return aclnnSqrt(nullptr, 0, nullptr, nullptr) != ::ACL_SUCCESS ? 0 : 1; }' >>names.cc
"$CXX" names.cc "${flags[@]}" -o names
./names
