import * as z from "zod";
import { InputError, parse } from "../errors.ts";
import { checkFormula } from "../goals/formula.ts";
import { LIMITS } from "../limits.ts";
import { findFaults } from "./consistency.ts";
import { exclusionsSchema, variantsBySlot } from "./exclusions-schema.ts";
import { goalSchema } from "./goal.ts";
import { name, propertyName, resourceId } from "./names.ts";

const atMost = (limit: number, things: string): [number, string] => [limit, `Use at most ${limit} ${things}`];

const variant = z.strictObject({
  id: name,
  content: z.unknown().optional().describe("Any JSON. It comes back with each decision that shows this variant."),
  correction: z.boolean().optional().describe("Says that changed content is only a correction, so learning is kept."),
  prior: z
    .number()
    .min(-10)
    .max(10)
    .optional()
    .describe("A first guess at the effect, in log-odds. Data overrules it."),
});

const slot = z.strictObject({
  id: propertyName,
  variants: z
    .array(variant)
    .min(1, "List at least one variant")
    .max(...atMost(LIMITS.variantsPerSlot, "variants in a slot"))
    .describe("The first is the default."),
});

const contextField = z.discriminatedUnion("type", [
  z.strictObject({
    id: propertyName,
    type: z.literal("category"),
    values: z.array(name).min(1, "List at least one value"),
  }),
  z.strictObject({ id: propertyName, type: z.literal("number"), min: z.number(), max: z.number() }),
]);

const audience = z
  .record(z.string(), z.union([z.array(name).min(1), z.strictObject({ min: z.number(), max: z.number() }).partial()]))
  .describe("The visitors whose context matches every field named: one of a list of values, or inside a range.");

const shipped = z
  .strictObject({
    layout: variantsBySlot,
    audiences: z
      .array(z.strictObject({ audience, layout: variantsBySlot }))
      .max(...atMost(100, "audiences"))
      .default([]),
    keepHoldout: z.boolean().default(false),
  })
  .describe("What a finished template shows: the layout of the first audience that matches, or else `layout`.");

const moment = z.iso.datetime({ offset: true, error: 'Give a date and time with a zone, like "2027-03-01T09:00:00Z"' });

export const templateSchema = z.strictObject({
  id: resourceId,
  name: name.optional(),
  status: z.enum(["draft", "live", "paused", "finished"]).default("live"),
  slots: z
    .array(slot)
    .min(1, "List at least one slot")
    .max(...atMost(LIMITS.slots, "slots")),
  context: z
    .array(contextField)
    .max(...atMost(LIMITS.contextFields, "context fields"))
    .default([]),
  exclude: exclusionsSchema.default([]),
  goal: goalSchema,
  holdout: z.number().min(0).lt(1, "Give a share below 1, such as 0.1").default(0.1),
  watch: z
    .array(name)
    .max(...atMost(LIMITS.watchedEvents, "watched events"))
    .optional()
    .describe("Events to report on beside the goal."),
  unwanted: z
    .array(name)
    .max(...atMost(LIMITS.watchedEvents, "unwanted events"))
    .optional()
    .describe("The watched events of which fewer is better, such as an unsubscribe."),
  eligible: audience.optional(),
  share: z
    .number()
    .positive()
    .max(1)
    .optional()
    .describe("The share of eligible visitors who take part. By default, all."),
  startsAt: moment.optional(),
  endsAt: moment.optional(),
  shipped: shipped.optional(),
});

export type Template = z.output<typeof templateSchema>;
export type TemplateInput = z.input<typeof templateSchema>;
export type Variant = z.output<typeof variant>;
export type ContextField = z.output<typeof contextField>;
export type Audience = z.output<typeof audience>;

/** Checks a template's shape, then that its parts agree. Throws an `InputError` that lists each fault. */
export function parseTemplate(input: unknown): Template {
  const template = parse(templateSchema, input);
  const faults = findFaults(template);
  if (faults.length > 0) throw new InputError(faults);
  if (template.goal.type === "formula") checkFormula(template.goal.formula);
  return template;
}
