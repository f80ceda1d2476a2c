import * as z from "zod";
import { InputError, parse } from "../errors.ts";
import { checkFormula } from "../goals/formula.ts";
import { LIMITS } from "../limits.ts";
import { goalSchema } from "../template/goal.ts";
import { name, resourceId } from "../template/names.ts";

export type { Action, Features } from "./actions.ts";

const scorerSchema = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("logistic") }).describe("The chance of any reward, from features and their pairs."),
  z.strictObject({ type: z.literal("linear") }).describe("The reward itself, from features and their pairs."),
  z.strictObject({ type: z.literal("gaussian-process"), kernel: z.enum(["linear", "rbf"]).default("rbf") }),
  z.strictObject({ type: z.literal("kalman") }).describe("A drifting mean for each action id. It reads no features."),
]);

const voters = z.number().int().min(1).max(32);

export const explorerSchema = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("thompson") }).describe("Each action by its chance of being the best."),
  z.strictObject({ type: z.literal("first"), decisions: z.number().int().min(0).default(100) }),
  z.strictObject({ type: z.literal("epsilon"), epsilon: z.number().min(0).max(1).default(0.05) }),
  z.strictObject({ type: z.literal("softmax"), lambda: z.number().min(0).max(1e9).default(10) }),
  z.strictObject({ type: z.literal("bag"), size: voters.default(5) }),
  z.strictObject({ type: z.literal("cover"), size: voters.default(3) }),
  z.strictObject({ type: z.literal("ucb"), width: z.number().min(0).max(100).default(1) }),
  z.strictObject({ type: z.literal("probability-of-improvement") }),
  z.strictObject({ type: z.literal("expected-improvement") }),
]);

const bounded = z.number().min(-1e15).max(1e15);

const scale = z.strictObject({
  centre: bounded,
  spread: z.number().positive(),
  optional: z.boolean().describe("Whether the number is at times left out, so that its presence says something."),
  curved: z.boolean().describe("Whether its effect may bend."),
});

const TEXT = String.raw`"(?:[^"\\\x00-\x1f]|\\["\\bfnrt]|\\u[0-9a-f]{4})*"`;
const TERM = String.raw`(?:#${TEXT}|${TEXT}(?:=(?:${TEXT}|true|false)|(?:\[\d+\])?(?:\?|~-?\d+)?))?`;

export const trainedModelSchema = z.strictObject({
  version: z.literal(1).default(1),
  temperature: z
    .number()
    .min(1e-12)
    .optional()
    .describe("Set by a KL penalty: the policy is the softmax of score over it."),
  link: z.enum(["logistic", "linear"]).describe("Whether the weights add up to log-odds or to the reward itself."),
  scales: z.strictObject({ context: z.record(z.string(), scale), action: z.record(z.string(), scale) }),
  weights: z
    .record(z.string().regex(new RegExp(`^${TERM}\\t${TERM}$`)), bounded)
    .refine((weights) => Object.keys(weights).length <= LIMITS.weights, `Use at most ${LIMITS.weights} weights`),
});

export const rankerSchema = z.strictObject({
  id: resourceId,
  name: name.optional(),
  goal: goalSchema,
  scorer: scorerSchema.optional().describe("For specialists. By default: the chance of a reward, times its size."),
  explorer: explorerSchema.optional().describe("For specialists. By default: Thompson sampling."),
  start: trainedModelSchema.optional().describe("A model from `slotwise train`, as a first guess that data overrules."),
});

export type Ranker = z.output<typeof rankerSchema>;
export type RankerInput = z.input<typeof rankerSchema>;
export type Scorer = z.output<typeof scorerSchema>;
export type Explorer = z.output<typeof explorerSchema>;
export type Scale = z.output<typeof scale>;
export type TrainedModel = z.output<typeof trainedModelSchema>;

export function parseRanker(input: unknown): Ranker {
  const ranker = parse(rankerSchema, input);
  const { goal, scorer, explorer, start } = ranker;
  if (goal.type === "formula") checkFormula(goal.formula);
  if (start && scorer && scorer.type !== start.link) {
    throw new InputError({ field: "scorer", message: `The starting model is ${start.link}; leave the scorer out.` });
  }
  if (explorer?.type === "bag" && (scorer?.type === "kalman" || scorer?.type === "gaussian-process")) {
    throw new InputError({ field: "explorer", message: 'Bagging needs a linear or logistic scorer; use "thompson".' });
  }
  return ranker;
}
