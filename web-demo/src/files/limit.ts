export const LARGEST_FILE_MB = 16;
