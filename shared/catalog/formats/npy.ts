import { InputError } from "../../errors.ts";
import type { Bytes } from "../../table/text.ts";
import { checkSize } from "../limits.ts";

type ReadNumber = (view: DataView, at: number, littleEndian: boolean) => number;

function fromHalf(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  const size =
    exponent === 31 ? Number.NaN : exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15);
  return bits >> 15 ? -size : size;
}

const TYPES: Record<string, ReadNumber> = {
  f2: (view, at, littleEndian) => fromHalf(view.getUint16(at, littleEndian)),
  f4: (view, at, littleEndian) => view.getFloat32(at, littleEndian),
  f8: (view, at, littleEndian) => view.getFloat64(at, littleEndian),
  i1: (view, at) => view.getInt8(at),
  u1: (view, at) => view.getUint8(at),
};
const SAVE_AGAIN = 'Save it with numpy.save(path, numpy.asarray(embeddings, dtype="float32")).';

const refuse = (message: string) => new InputError({ field: "", message });

/** Gives a stream's next `count` bytes, or fewer at its end. */
function readerOf(bytes: Bytes): (count: number) => Promise<DataView> {
  const chunks = (async function* () {
    yield* bytes;
  })();
  let held: Uint8Array = new Uint8Array();
  return async (count) => {
    while (held.length < count) {
      const { value } = await chunks.next();
      if (!value) break;
      const joined = new Uint8Array(held.length + value.length);
      joined.set(held);
      joined.set(value, held.length);
      held = joined;
    }
    const view = new DataView(held.buffer, held.byteOffset, Math.min(count, held.length));
    held = held.subarray(count);
    return view;
  };
}

/** pandas and scikit-learn often keep a matrix column by column. No row is then whole until the file's end. */
async function* transposed(runs: AsyncIterable<number[]>, rows: number, dimensions: number): AsyncGenerator<number[]> {
  const matrix = new Float32Array(rows * dimensions);
  let filled = 0;
  for await (const run of runs) {
    matrix.set(run, filled);
    filled += run.length;
  }
  for (let row = 0; row < rows; row++) {
    const vector: number[] = [];
    for (let at = row; at < filled; at += rows) vector.push(matrix[at]);
    yield vector;
  }
}

/** The rows of a matrix in NumPy's format, one at a time: a file at the limit is a gigabyte. */
export async function* readMatrix(bytes: Bytes): AsyncGenerator<number[]> {
  const read = readerOf(bytes);
  const text = (view: DataView) => new TextDecoder().decode(view);
  const magic = await read(8);
  if (magic.byteLength < 8 || !text(magic).includes("NUMPY")) throw refuse(`This is not a .npy file. ${SAVE_AGAIN}`);
  const length = await read(magic.getUint8(6) === 1 ? 2 : 4);
  const header = text(await read(length.byteLength >= 2 ? length.getUint16(0, true) : 0));
  const [, order, type = ""] = header.match(/'descr': *'([<>|])(\w+)'/) ?? [];
  const [rows, dimensions] = (header.match(/'shape': *\((\d+), *(\d+),? *\)/) ?? []).slice(1).map(Number);
  if (!dimensions) throw refuse("The array must have two axes: a row for each item, and a column for each dimension.");
  if (!Object.hasOwn(TYPES, type)) throw refuse(`The array must hold floats or bytes. ${SAVE_AGAIN}`);
  checkSize(rows, dimensions);
  const [readNumber, size] = [TYPES[type], Number(type[1])];

  async function* runs(): AsyncGenerator<number[]> {
    for (let row = 0; row < rows; row++) {
      const view = await read(dimensions * size);
      if (view.byteLength < dimensions * size) throw refuse(`The file ends in row ${row} of ${rows}. Copy it again.`);
      const vector: number[] = [];
      for (let at = 0; at < view.byteLength; at += size) vector.push(readNumber(view, at, order === "<"));
      yield vector;
    }
  }
  yield* /'fortran_order': *True/.test(header) ? transposed(runs(), rows, dimensions) : runs();
}
