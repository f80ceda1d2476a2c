// Inputs of a usual size, of ten times that, and at the stated limits, for timing each interface on the same work.
import { createRandom } from "../../shared/math/random.ts";
import { times } from "../support/logs.ts";

export const SIZES = {
  usual: { slots: 4, variants: 4, fields: 2, values: 3, rules: 1, decisions: 2000, actions: 20, items: 2000, batch: 2 },
  tenfold: {
    slots: 6,
    variants: 10,
    fields: 4,
    values: 3,
    rules: 10,
    decisions: 20_000,
    actions: 200,
    items: 20_000,
    batch: 20,
  },
  limit: {
    slots: 12,
    variants: 9,
    fields: 20,
    values: 2,
    rules: 100,
    decisions: 5000,
    actions: 500,
    items: 20_000,
    batch: 20,
  },
};
export type Size = (typeof SIZES)["usual"];

const random = createRandom(7);

export function templateOf(id: string, { slots, variants, fields, values, rules }: Size) {
  return {
    id,
    slots: times(slots, (slot) => ({
      id: `slot-${slot}`,
      variants: times(variants, (variant) => ({
        id: `v${variant}`,
        content: { text: `Variant ${variant} of slot ${slot}` },
      })),
    })),
    context: times(fields, (field) => ({ id: `field-${field}`, type: "category", values: times(values, String) })),
    exclude: times(rules, (rule) => ({
      [`slot-${2 * (rule % (slots / 2))}`]: `v${1 + random.below(variants - 1)}`,
      [`slot-${2 * (rule % (slots / 2)) + 1}`]: `v${1 + random.below(variants - 1)}`,
    })),
    goal: { event: "purchase", type: "conversion" },
  };
}

export const contextOf = ({ fields, values }: Size) =>
  Object.fromEntries(times(fields, (field) => [`field-${field}`, String(random.below(values))]));

export const actionsOf = (count: number) =>
  times(count, (index) => ({ id: `a${index}`, features: { topic: `t${index % 10}`, minutes: index % 7 } }));

export const itemsOf = (count: number) =>
  times(count, (index) => ({ id: `i${index}`, embedding: times(32, () => random.below(200) - 100) }));
