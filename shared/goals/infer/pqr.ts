// Inverse reinforcement learning by PQR (Geng et al., 2020): first the policy, then the Q-function, then the reward.
// Visitors are taken to choose by a softmax on Q, and one anchor action is known to be worth 0.
import { InputError } from "../../errors.ts";
import { entryOf } from "../../maps.ts";
import { deviationOf } from "../../math/moments.ts";
import { normalizeLogs } from "../../math/vectors.ts";
import { fitLogOdds, fitMean, type States } from "./regression.ts";

export interface Step {
  readonly state: number;
  readonly action: string;
  /** Absent at a journey's last step. */
  readonly next?: number;
}

export interface Journeys {
  readonly states: States;
  readonly steps: readonly Step[];
}

/** An action's steps, and two functions of the state. */
export interface ActionWorth {
  readonly action: string;
  readonly steps: readonly Step[];
  /** Against the anchor. They mix what a step is worth with what it leads to. */
  readonly logOdds: Float64Array;
  /** What the step is worth for its own sake. */
  readonly rewards: Float64Array;
}

const MAX_ACTIONS = 50;
const MAX_ITERATIONS = 100;
const SETTLED = 1e-3;

function groupByAction(steps: readonly Step[], anchor: string): { anchored: Step[]; others: Map<string, Step[]> } {
  const others = new Map<string, Step[]>();
  for (const step of steps) entryOf(others, step.action, () => []).push(step);
  const anchored = others.get(anchor);
  const refuse = (field: string, message: string): never => {
    throw new InputError({ field, message });
  };
  if (others.size > MAX_ACTIONS)
    refuse("--action", `There are ${others.size} actions and the limit is ${MAX_ACTIONS}; merge some.`);
  const names = [...others.keys()].join(", ");
  if (!anchored)
    return refuse("--anchor", `No step has the action "${anchor}"; name the one that is worth 0: ${names}.`);
  others.delete(anchor);
  if (others.size === 0) refuse("--action", `Every step is "${anchor}", so there is nothing to value.`);
  return { anchored, others };
}

/** The mean of `values` at the state after these steps. An ended journey is worth nothing more. */
function expectNext(states: States, steps: readonly Step[], values: Float64Array): Float64Array {
  if (steps.length === 0) return values;
  const next = Float64Array.from(steps, (step) => (step.next === undefined ? 0 : values[step.next]));
  return fitMean(states, { states: steps.map(({ state }) => state), values: next }, values);
}

/**
 * The anchor's Q, where journeys go on after it. Every state's Q may share an offset that takes thousands of rounds to
 * settle, but it cancels out of the rewards, so only the differences between states are waited for.
 */
function anchorValues(states: States, steps: readonly Step[], options: Float64Array, discount: number): Float64Array {
  let values: Float64Array = new Float64Array(states.count);
  for (let round = 0; round < MAX_ITERATIONS; round++) {
    const before = values;
    const ahead = before.map((value, state) => value + options[state]);
    values = expectNext(states, steps, ahead).map((value) => discount * value);
    if (deviationOf(values.map((value, state) => value - before[state])) < SETTLED) break;
  }
  return values;
}

export function inferRewards(
  { states, steps }: Journeys,
  anchor: string,
  discount: number,
  onProgress?: (done: number, total: number) => void,
): ActionWorth[] {
  const { anchored, others } = groupByAction(steps, anchor);
  // Under a softmax, an action's odds against the anchor do not depend on the other actions, so each is fitted apart.
  const contrasts = [...others].map(([action, taken]) => {
    const both = [...taken, ...anchored];
    return {
      states: both.map(({ state }) => state),
      values: Float64Array.from(both, (step) => Number(step.action === action)),
    };
  });
  let fits = 0;
  const onFit = (): void => onProgress?.(fits++, 3 * others.size);
  const logOdds = fitLogOdds(states, contrasts, onFit);
  const policy = [...others].map(([action, taken], index) => ({ action, steps: taken, logOdds: logOdds[index] }));
  /** −log π(anchor): what having the other actions adds to a state's value. */
  const options = new Float64Array(states.count).map((_, state) =>
    normalizeLogs(Float64Array.of(0, ...policy.map(({ logOdds }) => logOdds[state]))),
  );

  // Where even the anchor ends nothing, a journey's last row is only where the record stops, and says nothing of what follows.
  const isEndless = anchored.filter(({ next }) => next !== undefined).length > anchored.length / 2;
  const informative = (taken: readonly Step[]): readonly Step[] =>
    isEndless ? taken.filter(({ next }) => next !== undefined) : taken;
  const ofAnchor = isEndless
    ? anchorValues(states, informative(anchored), options, discount)
    : new Float64Array(states.count);
  const values = options.map((option, state) => option + ofAnchor[state]);
  const afterAnchor = isEndless ? expectNext(states, informative(anchored), values) : ofAnchor;

  return policy.map((each) => {
    onFit();
    const after = expectNext(states, informative(each.steps), values);
    return {
      ...each,
      rewards: each.logOdds.map((logOdds, state) => logOdds + discount * (afterAnchor[state] - after[state])),
    };
  });
}
