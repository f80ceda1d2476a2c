// What the inferred rewards say, and the goal that follows from them.
import { entryOf } from "../../maps.ts";
import { meanOf } from "../../math/moments.ts";
import { quoteEvent, toFormula } from "../terms.ts";
import type { ActionWorth, Journeys, Step } from "./pqr.ts";

interface Average {
  readonly steps: number;
  /** In log-odds, with the anchor at 0, averaged over those steps. */
  readonly reward: number;
}

export interface ActionFinding extends Average {
  readonly action: string;
  readonly byState: readonly (Average & { readonly state: string })[];
  /** The steps are split into tenths by each feature, and `value` is a tenth's mean. */
  readonly byFeature: readonly {
    readonly feature: string;
    readonly tenths: readonly (Average & { value: number })[];
  }[];
}

export interface Findings {
  /** The most rewarding first. */
  readonly actions: readonly ActionFinding[];
  readonly formula: string;
  readonly notes: readonly string[];
}

const MIN_STEPS = 30;
const MIN_WEIGHT = 0.05;
const MAX_TERMS = 8;

function describe(
  { states }: Journeys,
  featureNames: readonly string[],
  { action, steps, rewards }: ActionWorth,
): ActionFinding {
  const meanAt = (some: readonly Step[], values: Float64Array): number =>
    meanOf(some.map(({ state }) => values[state]));
  const average = (some: readonly Step[]): Average => ({ steps: some.length, reward: meanAt(some, rewards) });
  const byLabel = new Map<string, Step[]>();
  if (states.labels) for (const step of steps) entryOf(byLabel, states.labels[step.state], () => []).push(step);
  return {
    action,
    ...average(steps),
    byState: [...byLabel].map(([state, some]) => ({ state, ...average(some) })),
    byFeature: states.features.map((values, feature) => {
      const sorted = steps.toSorted((one, other) => values[one.state] - values[other.state]);
      const edge = (tenth: number): number => Math.round((tenth * sorted.length) / 10);
      const tenths = Array.from({ length: 10 }, (_, tenth) => sorted.slice(edge(tenth), edge(tenth + 1)))
        .filter((some) => some.length > 0)
        .map((some) => ({ value: meanAt(some, values), ...average(some) }));
      return { feature: featureNames[feature], tenths };
    }),
  };
}

/**
 * A step's weight is the odds that a visitor would take it for its own sake, as a share of the best step's. The rewards
 * themselves would not do: most steps cost effort, and a goal that charged for them would favour a page where all leave.
 */
export function findingsOf(
  journeys: Journeys,
  featureNames: readonly string[],
  worths: readonly ActionWorth[],
): Findings {
  const actions = worths
    .map((worth) => describe(journeys, featureNames, worth))
    .sort((one, other) => other.reward - one.reward);
  const rare = actions.filter(({ steps }) => steps < MIN_STEPS);
  const usable = rare.length < actions.length ? actions.filter((each) => !rare.includes(each)) : actions;
  const terms = usable
    .map(({ action, reward }) => ({ text: quoteEvent(action), weight: Math.exp(reward - usable[0].reward) }))
    .filter(({ weight }) => weight >= MIN_WEIGHT);
  return {
    actions,
    formula: toFormula(terms.slice(0, MAX_TERMS)),
    notes: rare.map(({ action, steps }) => `"${action}" was seen only ${steps} times, so its worth is a rough guess.`),
  };
}
