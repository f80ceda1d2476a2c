import type * as z from "zod";
import { faultsOf } from "../../errors.ts";
import { jsonOn } from "../../table/json.ts";
import { badLine, type Source } from "../../table/text.ts";
import { eachLine, skipSpace, textBetween } from "./byte-lines.ts";
import { NEWLINE } from "./signs.ts";

/** Visits each line that is not blank. It is decoded and parsed only if it is asked for. */
export function eachJsonLine(source: Source, visit: (line: number, json: () => unknown) => void): Promise<void> {
  return eachLine(source, (cursor) => {
    if (skipSpace(cursor) === NEWLINE) return;
    const { bytes, at: start, line } = cursor;
    cursor.at = bytes.indexOf(NEWLINE, start);
    visit(line, () => jsonOn({ line, text: textBetween(cursor, start, cursor.at) }));
  });
}

export function parseLine<Schema extends z.ZodType>(schema: Schema, json: unknown, line: number): z.output<Schema> {
  const { data, error } = schema.safeParse(json);
  if (!error) return data;
  const [{ field, message }] = faultsOf(error);
  throw badLine(line, field ? `${field}: ${message}` : message);
}
