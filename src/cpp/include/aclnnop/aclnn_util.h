// What every operator's header includes.
#pragma once

#include "aclnn/aclnn_base.h"

// CANN's export macro, for programs that declare operators of their own.
#define ACLNN_API __attribute__((visibility("default")))
