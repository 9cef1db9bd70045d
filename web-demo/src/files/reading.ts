// What passes between the page and the readers of files.
import type { Dataset } from "../tensors/dataset.ts";
import type { Mark } from "./numerals.ts";

export const LARGEST_FILE_MB = 16;

export const SEPARATORS = { tab: "\t", semicolon: ";", bar: "|", comma: ",", spaces: " ", none: "\x1f" } as const;
export type Separator = keyof typeof SEPARATORS;

/** What the visitor has decided. The reader works out the rest, and asks where the file allows two readings. */
export interface Choices {
  separator?: Separator;
  mark?: Mark;
  headingRows?: number;
  /** Whether to use a column, by its index. */
  columns?: Record<number, boolean>;
  /** What to make of a column of cells such as 01.2024. */
  dotted?: "numbers" | "dates";
  /** What to make of an empty cell, or of one such as #N/A. */
  missing?: "NaN" | "skip";
  /** Of a file that holds several. */
  tensor?: string;
}

/** Why a file gives no data yet. With answers it is a question. */
export interface Doubt {
  text: string;
  answers?: { label: string; choices: Choices }[];
}

export interface TablePreview {
  /** The choices in force, whoever made them. */
  choices: Choices & Required<Pick<Choices, "separator" | "mark" | "headingRows">>;
  columns: { name: string; isUsed: boolean }[];
  /** The first and last rows. A cell that was read shows its value, and any other its text. */
  rows: { line: number; cells: { text: string; isRead: boolean }[] }[];
}

export interface Reading {
  /** Absent while there is a doubt. */
  data?: Omit<Dataset, "id" | "name">;
  doubt?: Doubt;
  /** What was left out or interpreted. */
  notes: string[];
  table?: TablePreview;
  tensors?: { names: string[]; chosen: string };
}

/** Takes the share of the work that is done, from 0 to 1. */
export type Progress = (share: number) => void;
