// The error in the rewards that PQR recovers from simulated journeys, beside two baselines.
// Usage: npx tsx test/bench/goal-infer.ts [FOLDER], where FOLDER holds Rust's bus data as group4.csv
import { join } from "node:path";
import { infer } from "../../cli/commands/goal-infer.ts";
import { type Move, toJourneys } from "../../shared/goals/infer/journeys.ts";
import { inferRewards } from "../../shared/goals/infer/pqr.ts";
import { meanOf } from "../../shared/math/moments.ts";
import { createRandom } from "../../shared/math/random.ts";
import { fit } from "../../shared/model/fit.ts";
import { buildRows } from "../../shared/model/rows.ts";
import { createJourneyWorld, DISCOUNT } from "../support/journey-world.ts";

type Reward = (action: string, features: readonly number[]) => number;

/**
 * Maximum-entropy IRL: a journey's probability goes by exp(its reward), which is linear in the features for each action.
 * The normalizer is learned by contrast with journeys of random actions, for which it is given the true simulator.
 */
function maximumEntropy(real: Move[][], atRandom: Move[][], actionCount: number): Reward {
  const rows = buildRows();
  const normalizer = rows.column({ id: "normalizer", category: "free" });
  const offset = rows.column({ id: "offset", category: "fixed", mean: 1 });
  for (const [index, moves] of [...real, ...atRandom].entries()) {
    const totals = new Map<number, number>();
    for (const [step, { action, features }] of moves.entries()) {
      if (action === "leave") continue;
      for (const [feature, value] of [1, ...features].entries()) {
        const column = rows.column({ id: `${action} ${feature}`, category: feature === 0 ? "free" : "slope" });
        totals.set(column, (totals.get(column) ?? 0) + DISCOUNT ** step * value);
      }
    }
    for (const [column, total] of totals) rows.put(column, total);
    rows.put(normalizer, 1);
    rows.put(
      offset,
      moves.reduce((sum, _, step) => sum + DISCOUNT ** step * Math.log(actionCount), 0),
    );
    rows.end(1, Number(index < real.length));
  }
  const categories = { free: { variance: 100 }, fixed: { variance: 1e-10 }, slope: { variance: 0.1, doubt: 1.5 } };
  const { ids, means } = fit(rows.build(), { likelihood: { type: "logistic" }, categories });
  const weights = new Map(ids.map((id, column) => [id, means[column]]));
  return (action, features) =>
    [1, ...features].reduce((sum, value, feature) => sum + value * (weights.get(`${action} ${feature}`) ?? 0), 0);
}

const results = [5, 10, 20, 40].flatMap((featureCount) =>
  [1000, 4000, 16_000, 48_000].map((length) => {
    const [world, random] = [createJourneyWorld(featureCount, featureCount), createRandom(length)];
    const [real, atRandom] = [false, true].map((each) => Array.from({ length }, () => world.journey(random, each)));
    const journeys = toJourneys(real);
    const worths = inferRewards(journeys, "leave", DISCOUNT);
    const baseline = maximumEntropy(real, atRandom, world.actions.length);
    const states = real
      .flat()
      .map(({ features }) => features)
      .slice(0, 2000);
    const errorOf = (estimate: (worth: (typeof worths)[0], state: number) => number): number => {
      const errors = worths.flatMap((worth) =>
        states.map((features, state) => estimate(worth, state) - world.reward(worth.action, features)),
      );
      return Number(Math.sqrt(meanOf(errors.map((error) => error ** 2))).toFixed(3));
    };
    return {
      features: featureCount,
      journeys: length,
      pqr: errorOf(({ rewards }, state) => rewards[state]),
      maximumEntropy: errorOf(({ action }, state) => baseline(action, states[state])),
      offThePolicy: errorOf(({ logOdds }, state) => logOdds[state]),
    };
  }),
);
console.log("The root mean squared error of the reward, over states and actions:");
console.table(results);

if (process.argv[2]) {
  const columns = { journey: "bus", action: "replace", features: ["mileage"] };
  const { actions } = await infer(join(process.argv[2], "group4.csv"), {
    ...columns,
    anchor: "1",
    discount: 0.9999,
    url: "",
  });
  console.log(
    "What keeping an engine is worth against replacing it. Rust's fit is 10.075 − 0.002293 for each 5,000 miles:",
  );
  console.table(
    actions[0].byFeature[0].tenths.map(({ value, reward }) => ({
      miles: Math.round(value),
      pqr: Number(reward.toFixed(3)),
      rust: Number((10.075 - (0.002293 * value) / 5000).toFixed(3)),
    })),
  );
}
