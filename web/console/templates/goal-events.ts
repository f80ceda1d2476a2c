// The events that a goal names, and what each is worth to it.
import { parseFormula } from "../../../shared/goals/formula.ts";
import type { Goal } from "../../../shared/template/goal.ts";

/** What each event scores alone, with a value of 1. Throws if the formula has a fault. */
export function eventScores(goal: Goal): { event: string; score: number }[] {
  if ("event" in goal) return [{ event: goal.event, score: 1 }];
  const { events, evaluate } = parseFormula(goal.formula);
  return events.map((event) => ({
    event,
    score: evaluate((each) => (each === event ? { count: 1, value: 1 } : undefined)),
  }));
}

/** The event that scores most, as a purchase does beside a cart and a refund. */
export function mainEvent(goal: Goal): string {
  return eventScores(goal).reduce((most, each) => (each.score > most.score ? each : most)).event;
}
