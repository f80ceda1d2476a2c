// The milliseconds of processor time that each call of the built library takes, at three sizes.
// Usage, after a build: npx tsx test/bench/library.ts [usual] [tenfold] [limit]
import { createOptimizer, createRanker, createRecommender, evaluate, train } from "../../dist/index.js";
import { createRandom } from "../../shared/math/random.ts";
import { times } from "../support/logs.ts";
import { cpuClock } from "./learning/timing.ts";
import { actionsOf, contextOf, itemsOf, SIZES, type Size, templateOf } from "./sizes.ts";

const random = createRandom(11);
const table: Record<string, Record<string, number>> = {};

/** Notes the time of one piece of work, which may be made of several calls, and gives its result. */
type Timer = <Result>(row: string, work: () => Result, calls?: number) => Promise<Result>;

const timerFor =
  (column: string): Timer =>
  async (row, work, calls = 1) => {
    const started = cpuClock();
    const result = await work();
    table[row] = { ...table[row], [column]: Number(((1000 * (cpuClock() - started)) / calls).toPrecision(2)) };
    return result;
  };

async function timeOptimizer(size: Size, time: Timer) {
  const template = templateOf("hero", size);
  const optimizer = await time("createOptimizer", () => createOptimizer(template, { seed: 1 }));
  const contexts = times(size.decisions, () => contextOf(size));
  const decideAll = (idOf?: (visitor: number) => string) =>
    contexts.map((context, visitor) => optimizer.decide({ context, visitorId: idOf?.(visitor) }));

  const buyers = decideAll().filter(({ layout }) => random.uniform() < (layout["slot-0"] === "v1" ? 0.12 : 0.05));
  await time("reward", () => buyers.map(({ id }) => optimizer.reward(id)), buyers.length);
  await time("learn", () => optimizer.learn());
  await time("decide", () => decideAll(), contexts.length);
  await time("decide, with a new visitor's id", () => decideAll(String), contexts.length);
  await time("learn again", () => optimizer.learn());
  await time("report", () => optimizer.report());
  const state = await time("snapshot", () => optimizer.snapshot());
  await time("createOptimizer, from a snapshot", () => createOptimizer(template, { state }));
}

async function timeRanker(size: Size, time: Timer) {
  const ranker = createRanker({ id: "offers", goal: { event: "click", type: "conversion" } }, { seed: 1 });
  const actions = actionsOf(size.actions);
  const rankAll = (count: number) => times(count, () => ranker.rank({ context: contextOf(size), actions }));
  for (const { id } of rankAll(size.decisions)) if (random.uniform() < 0.1) ranker.reward(id);
  await time("A ranker's learn", () => ranker.learn());
  await time("rank", () => rankAll(500), 500);
}

async function timeRecommender(size: Size, time: Timer) {
  const items = itemsOf(size.items);
  const recommender = await time("createRecommender", () => createRecommender(items, { seed: 1 }));
  const search = () => {
    const session = recommender.start();
    for (let page = 0; page < 5; page++) session.feedback({ liked: session.next().slice(0, 1) });
  };
  await time("A page of a search", () => times(20, search), 100);
  await time("update, of 100 items", () => recommender.update({ items: itemsOf(100) }));
}

async function timeLog(size: Size, time: Timer) {
  const log = times(10 * size.decisions, () => ({
    context: contextOf(size),
    choice: `a${random.below(5)}`,
    propensity: 0.2,
    reward: Number(random.uniform() < 0.1),
  }));
  await time("evaluate", () => evaluate(log));
  await time("train", () => train(log));
}

const asked = process.argv.slice(2);
for (const [name, size] of Object.entries(SIZES).filter(([name]) => asked.length === 0 || asked.includes(name))) {
  for (const part of [timeOptimizer, timeRanker, timeRecommender, timeLog]) await part(size, timerFor(name));
}
console.table(table);
