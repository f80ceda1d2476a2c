// How many votes adaptive and random pairs need, and what a taste test's prior does to regret.
// Usage: npx tsx test/bench/taste.ts [TESTS]
import { createOptimizer } from "../../library/index.ts";
import { sigmoid } from "../../shared/math/logistic.ts";
import { meanOf } from "../../shared/math/moments.ts";
import { createRandom } from "../../shared/math/random.ts";
import { nextPair } from "../../shared/taste/next-pair.ts";
import { describeTaste } from "../../shared/taste/results.ts";
import { MINUTE } from "../../shared/time.ts";
import { findsBest, type Pairing, randomPair, tasteSpace, votesOf } from "../support/tasters.ts";

const tests = Number(process.argv[2] ?? 200);
const SHARE = 0.8;

function votesNeeded(sizes: number[], pairing: Pairing, most: number): number | string {
  const checkpoints = Array.from({ length: 25 }, (_, step) => Math.round(most / 1.1 ** (24 - step)));
  const shares = findsBest(sizes, pairing, checkpoints, tests);
  return checkpoints[shares.findIndex((share) => share >= SHARE)] ?? `over ${most}`;
}

console.log("The votes after which the best layout leads in 8 tests of 10:");
for (const [sizes, most] of [
  [[3, 3], 100],
  [[12], 200],
  [[4, 4, 4], 250],
] as [number[], number][]) {
  console.log(sizes.join(" × "), {
    adaptive: votesNeeded(sizes, nextPair, most),
    random: votesNeeded(sizes, randomPair, 8 * most),
  });
}

const [SIZE, VISITORS, VISITORS_PER_UPDATE, VOTES] = [4, 20_000, 1000, 60];
const space = tasteSpace([SIZE, SIZE, SIZE]);

/** The conversions lost against the best layout, in the first and the last quarter of the visitors, and in all. */
async function regretOf(effects: number[], priors: number[], seed: number): Promise<number[]> {
  const random = createRandom(seed);
  const slots = space.slots.map(({ id, variants }, slot) => ({
    id,
    variants: variants.map((variant, index) => ({ id: variant, prior: priors[slot * SIZE + index] })),
  }));
  const optimizer = createOptimizer(
    { id: "taste", slots, goal: { event: "buy", type: "conversion", windowMinutes: 60 }, holdout: 0 },
    { seed },
  );
  const bySlot = slots.map((_, slot) => effects.slice(slot * SIZE, (slot + 1) * SIZE));
  const rateOf = (pick: (slot: number) => number) => sigmoid(slots.reduce((sum, _, slot) => sum + pick(slot), -3));
  const best = rateOf((slot) => Math.max(...bySlot[slot]));
  const quarters = [0, 0, 0, 0];
  for (let visitor = 0; visitor < VISITORS; visitor++) {
    const at = visitor * MINUTE;
    if (visitor % VISITORS_PER_UPDATE === 0) await optimizer.learn({ at });
    const { id, layout } = optimizer.decide({ at });
    const rate = rateOf((slot) => bySlot[slot][Number(layout[slots[slot].id].slice(1))]);
    quarters[Math.floor((4 * visitor) / VISITORS)] += best - rate;
    if (random.uniform() < rate) optimizer.reward(id, { at });
  }
  return [quarters[0], quarters[3], quarters.reduce((sum, each) => sum + each)];
}

const regrets = { none: [] as number[][], good: [] as number[][], reversed: [] as number[][] };
for (let seed = 0; seed < tests / 2; seed++) {
  // Colleagues' taste correlates with the true effects by 0.7.
  const random = createRandom(-1 - seed);
  const effects = Array.from({ length: 3 * SIZE }, () => 0.2 * random.normal());
  const taste = effects.map((effect) => (0.7 * effect) / 0.2 + 0.714 * random.normal());
  const priors = describeTaste(space, votesOf(space, taste, nextPair, VOTES, random)).variants.map(
    ({ prior }) => prior,
  );
  for (const [name, sign] of [
    ["none", 0],
    ["good", 1],
    ["reversed", -1],
  ] as const) {
    regrets[name].push(
      await regretOf(
        effects,
        priors.map((prior) => sign * prior),
        seed,
      ),
    );
  }
}
console.log("Conversions lost in the first quarter, the last quarter and all of the visitors, by prior:");
for (const [name, runs] of Object.entries(regrets)) {
  console.log(name, [0, 1, 2].map((part) => meanOf(runs.map((run) => run[part])).toFixed(1)).join(" "));
}
