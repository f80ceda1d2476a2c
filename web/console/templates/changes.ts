// What differs between two versions of a template, in words.
import { digest } from "../../../shared/digest.ts";
import type { Template, Variant } from "../../../shared/template/schema.ts";
import { dateAndTime, list, percent } from "../ui/format.ts";
import { describeAudience, describeGoal, describeVariants } from "./words.ts";

type Setting = keyof Template;

export interface Change {
  readonly setting: Setting;
  readonly text: string;
}

export const isSame = (left: unknown, right: unknown): boolean => digest(left) === digest(right);

/** Whether this is the editor's to change, unlike launching, pausing and shipping. */
export const isEdit = ({ setting }: Change): boolean => setting !== "status" && setting !== "shipped";

const STATUSES = { draft: "Returned to draft", live: "Went live", paused: "Paused", finished: "Finished" };

const moment = (iso: string | undefined): string => (iso ? dateAndTime(Date.parse(iso)) : "none");

export function describeShipped({ shipped }: Template): string {
  if (!shipped) return "Withdrew the shipped layout";
  const what = shipped.audiences.length > 0 ? "a layout for each audience" : describeVariants(shipped.layout);
  return `Shipped ${what}, ${shipped.keepHoldout ? "keeping" : "without"} the holdout`;
}

const DESCRIPTIONS: Record<Exclude<Setting, "id" | "slots">, (now: Template, before: Template) => string> = {
  status: ({ status }) => STATUSES[status],
  name: ({ id, name = id }) => `Renamed to “${name}”`,
  goal: ({ goal }) => `Goal: ${describeGoal(goal)}`,
  holdout: (now, before) => `Holdout: from ${percent(before.holdout)} to ${percent(now.holdout)}`,
  share: ({ share = 1 }) => `Visitors who take part: ${percent(share)}`,
  eligible: ({ eligible }) => `Who takes part: ${describeAudience(eligible)}`,
  context: ({ context }) =>
    `Audiences: ${list(context.map((field) => describeAudience({ [field.id]: "values" in field ? field.values : field }))) || "none"}`,
  exclude: ({ exclude }) => `Never shown: ${exclude.map(describeVariants).join("; ") || "nothing"}`,
  watch: ({ watch = [] }) => `Watched events: ${list(watch) || "none"}`,
  unwanted: ({ unwanted = [] }) => `Unwanted events: ${list(unwanted) || "none"}`,
  startsAt: ({ startsAt }) => `Start: ${moment(startsAt)}`,
  endsAt: ({ endsAt }) => `End: ${moment(endsAt)}`,
  shipped: describeShipped,
};

export function quoteContent(content: unknown): string {
  const only = content && typeof content === "object" && Object.keys(content).length === 1;
  const shown = only && "text" in content ? content.text : content;
  return typeof shown === "string" ? `“${shown}”` : (JSON.stringify(shown) ?? "nothing");
}

/** The comings and goings of things with ids, and what `inside` says of those that stayed. */
function* compare<Item extends { id: string }>(
  [before, now]: [readonly Item[], readonly Item[]],
  name: (id: string) => string,
  inside: (before: Item, now: Item) => Iterable<string>,
): Iterable<string> {
  for (const { id } of before) if (!now.some((item) => item.id === id)) yield `Removed ${name(id)}`;
  for (const item of now) {
    const earlier = before.find(({ id }) => id === item.id);
    yield* earlier ? inside(earlier, item) : [`Added ${name(item.id)}`];
  }
}

function* slotChanges(before: Template["slots"][number], now: Template["slots"][number]): Iterable<string> {
  const name = (id: string): string => `${now.id} “${id}”`;
  yield* compare<Variant>([before.variants, now.variants], name, function* (earlier, { id, content, prior }) {
    if (!isSame(earlier.content, content))
      yield `Changed ${name(id)} from ${quoteContent(earlier.content)} to ${quoteContent(content)}`;
    if (earlier.prior !== prior) yield `Changed the first guess for ${name(id)}`;
  });
  if (before.variants[0].id !== now.variants[0].id) yield `Made ${name(now.variants[0].id)} the default`;
}

export function changesBetween(before: Template, now: Template): Change[] {
  const slots = [...compare([before.slots, now.slots], (id) => `the slot “${id}”`, slotChanges)];
  if (slots.length === 0 && !isSame(before.slots, now.slots)) slots.push("Reordered slots or variants");
  const others = (Object.keys(DESCRIPTIONS) as (keyof typeof DESCRIPTIONS)[])
    .filter((setting) => !isSame(before[setting], now[setting]))
    .map((setting) => ({ setting, text: DESCRIPTIONS[setting](now, before) }));
  return [...others, ...slots.map((text) => ({ setting: "slots" as const, text }))];
}
