// A reading of all a log's labelled examples, which accounts for every row that it leaves out.
import { InputError } from "../errors.ts";
import { entryOf } from "../maps.ts";
import type { Example, Log } from "./example.ts";

/** Returns the reason, if it leaves the example out. */
type Visit = (example: Example) => string | undefined;

/** Resolves to a remark on each kind of row that was left out. Throws if all were. */
export async function readLabelled(log: Log, visit: Visit): Promise<string[]> {
  const skipped = new Map<string, { count: number; first: number }>();
  const tidy = log.vocabulary.keep();
  let used = 0;

  function skip(reason: string, line: number): void {
    entryOf(skipped, reason, () => ({ count: 0, first: line })).count++;
  }

  await log.read({
    wants: () => true,
    skip,
    visit(example) {
      const reason = example.labelled ? visit(example) : "no label with a cost and a probability";
      if (reason) skip(reason, example.line);
      else used++;
      tidy();
    },
  });
  const remarks = [...skipped].map(([reason, { count, first }]) =>
    count === 1
      ? `Left out the example at line ${first}: ${reason}.`
      : `Left out ${count.toLocaleString("en-US")} examples, the first at line ${first}: ${reason}.`,
  );
  if (used > 0) return [...(log.remarks ?? []), ...remarks];
  throw new InputError({ field: "", message: ["The log has no decision to go by.", ...remarks].join(" ") });
}
