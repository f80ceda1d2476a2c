// From a file's bytes to its text. Every kind of file that is read as text goes through here.
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "../errors.ts";

/** A file, from disk or from a browser's `File.stream()`. */
export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** Gives a file's bytes from the start, each time that it is called. */
export type Source = () => Bytes;

export interface Line {
  /** Counted from 1. */
  readonly line: number;
  readonly text: string;
}

export const LONGEST_LINE = 16 * 2 ** 20;
export const LINE_TOO_LONG = "The line is longer than 16 MB, which is the limit.";
export const NOT_UNICODE =
  'The file is not Unicode text, so its letters are ambiguous. Save it as "CSV UTF-8" or as UTF-8.';

export function badLine(line: number, message: string): InputError {
  return new InputError({ field: `line ${line}`, message });
}

/** A file's text in pieces, with "\n" for every kind of line break. */
export async function* textOf(bytes: Bytes): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  let afterReturn = false;
  for await (const chunk of bytes) {
    decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? "utf-8", { fatal: true });
    const text = decode(decoder, chunk);
    const fresh = afterReturn && text.startsWith("\n") ? text.slice(1) : text;
    yield fresh.includes("\r") ? fresh.replace(/\r\n?/g, "\n") : fresh;
    if (text) afterReturn = text.endsWith("\r");
  }
  if (decoder) yield decode(decoder);
}

function decode(decoder: TextDecoder, chunk?: Uint8Array): string {
  try {
    return decoder.decode(chunk, { stream: chunk !== undefined });
  } catch (cause) {
    throw new InputError({ field: "", message: NOT_UNICODE }, { cause });
  }
}

/** The lines that hold anything, trimmed of spaces, in batches. */
export async function* linesOf(bytes: Bytes): AsyncGenerator<Line[]> {
  let line = 0;
  let rest = "";
  const numbered = (texts: string[]): Line[] =>
    texts.map((text) => ({ line: ++line, text: text.trim() })).filter(({ text }) => text);
  for await (const piece of textOf(bytes)) {
    const texts = piece.split("\n");
    texts[0] = rest + texts[0];
    if (texts[0].length > LONGEST_LINE) throw badLine(line + 1, LINE_TOO_LONG);
    rest = texts.pop() ?? "";
    yield numbered(texts);
  }
  yield numbered([rest]);
}

/** A string cut from a piece of a file keeps that whole piece in memory. This copy does not. */
export const detached = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));

/** Tells a file that is past a limit far sooner than reading its rows would. */
export async function hasMoreLines(bytes: Bytes, count: number): Promise<boolean> {
  let seen = 0;
  for await (const lines of linesOf(bytes)) {
    seen += lines.length;
    if (seen > count) return true;
  }
  return false;
}
