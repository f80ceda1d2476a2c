// Names that may be one name typed in two ways. Ids can differ by case alone, so they are kept apart and pointed out.
import { entryOf } from "../maps.ts";
import { detached } from "./text.ts";

export interface Spellings {
  /** The name with its accents composed, so that it is one text however it was typed. */
  nameOf(cell: string, line: number): string;
  readonly remarks: readonly string[];
}

const MAX_NAMES = 100_000;
const MAX_REMARKS = 5;

/** What is left of a name without its case, a closing full stop, and the way that its letters were typed. */
export const folded = (name: string): string => name.normalize("NFKC").toLowerCase().replace(/\.$/, "");

export function createSpellings(): Spellings {
  const names = new Map<string, string>();
  const firsts = new Map<string, string>();
  const remarks: string[] = [];

  function meet(cell: string, line: number): string {
    const name = cell.normalize();
    if (names.size === MAX_NAMES) return name;
    const first = entryOf(firsts, folded(name), () => name);
    if (first !== name && remarks.length < MAX_REMARKS) {
      remarks.push(`"${first}" and "${name}" (line ${line}) count as two names. If they are one, spell them alike.`);
    }
    names.set(cell, name);
    return name;
  }

  return { remarks, nameOf: (cell, line) => names.get(cell) ?? meet(detached(cell), line) };
}
