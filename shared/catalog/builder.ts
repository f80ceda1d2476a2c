import { InputError, parse } from "../errors.ts";
import { createSpace } from "../recommend/space.ts";
import { detached } from "../table/text.ts";
import { createAssembler } from "./assemble.ts";
import { type Details, detailsAt } from "./details.ts";
import { checkEmbedding, type Frame, frameOf, inFrame } from "./frame.ts";
import { itemSchema } from "./item.ts";
import { checkSize } from "./limits.ts";
import type { Snapshot } from "./snapshot.ts";
import {
  checkEmbeddable,
  DESCRIPTION_CHARACTERS,
  embedText,
  learnVocabulary,
  TEXT_DIMENSIONS,
} from "./text-embedding.ts";

export interface Builder {
  /** Throws an `InputError` for an item that does not fit, and carries on without it. */
  add(item: unknown): void;
  finish(): Snapshot;
}

const FRAME_SAMPLE = 1000;

/** Quantizes vectors as they come, so that an import never holds them as floats. The first ones set the frame. */
function createEncoder(dimensions: number) {
  const space = createSpace(dimensions);
  const waiting: ArrayLike<number>[] = [];
  let frame: Frame | undefined;
  let count = 0;

  function flush(): Frame {
    frame ??= frameOf(waiting);
    for (const embedding of waiting.splice(0)) space.encode(count++, inFrame(frame, embedding));
    return frame;
  }

  return {
    space,
    flush,
    add(embedding: ArrayLike<number>): void {
      if (waiting.push(embedding) === FRAME_SAMPLE || frame) flush();
    },
  };
}

/** A description is kept only where a later change of title must be embedded along with it. */
export function detailsToKeep({ description, ...details }: Details, fromText: boolean): Details {
  return fromText && description ? { ...details, description: description.slice(0, DESCRIPTION_CHARACTERS) } : details;
}

/** `dimensions` is that of the items' embeddings, or undefined to make them from text. */
export function createBuilder(dimensions: number | undefined): Builder {
  const assembler = createAssembler();
  const encoder = createEncoder(dimensions ?? TEXT_DIMENSIONS);
  const seen = new Set<string>();
  return {
    add(input) {
      const { id: given, embedding, popularity, ...details } = parse(itemSchema, input);
      const id = detached(given);
      if (seen.has(id)) throw new InputError({ field: "id", message: `An earlier item is also "${id}".` });
      checkSize(seen.size + 1, encoder.space.dimensions);
      checkEmbedding(embedding, dimensions);
      if (!embedding) checkEmbeddable(details);
      seen.add(id);
      assembler.add(id, detailsToKeep(details, !embedding), popularity);
      if (embedding) encoder.add(embedding);
    },
    finish() {
      if (seen.size === 0) throw new InputError({ field: "", message: "There are no items to show." });
      if (dimensions) return assembler.finish(encoder.space, { frame: encoder.flush() });
      const packed = assembler.packer.finish();
      const vocabulary = learnVocabulary(seen.size, (row) => detailsAt(packed, row));
      for (let row = 0; row < seen.size; row++) encoder.add(embedText(detailsAt(packed, row), vocabulary));
      return assembler.finish(encoder.space, { frame: encoder.flush(), vocabulary });
    },
  };
}
