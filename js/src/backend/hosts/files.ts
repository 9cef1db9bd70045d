// The files that are fetched only when they are needed, so that a page downloads just the build that it runs.

export const IMPORTS = {
  "simd-single": () => import("#file/simd-single"),
  "simd-threads": () => import("#file/simd-threads"),
  "relaxed-single": () => import("#file/relaxed-single"),
  "relaxed-threads": () => import("#file/relaxed-threads"),
  threads: () => import("#file/threads"),
  "threads-text": () => import("#file/threads-text"),
};
