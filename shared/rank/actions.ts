// What a ranker is asked: a context and some actions, each described by named features.
import * as z from "zod";
import { LIMITS } from "../limits.ts";

/** Each entry of a list counts as one value. Every value of the context pairs with every value of an action. */
export const RANK_LIMITS = { actions: 500, contextValues: 128, actionValues: 64, magnitude: 1e15 } as const;

const text = z.string().max(LIMITS.nameLength, `Use at most ${LIMITS.nameLength} characters`);
const number = z.number().refine((value) => Math.abs(value) <= RANK_LIMITS.magnitude, "Use a number within ±1e15");

const feature = z.union(
  [text, number, z.boolean(), z.null(), z.array(text).readonly(), z.array(number).readonly()],
  "Give text, a finite number, true, false, a list of texts or a list of numbers",
);

export function valuesIn(features: Readonly<Record<string, unknown>> = {}): number {
  let count = 0;
  for (const field in features) count += Array.isArray(features[field]) ? features[field].length : 1;
  return count;
}

function featuresSchema(limit: number) {
  return z
    .record(text, feature.optional())
    .refine(
      (features) => valuesIn(features) <= limit,
      `Use at most ${limit} values; each entry of a list counts as one`,
    )
    .describe("Text is a category, a list of texts is tags, and a list of numbers is an embedding. Any unit will do.");
}

export const contextSchema = featuresSchema(RANK_LIMITS.contextValues);

const actionSchema = z.strictObject({
  id: text.min(1, "Must not be empty"),
  features: featuresSchema(RANK_LIMITS.actionValues).optional(),
});

export const actionsSchema = z
  .array(actionSchema, "Give a list of actions, each with an id")
  .min(1, "List at least one action")
  .max(RANK_LIMITS.actions, `List at most ${RANK_LIMITS.actions} actions`)
  .superRefine((actions, check) => {
    const seen = new Set<string>();
    for (const [index, { id }] of actions.entries()) {
      if (seen.has(id)) check.addIssue({ code: "custom", path: [index, "id"], message: `"${id}" is listed twice` });
      seen.add(id);
    }
  });

export type Features = Readonly<z.output<typeof contextSchema>>;

export interface Action {
  readonly id: string;
  readonly features?: Features;
}
