// The runtime: types, devices, streams and memory.
#ifndef LANEOPS_ACL_ACL_H_
#define LANEOPS_ACL_ACL_H_

#include "acl/acl_base.h"
#include "acl/acl_rt.h"

#endif  // LANEOPS_ACL_ACL_H_
