// The default ranker's regret beside Vowpal Wabbit's, against the best linear policy in hindsight.
// Usage: npx tsx test/bench/rank-regret.ts FOLDER PYTHON [SEEDS]
// FOLDER holds Fashion-MNIST's pca32.csv, and PYTHON has vowpalwabbit and scikit-learn.
import { join } from "node:path";
import { createRandom, type Random } from "../../shared/math/random.ts";
import { sum } from "../../shared/math/vectors.ts";
import { times } from "../support/logs.ts";
import { playPeer } from "./rank/peer.ts";
import { play } from "./rank/play.ts";
import { garments, news, offers, products } from "./rank/problems.ts";

const [folder, python, seeds = "3"] = process.argv.slice(2);

/** Both learn after this many decisions. */
const BATCH = 200;
/** Every setting plays the first seed, and this many go on to the others. */
const FINALISTS = 3;

/** An estimate of the limit: the same model explores widely, and pays nothing for it. */
const FREE = "if exploring were free";
const WIDELY = { explorer: { type: "ucb", width: 2 } } as const;

const SETTINGS = [
  "--epsilon 0.05",
  "--epsilon 0.02 -l 0.1",
  "--epsilon 0.05 --cb_type dr",
  "--first 500",
  "--first 500 -l 0.1",
  "--bag 5",
  "--cover 3",
  "--softmax --lambda 30",
  "--regcbopt --cb_min_cost -1 --cb_max_cost 0 --mellowness 0.001",
  "--regcbopt --cb_min_cost -1 --cb_max_cost 0 --mellowness 0.01 -l 0.2",
  "--squarecb",
  ...[100, 1000].flatMap((scale) => [0.2, 0.5, 1].map((rate) => `--squarecb --gamma_scale ${scale} -l ${rate}`)),
];

const PROBLEMS = { garments: (random: Random) => garments(join(folder, "pca32.csv"), random), news, products, offers };

const mean = (values: number[]): number => sum(values) / values.length;
const geometricMean = (values: number[]): number => Math.exp(mean(values.map(Math.log)));

/** By player, then by problem: the regret under each seed. */
const regrets = new Map(
  ["slotwise", FREE, ...SETTINGS].map((player) => [player, Object.keys(PROBLEMS).map((): number[] => [])]),
);
const regretsOf = (player: string): number[] => regrets.get(player)?.map(mean) ?? [];
const overall = (player: string): number => geometricMean(regretsOf(player));

let settings = SETTINGS;
for (const seed of times(Number(seeds), (index) => index + 1)) {
  for (const [index, create] of Object.values(PROBLEMS).entries()) {
    const problem = create(createRandom(seed));
    const { best, earned } = playPeer(python, problem, { batch: BATCH, seed, settings });
    regrets.get("slotwise")?.[index].push(best - play(problem, BATCH, seed + 1000));
    regrets.get(FREE)?.[index].push(best - play(problem, BATCH, seed + 1000, WIDELY, true));
    for (const [place, setting] of settings.entries()) regrets.get(setting)?.[index].push(best - earned[place]);
  }
  settings = settings.toSorted((one, other) => overall(one) - overall(other));
  console.log(`\nMean regret over ${seed} seeds: ${Object.keys(PROBLEMS).join(", ")}; then the ratio to Slotwise's`);
  for (const player of ["slotwise", FREE, ...settings]) {
    const ratio = (overall(player) / overall("slotwise")).toFixed(2);
    console.log(`${regretsOf(player).map(Math.round).join("\t")}\t${ratio}\t${player}`);
  }
  settings = settings.slice(0, FINALISTS);
}
