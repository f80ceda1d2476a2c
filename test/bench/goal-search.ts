// Searches for a goal in shops where bait wins clicks, then gives each goal to the real optimizer on new visitors.
// Usage: npx tsx test/bench/goal-search.ts [SHOPS]
import { createOptimizer } from "../../library/index.ts";
import { searchGoal } from "../../shared/goals/search/search.ts";
import { meanOf } from "../../shared/math/moments.ts";
import { createRandom } from "../../shared/math/random.ts";
import type { Layout } from "../../shared/template/exclusions.ts";
import { MINUTE } from "../../shared/time.ts";
import { createShop, LAYOUTS, logVisits, type Shop, SLOTS } from "../support/bait-shop.ts";

const shops = Number(process.argv[2] ?? 10);
const [LOGGED, LIVE, UPDATES] = [40_000, 60_000, 20];

/** The true mean revenue of the layouts that the optimizer shows in the last quarter of its visitors. */
async function revenueUnder(formula: string, shop: Shop, seed: number): Promise<number> {
  const random = createRandom(seed);
  const slots = SLOTS.map(({ id, variants }) => ({ id, variants: variants.map((variant) => ({ id: variant })) }));
  const optimizer = createOptimizer(
    { id: "shop", slots, goal: { type: "formula", formula, windowMinutes: 60 }, holdout: 0 },
    { seed },
  );
  const revenues: number[] = [];
  for (let visitor = 1; visitor <= LIVE; visitor++) {
    const at = visitor * MINUTE;
    const { id, layout } = optimizer.decide({ at });
    for (const [name, { value }] of shop.visit(layout, random).events) optimizer.reward(id, { name, value, at });
    if (visitor > 0.75 * LIVE) revenues.push(shop.revenue(layout));
    if (visitor % (LIVE / UPDATES) === 0) await optimizer.learn({ at });
  }
  return meanOf(revenues);
}

async function compareGoals(seed: number, hasBait: boolean) {
  const [shop, random] = [createShop(seed, hasBait), createRandom(-seed)];
  const { unseen } = await searchGoal(logVisits(shop, LOGGED, random), { rounds: 5, restarts: 5, random });
  const [winner, ridge] = unseen.goals.map(({ formula }) => formula);
  const revenueOfBest = (score: (layout: Layout) => number): number =>
    shop.revenue(LAYOUTS.reduce((best, each) => (score(each) > score(best) ? each : best)));
  const revenues = {
    bestForClicks: revenueOfBest(shop.clickRate),
    ridge: await revenueUnder(ridge, shop, seed + 0.5),
    searched: await revenueUnder(winner, shop, seed + 0.5),
    bestForRevenue: revenueOfBest(shop.revenue),
  };
  console.log(
    seed,
    Object.values(revenues)
      .map((revenue) => revenue.toFixed(2))
      .join(" "),
    winner,
  );
  return revenues;
}

// Without bait, clicks mislead only by chance, which leaves a search less to gain and as much noise to chase.
for (const hasBait of [true, false]) {
  const results: Awaited<ReturnType<typeof compareGoals>>[] = [];
  for (let seed = 1; seed <= shops; seed++) results.push(await compareGoals(seed, hasBait));
  const mean = (goal: keyof (typeof results)[0]): number => meanOf(results.map((result) => result[goal]));
  const gapClosed = (goal: "ridge" | "searched") =>
    (mean(goal) - mean("bestForClicks")) / (mean("bestForRevenue") - mean("bestForClicks"));
  console.log(`The share of the gap closed, ${hasBait ? "with" : "without"} bait:`, {
    searched: gapClosed("searched"),
    ridge: gapClosed("ridge"),
  });
}
