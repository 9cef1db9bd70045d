// The ways of holding and passing data that only JavaScript has, against doing the same by hand.
import { randomStream } from "./random.ts";
import type { Duel, Family } from "./row.ts";

const numbers = (length: number): Float64Array => Float64Array.from({ length }, randomStream(1));
const table = <Line>(rows: number, columns: number, make: (entries: Float64Array) => Line): Line[] => {
  const data = numbers(rows * columns);
  return Array.from({ length: rows }, (_, i) => make(data.subarray(i * columns, (i + 1) * columns)));
};

const nestedArrays: Duel = {
  name: "sqrt of nested arrays 524288x2",
  sides(ops) {
    const rows = table(2 ** 19, 2, (entries) => [...entries]);
    return {
      ours: () => ops.sqrt(rows).data,
      byHand() {
        const data = new Float64Array(2 * rows.length);
        for (let i = 0; i < rows.length; i++) for (let j = 0; j < 2; j++) data[2 * i + j] = rows[i][j];
        return ops.sqrt({ data, shape: [rows.length, 2] }).data;
      },
    };
  },
};

const typedRows: Duel = {
  name: "sqrt of typed-array rows 262144x4",
  sides(ops) {
    const rows = table(2 ** 18, 4, (entries) => new Float32Array(entries));
    return {
      ours: () => ops.sqrt(rows).data,
      byHand() {
        const data = new Float32Array(4 * rows.length);
        for (let i = 0; i < rows.length; i++) for (let j = 0; j < 4; j++) data[4 * i + j] = rows[i][j];
        return ops.sqrt({ data, shape: [rows.length, 4] }).data;
      },
    };
  },
};

const toArray: Duel = {
  name: "toArray float64 524288x2",
  sides(ops) {
    const [data, shape] = [numbers(2 ** 20), [2 ** 19, 2]];
    return {
      ours: () => ops.toArray({ data, shape }),
      byHand() {
        const rows = new Array<number[]>(shape[0]);
        for (let i = 0; i < shape[0]; i++) rows[i] = [data[2 * i], data[2 * i + 1]];
        return rows;
      },
    };
  },
};

/** Small calls, no two of which in a row have one layout. */
function cycling(name: string, period: number, layoutAt: (turn: number) => object): Duel {
  return {
    name,
    sides(ops) {
      const data = new Float32Array(numbers(4096));
      const inputs = Array.from({ length: period }, (_, turn) => ({ data, ...layoutAt(turn) }));
      let turn = 0;
      return { ours: () => ops.sqrt(inputs[turn++ % period]) };
    },
  };
}

export const JAVASCRIPT_FORMS: Family = {
  title: "JavaScript's forms",
  interfaces: ["call"],
  rows: [
    nestedArrays,
    typedRows,
    toArray,
    cycling("sqrt float32 12, one layout", 1, () => ({ shape: [12], offset: 0 })),
    cycling("sqrt float32 8 to 16, nine shapes in turn", 9, (turn) => ({ shape: [8 + turn], offset: 0 })),
    cycling("sqrt float32 12, a moving offset", 300, (turn) => ({ shape: [12], offset: 12 * turn })),
  ],
};
