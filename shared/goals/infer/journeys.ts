// From what a file says of each journey to states and steps.
import { entryOf } from "../../maps.ts";
import type { Journeys, Step } from "./pqr.ts";

/** One action, with the state that it was taken in. */
export interface Move {
  readonly action: string;
  readonly label?: string;
  readonly features: readonly number[];
}

/** In an export of events, the name of the row that opens each journey. */
export const DECISION = "$decision";

const START = "(start)";

/** With nothing known but the events, the state is the latest one, and a journey ends by taking the anchor. */
export function movesOf(events: readonly string[], anchor: string): Move[] {
  const actions = events.at(-1) === anchor ? events : [...events, anchor];
  return actions.map((action, index) => ({ action, label: index > 0 ? actions[index - 1] : START, features: [] }));
}

export function toJourneys(journeys: Iterable<readonly Move[]>): Journeys {
  const distinct: Move[] = [];
  const positions = new Map<string, number>();
  const stateOf = (move: Move): number =>
    entryOf(positions, `${move.label}\n${move.features}`, () => distinct.push(move) - 1);
  const steps: Step[] = [];
  for (const moves of journeys) {
    const states = moves.map(stateOf);
    for (const [index, { action }] of moves.entries())
      steps.push({ state: states[index], action, next: states.at(index + 1) });
  }
  const { label, features = [] } = distinct.at(0) ?? {};
  return {
    steps,
    states: {
      count: distinct.length,
      labels: label === undefined ? undefined : distinct.map((move) => move.label ?? ""),
      features: features.map((_, feature) => Float64Array.from(distinct, (move) => move.features[feature])),
    },
  };
}
