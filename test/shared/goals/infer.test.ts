import { expect, test } from "vitest";
import { findingsOf } from "../../../shared/goals/infer/findings.ts";
import { type Move, movesOf, toJourneys } from "../../../shared/goals/infer/journeys.ts";
import { inferRewards } from "../../../shared/goals/infer/pqr.ts";
import { meanOf } from "../../../shared/math/moments.ts";
import { createRandom } from "../../../shared/math/random.ts";
import { normalizeLogs } from "../../../shared/math/vectors.ts";
import { createJourneyWorld, DISCOUNT } from "../../support/journey-world.ts";

test("with numeric features, the error falls with more journeys, to under half that of reading the policy", () => {
  const [world, random] = [createJourneyWorld(5, 1), createRandom(2)];
  const [few, many] = [200, 1500].map((length) => {
    const moves = Array.from({ length }, () => world.journey(random));
    const worths = inferRewards(toJourneys(moves), "leave", DISCOUNT);
    const errorOf = (key: "rewards" | "logOdds") => {
      const errors = worths.flatMap((worth) =>
        moves.flat().map(({ features }, state) => worth[key][state] - world.reward(worth.action, features)),
      );
      return Math.sqrt(meanOf(errors.map((error) => error ** 2)));
    };
    return { pqr: errorOf("rewards"), policy: errorOf("logOdds") };
  });
  expect(many.pqr).toBeLessThan(few.pqr);
  expect(many.pqr).toBeLessThan(many.policy / 2);
});

/** For each state and action: the reward, and the next state if there is one. */
type Site = Record<string, Record<string, [reward: number, next?: string]>>;

function wander(site: Site, count: number, maxSteps: number): Move[][] {
  const random = createRandom(1);
  const values = new Map<string | undefined, number>();
  const qOf = (state: string) =>
    Float64Array.from(Object.values(site[state]), ([reward, next]) => reward + DISCOUNT * (values.get(next) ?? 0));
  for (let round = 0; round < 300; round++) for (const state in site) values.set(state, normalizeLogs(qOf(state)));
  return Array.from({ length: count }, () => {
    const moves: Move[] = [];
    for (let label: string | undefined = Object.keys(site)[0]; label && moves.length < maxSteps; ) {
      const perturbed = qOf(label).map((value) => value - Math.log(-Math.log(random.uniform())));
      const action: string = Object.keys(site[label])[perturbed.indexOf(Math.max(...perturbed))];
      moves.push({ action, label, features: [] });
      label = site[label][action][1];
    }
    return moves;
  });
}

function expectRecovered(site: Site, moves: Move[][], anchor: string) {
  const journeys = toJourneys(moves);
  const findings = findingsOf(journeys, [], inferRewards(journeys, anchor, DISCOUNT));
  for (const { action, byState } of findings.actions) {
    for (const { state, reward } of byState)
      expect(Math.abs(reward - site[state][action][0]), `${action} at ${state}`).toBeLessThan(0.15);
  }
  return findings;
}

test("a form that nearly everyone fills in is found to be a cost, paid for what lies behind it", () => {
  const site: Site = {
    home: { leave: [0], form: [-2, "checkout"], "watch video": [0.5] },
    checkout: { leave: [0], buy: [3] },
  };
  const { actions, formula } = expectRecovered(site, wander(site, 10_000, 10), "leave");
  expect(actions.map(({ action }) => action)).toEqual(["buy", "watch video", "form"]);
  expect(formula).toMatch(/^buy \+ 0\.0\d+ \* "watch video"$/);
});

test("an anchor that leads on to other states, in records that merely stop, gives the true rewards too", () => {
  const site: Site = {
    fresh: { rest: [0, "fresh"], work: [1, "worn"] },
    worn: { rest: [0, "fresh"], work: [0, "spent"] },
    spent: { rest: [0, "worn"], work: [-1, "spent"] },
  };
  expectRecovered(site, wander(site, 3000, 8), "rest");
});

test("with events alone, each journey ends by leaving once", () => {
  expect(movesOf([], "leave").map(({ action }) => action)).toEqual(["leave"]);
  expect(movesOf(["view", "leave"], "leave")).toEqual(movesOf(["view"], "leave"));
});

test("an anchor that no step takes is refused, with the actions that there are", () => {
  expect(() => inferRewards(toJourneys([movesOf(["view"], "exit")]), "leave", DISCOUNT)).toThrow(
    /--anchor.*view, exit/,
  );
});
