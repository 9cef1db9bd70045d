// The routines of a BLAS or LAPACK that was opened at run time, since MKL and OpenBLAS export the same names.
#pragma once

#include <dlfcn.h>

#include <complex>
#include <string>
#include <type_traits>

template <class T>
inline constexpr char kTypeLetter =
    std::is_floating_point_v<T> ? (sizeof(T) == 4 ? 's' : 'd') : (sizeof(T) == 8 ? 'c' : 'z');

// Its parameters are taken to have the types of the arguments that it is called with.
template <class T, class Result = void>
class Routine {
 public:
  // "?" in `name` stands for the letter of T.
  Routine(void* library, std::string name) {
    if (const size_t at = name.find('?'); at != std::string::npos) name[at] = kTypeLetter<T>;
    address_ = dlsym(library, name.c_str());
  }

  template <class... Arguments>
  Result operator()(Arguments... arguments) const {
    return reinterpret_cast<Result (*)(Arguments...)>(address_)(arguments...);
  }

 private:
  void* address_;
};

// CBLAS's constants, which MKL's compact routines share.
enum Cblas : int {
  kRowMajor = 101,
  kColumnMajor,
  kNoTranspose = 111,
  kTranspose,
  kUpper = 121,
  kLower,
  kNonUnit = 131,
  kRight = 142
};
