export function count(shape: readonly number[]): number {
  return shape.reduce((product, length) => product * length, 1);
}

/** The rows and columns of a tensor whose leading axes are laid end to end. */
export function asMatrix(shape: readonly number[]): [rows: number, columns: number] {
  return shape.length < 2 ? [count(shape), 1] : [count(shape.slice(0, -1)), count(shape.slice(-1))];
}

export function showShape(shape: readonly number[]): string {
  return `[${shape.join(", ")}]`;
}
