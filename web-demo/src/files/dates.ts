// Dates are held as days since 1970-01-01 in UTC.
const MS_PER_DAY = 86_400_000;
const ISO_DATE = /^(\d{4}-\d\d)(-\d\d)?(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/;

export const DATE_UNIT = "days since 1970-01-01 UTC";

export const toDate = (days: number): Date => new Date(Math.round(days * MS_PER_DAY));
export const showDate = (days: number): string =>
  toDate(days)
    .toISOString()
    .replace(/T00:00:00\.000Z|\.000/, "");

/** Undefined if `text` is no ISO 8601 date. A time with no zone is UTC, so that every device reads the same number. */
export function readDate(text: string): number | undefined {
  const match = ISO_DATE.exec(text);
  if (!match) return undefined;
  const [, month, day = "-01", time = "00:00", zone = "Z"] = match;
  // Date takes 30 February for a day in March.
  if (!new Date(month + day).toJSON()?.startsWith(month)) return undefined;
  const days = Date.parse(`${month}${day}T${time}${zone}`) / MS_PER_DAY;
  return Number.isNaN(days) ? undefined : days;
}
