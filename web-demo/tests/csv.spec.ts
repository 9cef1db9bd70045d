import { expect, test } from "@playwright/test";
import { readCsv } from "../src/files/csv.ts";

const SAME_MATRIX = {
  clean: "1.5,-2,1234.5\n0.25,3e-7,6\n",
  "a BOM and CRLF": "\uFEFF1.5,-2,1234.5\r\n0.25,3e-7,6",
  "semicolons and decimal commas": "1,5;-2;1234,5\n0,25;3E-07;6\n",
  "quoted decimal commas": '"1,5",-2,"1234,5"\n"0,25",3e-7,6\n',
  "grouped thousands": '1.5,-2,"1,234.5"\n0.25,3e-7,6\n',
  "thousands grouped by points": "1,5;−2;1.234,5\n0,25;3e-7;6\n",
  "a title and a header": "Results, 2024\n\nx1;x2;mass (kg)\n1.5;-2;1234.5\n0.25;3e-7;6\n",
  "a title with a number in it": "Run,7,\na,b,c\n1.5,-2,1234.5\n0.25,3e-7,6\n",
  "blank lines and empty margins": ",,,,\n,1.5,-2,1234.5,\n\n,,,,\n,0.25,3e-7,6,\n\n",
  "row numbers": ",a,b,c\n0,1.5,-2,1234.5\n1,0.25,3e-7,6\n",
  "columns of labels and remarks": "name,a,b,c,note\nfirst,1.5,-2,1234.5,checked\nsecond,0.25,3e-7,6,\n",
  "tabs and padding": " 1.5\t-2 \t1234.5\n.25\t3e-7\t+6\n",
  "aligned with spaces": "# 2 3\n 1.5    -2  1234.5\n0.25  3e-7       6\n",
};

for (const [name, text] of Object.entries(SAME_MATRIX)) {
  test(`reads ${name}`, () => {
    expect(readCsv(text).tensor).toEqual({
      data: Float64Array.of(1.5, -2, 1234.5, 0.25, 3e-7, 6),
      shape: [2, 3],
      dtype: "float64",
    });
  });
}

test("reads one column, and values that are not finite", () => {
  expect(readCsv("x\n1.125\nnan\n-inf\n").tensor).toMatchObject({
    data: Float64Array.of(1.125, Number.NaN, -Infinity),
    shape: [3, 1],
  });
});

for (const [text, cause] of [
  ["", "holds no numbers"],
  ["1,2,3\n4,5\n", "line 2 has 2 cell(s), but line 1 has 3"],
  ["1,2\n\n3,\n", "line 3, column 2 is empty"],
  ["1,x\n3,4\n", 'line 1, column 2 is "x"'],
  ["N/A,N/A\n3,4\n", 'line 1, column 1 is "N/A"'],
  ["1,2\na,b\n3,4\n", 'line 2, column 1 is "a"'],
  ["1,x\na,b\nc,4\n", 'line 1, column 2 is "x"'],
  ["name,2023\nfirst,4\n", 'line 1, column 1 is "name"'],
  ["a,b\n1,5%\n", 'line 2, column 2 is "5%"'],
  ["v\nabout 1.5\n2\n", 'line 2, column 1 is "about 1.5"'],
  ["1,234;5\n", "may be decimal or may group thousands"],
  ["1.234;5\n", "may be decimal or may group thousands"],
  ["1.5;2,5\n", 'line 1, column 2 has a decimal comma ("2,5")'],
  ["height\n1,5\n2,25\n", "two numbers or one with a decimal comma"],
  ['1,"2\n3,4\n', "line 1 opens a quotation mark"],
]) {
  test(`refuses ${JSON.stringify(text)}`, () => expect(() => readCsv(text)).toThrow(cause));
}
