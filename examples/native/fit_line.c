// Fits a line to five points by least squares, straight from the program's own arrays.
#include <stdio.h>
#include <stdlib.h>

#include "acl/acl.h"
#include "laneops/laneops.h"

static void Check(aclnnStatus status) {
  if (status == ACLNN_SUCCESS) return;
  fprintf(stderr, "%s\n", aclGetRecentErrMsg());
  exit(EXIT_FAILURE);
}

static aclTensor* Describe(double* data, const int64_t* shape, uint64_t rank) {
  return aclCreateTensor(shape, rank, ACL_DOUBLE, NULL, 0, ACL_FORMAT_ND, shape, rank, data);
}

int main(void) {
  double ones_and_times[5][2] = {{1, 0}, {1, 1}, {1, 2}, {1, 3}, {1, 4}};
  double heights[5] = {1.1, 2.9, 5.2, 6.8, 9.0};
  double line[2];
  aclTensor* a = Describe(&ones_and_times[0][0], (int64_t[]){5, 2}, 2);
  aclTensor* b = Describe(heights, (int64_t[]){5}, 1);
  aclTensor* x = Describe(line, (int64_t[]){2}, 1);

  uint64_t workspace_size;
  aclOpExecutor* executor;
  Check(laneopsLstsqGetWorkspaceSize(a, b, LANEOPS_DEFAULT_RCOND, x, NULL, &workspace_size, &executor));
  void* workspace = malloc(workspace_size);
  Check(laneopsLstsq(workspace, workspace_size, executor, NULL));
  printf("height = %.2f + %.2f * time, computed with %s\n", line[0], line[1], laneopsGetTarget());

  free(workspace);
  aclDestroyTensor(a);
  aclDestroyTensor(b);
  aclDestroyTensor(x);
  return EXIT_SUCCESS;
}
