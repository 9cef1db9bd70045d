export const EVENT_NAMES = [
  "Matmul of 256 × 256 matrices",
  "Search 20,000 vectors of 128",
  "SVD of a 128 × 128 matrix",
  "QR of a 256 × 256 matrix",
  "QR of 10,000 matrices, 4 × 4",
  "Least squares, 2000 × 50",
  "Quantize 512 × 512 to int8",
  "Pool [1, 2048, 7, 7]",
  "Sqrt of 512 × 512",
] as const;

export type EventName = (typeof EVENT_NAMES)[number];
export type Contestant = "laneops, plan" | "laneops, plain call" | "plain loop" | "ml-matrix";
