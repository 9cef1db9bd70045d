import { expect, test } from "@playwright/test";
import { readTable } from "../src/files/table/read.ts";

const SAME_MATRIX = {
  clean: "1.5,-2,1234.5\n0.25,3e-7,6\n",
  "a BOM and CRLF": "\uFEFF1.5,-2,1234.5\r\n0.25,3e-7,6",
  "semicolons and decimal commas": "1,5;-2;1234,5\n0,25;3E-07;6\n",
  "quoted decimal commas": '"1,5",-2,"1234,5"\n"0,25",3e-7,6\n',
  "grouped thousands": '1.5,-2,"1,234.5"\n0.25,3e-7,6\n',
  "thousands grouped by points": "1,5;−2;1.234,5\n0,25;3e-7;6\n",
  "a title and a header": "Results, 2024\n\nx1;x2;mass (kg)\n1.5;-2;1234.5\n0.25;3e-7;6\n",
  "semicolons in labels": "a;b;c,1.5,-2,1234.5\nd;e;f,0.25,3e-7,6\n",
  "labels with digits and spaces": "run 1;1,5;-2;1234,5\nrun 2;0,25;3e-7;6\n",
  "blank lines and empty margins": ",,,,\n,1.5,-2,1234.5,\n\n,,,,\n,0.25,3e-7,6,\n\n",
  "row numbers": ",a,b,c\n0,1.5,-2,1234.5\n1,0.25,3e-7,6\n",
  "columns of labels and remarks": "name,a,b,c,note\nfirst,1.5,-2,1234.5,checked\nsecond,0.25,3e-7,6,\n",
  "tabs and padding": " 1.5\t-2 \t1234.5\n.25\t3e-7\t+6\n",
  "aligned with spaces": "# 2 3\n 1.5    -2  1234.5\n0.25  3e-7       6\n",
};

for (const [name, text] of Object.entries(SAME_MATRIX)) {
  test(`reads ${name}`, () => {
    expect(readTable(text).data?.tensor).toEqual({
      data: Float64Array.of(1.5, -2, 1234.5, 0.25, 3e-7, 6),
      shape: [2, 3],
      dtype: "float64",
    });
  });
}

function rowsOf({ data }) {
  const [rows, columns] = data.tensor.shape;
  return Array.from({ length: rows }, (_, i) => [...data.tensor.data.subarray(i * columns, (i + 1) * columns)]);
}
const column = (...values: number[]) => values.map((value) => [value]);

for (const [text, rows] of [
  ["x\n1.25\nnan\n-inf\n", column(1.25, Number.NaN, -Infinity)],
  ["x,y\n1,5\n", [[1, 5]]],
  ["1.020,1.150\n", [[1.02, 1.15]]],
  [
    "1970-01-02,5\n1970-01-03 12:00,6\n1970-01-01T12:00+06:00,7",
    [
      [1, 5],
      [2.5, 6],
      [0.25, 7],
    ],
  ],
]) {
  test(`reads ${JSON.stringify(text)}`, () => expect(rowsOf(readTable(text))).toEqual(rows));
}

for (const [text, answers] of [
  ["950\t990\t1.020\t1.150", { 1.02: [[950, 990, 1.02, 1.15]], 1020: [[950, 990, 1020, 1150]] }],
  ["1,234;5\n", { 1234: [[1234, 5]], 1.234: [[1.234, 5]] }],
  ["1,234.50\n", { "Columns, split at commas": [[1, 234.5]], "One column": [[1234.5]] }],
  ["1.234,50\n", { "Columns, split at commas": [[1.234, 50]], "One column": [[1234.5]] }],
  ["height\n1,5\n", { "Columns, split at commas": [[1, 5]], "One column": [[1.5]] }],
  ["Jan 2024,5\n", { "Columns, split at spaces": [[2024.5]], "Columns, split at commas": [[5]] }],
  ["1 234\n", { "Columns, split at spaces": [[1, 234]], "One column": [[1234]] }],
  ["1\n\n3\n", { "Skip their rows": column(1, 3), "Read them as NaN": column(1, Number.NaN, 3) }],
  ["#NV\n3\n", { "Skip their rows": column(3), "Read them as NaN": column(Number.NaN, 3) }],
  [
    "#NV;#NV\n3;4\n",
    {
      "Skip their rows": [[3, 4]],
      "Read them as NaN": [
        [Number.NaN, Number.NaN],
        [3, 4],
      ],
    },
  ],
  [
    "1;2\n3\n",
    {
      "Skip their rows": [[1, 2]],
      "Read them as NaN": [
        [1, 2],
        [3, Number.NaN],
      ],
    },
  ],
  ["01.1970\n02.1970", { "A date": column(0, 31), "A number": column(1.197, 2.197) }],
  [
    "x;2023\n1;4\n2;5",
    {
      "A heading": [
        [1, 4],
        [2, 5],
      ],
      Data: /Line 1, column 1 is "x"/,
    },
  ],
]) {
  test(`asks about ${JSON.stringify(text)}`, () => {
    const { data, doubt } = readTable(text);
    expect(data).toBeUndefined();
    expect(doubt.answers.map(({ label }) => label).sort()).toEqual(Object.keys(answers).sort());
    for (const { label, choices } of doubt.answers) {
      const reading = readTable(text, choices);
      if (answers[label] instanceof RegExp) expect(reading.doubt.text).toMatch(answers[label]);
      else expect(rowsOf(reading)).toEqual(answers[label]);
    }
  });
}

for (const [text, cause] of [
  ["share\n5%\n6%", 'Line 2, column 1 is "5%"'],
  ["a,b\n", "holds no numbers"],
  ["1;2\na;b\n3;4\n5;6", 'Line 2, column 1 is "a"'],
  ["a,b\n1,5%\n", 'Line 2, column 2 is "5%"'],
  ["1.5;2,5\n", '"2,5", which is not a number with a decimal point'],
  ["31/01/2024;5\n", "Write dates as 2024-01-31"],
  ["2024-02-28;5\n2024-02-30;6", 'Line 2, column 1 is "2024-02-30". Write dates'],
  ["12:30;5\n", "Write dates as 2024-01-31"],
  ['1;"2\n3;4\n', "Line 1 opens a quotation mark"],
]) {
  test(`refuses ${JSON.stringify(text)}`, () => {
    expect(readTable(text)).toMatchObject({ doubt: { text: expect.stringContaining(cause) } });
  });
}
