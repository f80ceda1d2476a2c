// Slotwise's own form of a logged decision: what `slotwise export` writes, and what the library takes.
import * as z from "zod";
import type { Action, Features } from "../../rank/actions.ts";
import type { Source } from "../../table/text.ts";
import { badLine } from "../../table/text.ts";
import type { Example, Log, Pass } from "../example.ts";
import { addOption, checkNumber, checkPropensity, createExample, createSlot } from "../example.ts";
import { createVocabulary, put, putFeatures } from "../vocabulary.ts";
import { eachJsonLine, parseLine } from "./json-lines.ts";

export interface LoggedDecision {
  readonly context?: Features;
  /** What was on offer. Without it, that is taken to be every choice in the log. */
  readonly actions?: readonly Action[];
  /** An action's id, or a layout. */
  readonly choice: string | Readonly<Record<string, string>>;
  readonly propensity: number;
  readonly reward: number;
  readonly holdout?: boolean;
}

const number = z.number().min(-1e15).max(1e15);
const features = z.record(
  z.string(),
  z.union([z.string(), number, z.boolean(), z.null(), z.array(z.string()), z.array(number)]).optional(),
);
const id = z.union([z.string(), z.number().transform(String)]);

// Data frames write null for what a row lacks.
const choiceSchema = z.object({
  actions: z.unknown().optional(),
  choice: z.union([id, z.record(z.string(), z.string())], "Give the id of the action, or the layout"),
  holdout: z.boolean().nullish(),
});

const decisionSchema = choiceSchema.extend({
  context: features.nullish(),
  actions: z.array(z.object({ id, features: features.optional() })).nullish(),
  propensity: z.number(),
  reward: z.number(),
});

/** As in `--policy layout=image:calm,title:urgent`. */
export function nameLayout(layout: Readonly<Record<string, string>>): string {
  const quote = (name: string): string => (/[,:"]/.test(name) ? JSON.stringify(name) : name);
  return Object.entries(layout)
    .map(([slot, variant]) => `${quote(slot)}:${quote(variant)}`)
    .sort()
    .join();
}

type EachRecord = (visit: (line: number, record: () => unknown) => void) => Promise<void>;

export function openRecords(eachRecord: EachRecord): Log {
  const vocabulary = createVocabulary();
  const all = createSlot(true);
  const listed = createSlot();
  const positions = new Map<string, number>();

  function admit(choice: LoggedDecision["choice"], line: number): number {
    const name = typeof choice === "string" ? choice : nameLayout(choice);
    const known = positions.get(name);
    if (known !== undefined) return known;
    const list = addOption(all, name, line);
    if (typeof choice === "string") put(list, vocabulary.idOf("", name), 1);
    else putFeatures(list, vocabulary, choice);
    positions.set(name, all.count - 1);
    return all.count - 1;
  }

  function list(actions: readonly Action[], choice: LoggedDecision["choice"], line: number): number {
    listed.count = 0;
    for (const action of actions) {
      const own = addOption(listed, action.id, line);
      put(own, vocabulary.idOf("", action.id), 1);
      putFeatures(own, vocabulary, action.features);
    }
    const position = actions.findIndex((action) => action.id === choice);
    if (position < 0) throw badLine(line, `The choice ${JSON.stringify(choice)} is not among the actions.`);
    return position;
  }

  function read(example: Example, { wants, visit, skip }: Pass, record: unknown): void {
    const { line, context } = example;
    if (!wants()) {
      const { actions, choice, holdout } = parseLine(choiceSchema, record, line);
      if (!actions && !holdout) admit(choice, line);
      return;
    }
    const decision = parseLine(decisionSchema, record, line);
    const { actions, choice } = decision;
    if (decision.holdout) {
      skip("in the holdout, which is not randomized", line);
      return;
    }
    const slot = actions ? listed : all;
    slot.choice = actions ? list(actions, choice, line) : admit(choice, line);
    slot.propensity = checkPropensity(decision.propensity, line);
    example.slots = [slot];
    example.labelled = true;
    example.reward = checkNumber(decision.reward, "The reward", line);
    example.column = (name) => {
      const value = (record as Record<string, unknown>)[name];
      if (typeof value === "number") return value;
      throw badLine(line, `It has no number called "${name}".`);
    };
    context.size = 0;
    putFeatures(context, vocabulary, decision.context ?? {});
    visit(example);
  }

  return {
    format: "jsonl",
    vocabulary,
    read(pass) {
      const example = createExample();
      return eachRecord((line, record) => {
        example.index++;
        example.line = line;
        read(example, pass, record());
      });
    },
  };
}

export function openJsonLines(source: Source): Log {
  return openRecords((visit) => eachJsonLine(source, visit));
}
