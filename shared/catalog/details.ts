import type { Item } from "./item.ts";
import { checkDetailBytes } from "./limits.ts";

export type Details = Omit<Item, "id" | "embedding" | "popularity">;

/** Every item's details as JSON, end to end. A page parses twelve of them, where a million objects would take seconds. */
export interface PackedDetails {
  readonly bytes: Uint8Array;
  readonly ends: Uint32Array;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder();
const MAX_BYTES_PER_CHARACTER = 3;

export function detailsAt({ bytes, ends }: PackedDetails, row: number): Details {
  return JSON.parse(decoder.decode(bytes.subarray(ends[row - 1] ?? 0, ends[row])));
}

export const packedSize = (details: Details): number => encoder.encode(JSON.stringify(details)).length;

export function createDetailsPacker() {
  let bytes = new Uint8Array(65_536);
  const ends: number[] = [];
  return {
    add(details: Details): void {
      const json = JSON.stringify(details);
      const start = ends.at(-1) ?? 0;
      const needed = start + json.length * MAX_BYTES_PER_CHARACTER;
      if (needed > bytes.length) {
        const larger = new Uint8Array(2 * needed);
        larger.set(bytes);
        bytes = larger;
      }
      const end = start + encoder.encodeInto(json, bytes.subarray(start)).written;
      checkDetailBytes(end);
      ends.push(end);
    },
    finish: (): PackedDetails => ({ bytes: bytes.subarray(0, ends.at(-1)), ends: Uint32Array.from(ends) }),
  };
}
