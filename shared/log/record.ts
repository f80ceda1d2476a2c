// What the log holds. Everything else that Slotwise knows is derived from these records.
import type { Action, Features } from "../rank/actions.ts";
import type { Layout } from "../template/exclusions.ts";
import { SECOND } from "../time.ts";

/** A visitor's context as declared: a category's value or a number within its range. A field left out is "other". */
export type Context = Readonly<Record<string, string | number>>;

export interface Decision {
  readonly kind: "layout";
  readonly id: string;
  readonly at: number;
  /** The layout shown, by variant key. */
  readonly choice: Layout;
  readonly context: Context;
  /** The probability of the choice, given that the visitor is outside the holdout; 1 inside it. */
  readonly propensity: number;
  readonly holdout: boolean;
  /** The version of the policy that chose; 0 before anything was learned. */
  readonly policy: number;
  readonly measurement: number;
  /** Whether it is its visitor's first decision in this measurement. An anonymous decision always is. */
  readonly first: boolean;
  /** If it overrides a decision whose window was open: the id of the one with which that visit began. */
  readonly opening?: string;
  /** The id of its visitor's first decision, if that was never seen. This one is the first in its place. */
  readonly supplants?: string;
  /** If it supplants a decision whose window was open: when that window began. Lift goes by it. */
  readonly began?: number;
  /** The id of its visitor's decision before it, by which a late event finds its own. */
  readonly previous?: string;
  /** The keyed hash of the visitor's id. */
  readonly visitor?: string;
  /** Whether it was made ahead of time, and so counts only once its exposure is logged. */
  readonly deferred?: boolean;
  /** The context fields that were missing, unknown or out of range. */
  readonly strays?: readonly string[];
}

/** A ranker's decision. */
export interface Ranking extends Pick<Decision, "id" | "at" | "propensity" | "policy" | "visitor" | "previous"> {
  readonly kind: "rank";
  /** The id of the action chosen. */
  readonly choice: string;
  readonly context: Features;
  readonly actions: readonly Action[];
}

export type AnyDecision = Decision | Ranking;

/** Learning needs only the action that was chosen. The log keeps the others, to judge other policies by. */
export function withChosenAction(ranking: Ranking): Ranking {
  return { ...ranking, actions: ranking.actions.filter(({ id }) => id === ranking.choice) };
}

/** Something that a visitor did after a decision. */
export interface Event {
  readonly kind: "event";
  readonly decisionId: string;
  readonly at: number;
  readonly name: string;
  /** The sender's id for it, which makes a retry harmless. */
  readonly id?: string;
  readonly value?: number;
  /** Whether it came with a server key. */
  readonly trusted?: boolean;
  /** For a refund: the id of the event that it takes `value` back from. */
  readonly order?: string;
  /** For a refund: that event's name and time, by which a goal knows whether it had counted the order. */
  readonly ordered?: Pick<Event, "name" | "at">;
}

/** The name of the event which says that a deferred decision was seen. */
export const EXPOSURE = "$exposure";

/** The name of the event which says that a decision came too late to be shown. It counts again once it is seen. */
export const MISSED = "$missed";

/** A later miss is that of a repeat call, and the decision was seen before. */
export const MISSED_WITHIN = 30 * SECOND;

/** Takes back a decision that was logged and never shown, because another request for the same visitor won. */
export interface Void {
  readonly kind: "void";
  readonly decisionId: string;
}

export type LogRecord = AnyDecision | Event | Void;

/** What a decision has earned so far: a pure function of its events and the goal. */
export interface Outcome {
  /** When the goal's first event came, if it has. */
  readonly convertedAt?: number;
  /** What is optimized: 0 or 1 for a conversion goal, `value` for a value goal, or a formula's result. */
  readonly reward: number;
  /** The sum of the values of the goal's events, less refunds. */
  readonly value: number;
  /** The watched events that it has had. */
  readonly watched: readonly string[];
  /** If the decision was overridden: what its visitor earned within its window, under it or after. Lift goes by this. */
  readonly visit?: Outcome;
}

export const NO_OUTCOME: Outcome = { reward: 0, value: 0, watched: [] };
