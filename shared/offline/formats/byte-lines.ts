// Lines as bytes. A million of them are read several times faster than as strings.

import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { badLine, LINE_TOO_LONG, LONGEST_LINE, NOT_UNICODE, type Source, textOf } from "../../table/text.ts";
import { NEWLINE, RETURN, SPACE } from "./signs.ts";

export interface Cursor {
  bytes: Uint8Array;
  at: number;
  /** Counted from 1. */
  line: number;
}

const decoder = new TextDecoder("utf-8", { fatal: true });

export function textBetween({ bytes, line }: Cursor, start: number, end: number): string {
  try {
    return decoder.decode(bytes.subarray(start, end));
  } catch {
    throw badLine(line, NOT_UNICODE);
  }
}

/** Moves past spaces, tabs and carriage returns, and gives the byte there. */
export function skipSpace(cursor: Cursor): number {
  const { bytes } = cursor;
  let { at } = cursor;
  while (bytes[at] <= SPACE && bytes[at] !== NEWLINE) at++;
  cursor.at = at;
  return bytes[at];
}

/** The rare file with a byte-order mark, or with carriage returns alone, goes by way of text. */
async function* asPlainUtf8(source: Source): AsyncGenerator<Uint8Array> {
  let plain: boolean | undefined;
  for await (const chunk of source()) {
    const lone = (): boolean => chunk.subarray(0, -1).includes(RETURN) && !chunk.includes(NEWLINE);
    plain ??= !getBOMEncoding(chunk) && !lone();
    if (!plain) break;
    yield chunk;
  }
  if (plain === false) for await (const text of textOf(source())) yield new TextEncoder().encode(text);
}

/** Calls `readLine` at the start of each line. Every line ends in a line break, and it must not move past that. */
export async function eachLine(source: Source, readLine: (cursor: Cursor) => void): Promise<void> {
  const cursor: Cursor = { bytes: new Uint8Array(0), at: 0, line: 0 };
  let filled = 0;

  function take(chunk: Uint8Array): void {
    if (filled > LONGEST_LINE) throw badLine(cursor.line + 1, LINE_TOO_LONG);
    if (filled + chunk.length > cursor.bytes.length) {
      const larger = new Uint8Array(2 * (filled + chunk.length));
      larger.set(cursor.bytes);
      cursor.bytes = larger;
    }
    const { bytes } = cursor;
    const lastBreak = chunk.lastIndexOf(NEWLINE);
    const end = lastBreak < 0 ? 0 : filled + lastBreak + 1;
    bytes.set(chunk, filled);
    for (let at = 0; at < end; at++) {
      cursor.at = at;
      cursor.line++;
      readLine(cursor);
      at = cursor.at;
      while (bytes[at] !== NEWLINE) at++;
    }
    bytes.copyWithin(0, end, filled + chunk.length);
    filled += chunk.length - end;
  }

  for await (const chunk of asPlainUtf8(source)) take(chunk);
  if (filled > 0) take(Uint8Array.of(NEWLINE));
}
