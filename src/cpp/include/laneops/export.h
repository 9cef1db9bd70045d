// What makes the public headers valid as both C and C++.
#ifndef LANEOPS_EXPORT_H_
#define LANEOPS_EXPORT_H_

#ifdef __cplusplus
#define LANEOPS_API extern "C" __attribute__((visibility("default")))
// With a fixed underlying type, a value outside the list is an error that we can report, not undefined behaviour.
#define LANEOPS_ENUM(name) \
  name:                    \
  int
#else
#define LANEOPS_API __attribute__((visibility("default")))
#define LANEOPS_ENUM(name) name
#endif

#endif  // LANEOPS_EXPORT_H_
