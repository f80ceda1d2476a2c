// Joins two people's edits of one template: setting by setting, slot by slot and variant by variant.
import type { Template } from "../../../shared/template/schema.ts";
import { changesBetween, isSame } from "../templates/changes.ts";

type Versions<Value> = readonly [base: Value, mine: Value, theirs: Value];
type Slot = Template["slots"][number];

export interface Combination {
  readonly template: Template;
  /** Where both changed the same thing, mine stands. These are the changes of theirs that it undoes. */
  readonly undone: readonly { readonly text: string }[];
}

/** Whether anything stands in another place, other than for what was removed or was added at the end. */
function isReordered(base: readonly string[], now: readonly string[]): boolean {
  return base.filter((id) => now.includes(id)).some((id, place) => now[place] !== id);
}

export function combine(base: Template, mine: Template, theirs: Template): Combination {
  const undone: { text: string }[] = [];

  function pick<Value>([base, mine, theirs]: Versions<Value>, text: string): Value {
    if (isSame(mine, base)) return theirs;
    if (!isSame(theirs, base) && !isSame(theirs, mine)) undone.push({ text });
    return mine;
  }

  function joinLists<Item extends { id: string }>(
    lists: Versions<Item[]>,
    name: string,
    joinItem: (versions: Versions<Item | undefined>, id: string) => Item | undefined,
  ): Item[] {
    const [base, mine, theirs] = lists.map((list) => list.map(({ id }) => id));
    const isMyOrder = isReordered(base, mine);
    if (isMyOrder && isReordered(base, theirs) && !isSame(mine, theirs)) undone.push({ text: `Reordered ${name}` });
    const joined = [...new Set(isMyOrder ? [...mine, ...theirs] : [...theirs, ...mine])].flatMap((id) => {
      const [base, mine, theirs] = lists.map((list) => list.find((item) => item.id === id));
      return joinItem([base, mine, theirs], id) ?? [];
    });
    return joined.length > 0 ? joined : pick(lists, `Removed some of ${name}`);
  }

  function joinSlot([base, mine, theirs]: Versions<Slot | undefined>, id: string): Slot | undefined {
    if (!base || !mine || !theirs) return pick([base, mine, theirs], `Changed the slot “${id}”`);
    const lists = [base.variants, mine.variants, theirs.variants] as const;
    const variants = joinLists(lists, `the variants of “${id}”`, (versions, variant) =>
      pick(versions, `Changed ${id} “${variant}”`),
    );
    return { id, variants };
  }

  const settings = changesBetween(base, theirs)
    .filter(({ setting }) => setting !== "slots")
    .map(({ setting, text }) => [setting, pick([base[setting], mine[setting], theirs[setting]], text)]);
  const slots = joinLists([base.slots, mine.slots, theirs.slots], "the slots", joinSlot);
  return { template: { ...mine, ...Object.fromEntries(settings), slots }, undone };
}
