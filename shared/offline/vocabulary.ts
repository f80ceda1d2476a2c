// Features go by number while a log streams, so that reading a row builds no strings and no objects.
import { entryOf } from "../maps.ts";
import type { Features } from "../rank/actions.ts";
import { detached } from "../table/text.ts";

/** A category's value, or a position in a list of numbers. A plain number has none. */
type Part = string | boolean | number | undefined;

export interface Word {
  readonly field: string;
  readonly part: Part;
}

/** Its first `size` entries count. Readers fill the same lists again for each row. */
export interface FeatureList {
  size: number;
  ids: Int32Array;
  values: Float64Array;
}

export interface Vocabulary {
  readonly words: readonly Word[];
  /** For readers of bytes: pairs of a hash and the id last seen with it. A hash of 0 is an empty place. */
  readonly recent: Int32Array;
  idOf(field: string, part?: Part): number;
  /**
   * Keeps the words known so far. Call the result between rows: it forgets later words once there are many, so that
   * a feature that never repeats, such as an id, does not fill the memory.
   */
  keep(): () => void;
}

const RECENT_WORDS = 1 << 15;
const MAX_PASSING_WORDS = 50_000;

export function createVocabulary(): Vocabulary {
  const words: Word[] = [];
  const ids = new Map<string, Map<Part, number>>();
  const recent = new Int32Array(2 * RECENT_WORDS);

  function forget(kept: number): void {
    for (const { field, part } of words.splice(kept)) {
      const parts = ids.get(field);
      if (parts?.delete(part) && parts.size === 0) ids.delete(field);
    }
    recent.fill(0);
  }

  return {
    words,
    recent,
    idOf(field, part) {
      const known = ids.get(field)?.get(part);
      if (known !== undefined) return known;
      const word = detached({ field, part });
      entryOf(ids, word.field, () => new Map()).set(word.part, words.length);
      return words.push(word) - 1;
    },
    keep() {
      const kept = words.length;
      return () => {
        if (words.length > kept + MAX_PASSING_WORDS) forget(kept);
      };
    },
  };
}

export function createList(): FeatureList {
  return { size: 0, ids: new Int32Array(8), values: new Float64Array(8) };
}

function grow(list: FeatureList): void {
  const { size, ids, values } = list;
  list.ids = new Int32Array(2 * size);
  list.values = new Float64Array(2 * size);
  list.ids.set(ids);
  list.values.set(values);
}

export function put(list: FeatureList, id: number, value: number): void {
  if (list.size === list.ids.length) grow(list);
  list.ids[list.size] = id;
  list.values[list.size++] = value;
}

export function putFeatures(list: FeatureList, vocabulary: Vocabulary, features: Features = {}): void {
  for (const field in features) {
    const value = features[field];
    if (typeof value === "number") put(list, vocabulary.idOf(field), value);
    else if (typeof value === "string" || typeof value === "boolean") put(list, vocabulary.idOf(field, value), 1);
    else {
      for (const [index, entry] of (value ?? []).entries()) {
        if (typeof entry === "string") put(list, vocabulary.idOf(field, entry), 1);
        else put(list, vocabulary.idOf(field, index), entry);
      }
    }
  }
}

/** With this prototype no name is special, as with none, and yet V8 keeps the object in its fast form. */
const NO_MEMBERS = Object.create(null);

/** The reverse of `putFeatures`. A number that is named twice adds up, as it does in Vowpal Wabbit. */
export function featuresOf(
  { size, ids, values }: FeatureList,
  { words }: Vocabulary,
): Record<string, Features[string]> {
  const features: Record<string, Features[string]> = Object.create(NO_MEMBERS);
  for (let entry = 0; entry < size; entry++) {
    const { field, part } = words[ids[entry]];
    const before = features[field];
    if (part === undefined) features[field] = (typeof before === "number" ? before : 0) + values[entry];
    else if (typeof part === "boolean") features[field] = part;
    else if (typeof part === "string") features[field] = before ? [...[before].flat().map(String), part] : part;
    else if (Array.isArray(before)) before.push(values[entry]);
    else features[field] = [values[entry]];
  }
  return features;
}
