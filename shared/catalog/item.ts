import * as z from "zod";
import { name, propertyName } from "../template/names.ts";
import { CATALOG_LIMITS } from "./limits.ts";

export const itemId = name;
export const attributeValue = z.union([z.string().max(1000), z.number(), z.boolean()]);
const attribute = z.union([attributeValue, z.array(attributeValue).max(500)], {
  error: "Give text of up to 1,000 characters, a number, true or false, or a list of those",
});
export const attributesSchema = z.record(propertyName, attribute);

/** Pages put these in links, where another scheme could run a script. */
const address = z
  .string()
  .max(2000)
  .refine((text) => /^(https?:|data:image\/|[^:/]*(\/|$))/i.test(text), "Give an http or https address, or a path");

/** Its numbers are checked as they are stored, which is many times faster. */
const embedding = z
  .custom<ArrayLike<number>>((value) => Array.isArray(value) || ArrayBuffer.isView(value), "Give a list of numbers")
  .meta({ type: "array", items: { type: "number" } });

const details = {
  title: z.string().max(1000),
  description: z.string().max(100_000).describe("Feeds the default embedding. It is never returned."),
  image: address,
  url: address,
  embedding: embedding.describe("Give one for every item, or for none: text and attributes then make one."),
  popularity: z.number().min(0).describe("Any count of interest, such as last month's sales."),
  attributes: attributesSchema,
};

export const itemSchema = z.object(details).partial().extend({ id: itemId });

export const changeSchema = z
  .strictObject({
    ...details,
    attributes: z.record(propertyName, attribute.nullable()).describe("Merged into the item's; null removes one."),
    pinned: z.boolean().describe("Shown first in every search whose filter it passes."),
    hidden: z.boolean().describe("Never shown."),
    boost: z.number().min(0.01).max(100).describe("Multiplies the item's prior probability."),
  })
  .partial()
  .extend({ id: itemId });

export const changesSchema = z.strictObject({
  items: z.array(changeSchema).max(CATALOG_LIMITS.changesPerRequest).default([]).describe("Added, or changed by id."),
  remove: z.array(itemId).max(CATALOG_LIMITS.changesPerRequest).default([]),
});

export type AttributeValue = z.output<typeof attributeValue>;
export type Attributes = z.output<typeof attributesSchema>;
export type Item = z.output<typeof itemSchema>;
export type Change = z.output<typeof changeSchema>;
export type Changes = z.output<typeof changesSchema>;
