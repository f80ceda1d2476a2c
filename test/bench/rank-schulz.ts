// Each scorer and explorer on the three tasks of Schulz, Konstantinidis and Speekenbrink (2018): points a trial.
// Usage: npx tsx test/bench/rank-schulz.ts [PLAYERS [BATCH [SCORER]]]
// Rankers learn after each BATCH of trials. A SCORER is played alone, with the default explorer.
import { createRandom, type Random } from "../../shared/math/random.ts";
import { sum } from "../../shared/math/vectors.ts";
import type { RankerInput } from "../../shared/rank/schema.ts";
import { times } from "../support/logs.ts";
import { play } from "./rank/play.ts";
import type { Problem } from "./rank/problems.ts";

const TRIALS = 150;
const NOISE = 5;
const PEOPLE = [66.78, 59.84, 55.35];
const LENGTH = 2;
/** The paper does not say how far the third task's functions swing. This is how far the second task's do. */
const AMPLITUDE = 3 * Math.sqrt((2 * (21 ** 2 - 1)) / 12);
const WAVES = 200;

type Payoff = (first: number, second: number) => number;

/** A draw from a Gaussian process with an RBF kernel, as a sum of random waves. */
function drawSurface(random: Random): Payoff {
  const waves = times(WAVES, () => [
    random.normal() / LENGTH,
    random.normal() / LENGTH,
    2 * Math.PI * random.uniform(),
  ]);
  return (first, second) =>
    AMPLITUDE *
    Math.sqrt(2 / WAVES) *
    sum(waves.map(([across, up, phase]) => Math.cos(across * first + up * second + phase)));
}

const wholeNumber = (random: Random): number => random.below(21) - 10;

const TASKS: { cue(random: Random): number; payoff(random: Random): Payoff }[] = [
  { cue: (random) => 2 * random.below(2) - 1, payoff: () => (first, second) => 15 * (first - second) },
  { cue: wholeNumber, payoff: () => (first, second) => 3 * (first - second) },
  { cue: wholeNumber, payoff: drawSurface },
];

function problemOf({ cue, payoff }: (typeof TASKS)[number], random: Random): Problem {
  const payoffs = times(3, () => payoff(random));
  const actions = times(4, (arm) => ({ id: `arm${arm}` }));
  const rounds = times(TRIALS, () => {
    const cues = times(3, () => cue(random));
    const means = [...payoffs.map((pay, arm) => 50 + pay(cues[arm], cues[(arm + 1) % 3])), 50];
    const context = Object.fromEntries(cues.map((value, index) => [`cue${index}`, value]));
    return { context, actions, means, rewards: means.map((mean) => mean + NOISE * random.normal()) };
  });
  return { goal: "value", rounds };
}

const SCORERS: Record<string, RankerInput["scorer"]> = {
  default: undefined,
  linear: { type: "linear" },
  "process, linear": { type: "gaussian-process", kernel: "linear" },
  "process, RBF": { type: "gaussian-process", kernel: "rbf" },
  kalman: { type: "kalman" },
};

/** The settings that depend on the task's length or on the unit of reward are set to suit it. */
const EXPLORERS: NonNullable<RankerInput["explorer"]>[] = [
  { type: "thompson" },
  { type: "first", decisions: 20 },
  { type: "epsilon" },
  { type: "softmax", lambda: 0.3 },
  { type: "bag" },
  { type: "cover" },
  { type: "ucb" },
  { type: "probability-of-improvement" },
  { type: "expected-improvement" },
];

const [players = "4", batch = "5", only] = process.argv.slice(2);
const problems = TASKS.map((task) => times(Number(players), (player) => problemOf(task, createRandom(player))));

function pointsOf(earn: (problem: Problem, player: number) => number): string {
  const points = problems.map((ofTask) => sum(ofTask.map(earn)) / ofTask.length / TRIALS);
  return points.map((each) => each.toFixed(1)).join(" / ");
}

console.log(`people: ${PEOPLE.join(" / ")}`);
console.log(`oracle: ${pointsOf(({ rounds }) => sum(rounds.map(({ means }) => Math.max(...means))))}`);
for (const [name, scorer] of Object.entries(SCORERS)) {
  for (const explorer of only ? EXPLORERS.slice(0, 1) : EXPLORERS) {
    if ((only && only !== name) || (explorer.type === "bag" && scorer && scorer.type !== "linear")) continue;
    console.log(
      `${name} with ${explorer.type}: ${pointsOf((problem, player) => play(problem, Number(batch), player + 1000, { scorer, explorer }))}`,
    );
  }
}
