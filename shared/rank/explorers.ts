// From scores to probabilities. Each explorer is a pure function, so the probability that it gives is exact.
import { normalCdf, normalPdf } from "../math/normal.ts";
import { addScaled, normalizeLogs } from "../math/vectors.ts";
import type { Explorer } from "./schema.ts";

/** For each action: its expected reward, then its reward in each draw from the posterior or in each bagged model. */
export type Scores = readonly Float64Array[];

/** Draws at the posterior's full width explore more than pays. */
const THOMPSON_WIDTH = 0.4;
/** Spread evenly, so that every action can be judged from the log afterwards. */
const THOMPSON_FLOOR = 0.005;

export function uniform(count: number): Float64Array {
  return new Float64Array(count).fill(1 / count);
}

/** Adds a vote for the highest worth. A tie splits it. */
function vote(worths: Float64Array, votes: Float64Array = new Float64Array(worths.length)): Float64Array {
  let highest = Number.NEGATIVE_INFINITY;
  let leaders: number[] = [];
  for (let action = 0; action < worths.length; action++) {
    if (worths[action] === highest) leaders.push(action);
    if (worths[action] > highest) [highest, leaders] = [worths[action], [action]];
  }
  for (const leader of leaders) votes[leader] += 1 / leaders.length;
  return votes;
}

function withFloor(probabilities: Float64Array, share: number): Float64Array {
  return probabilities.map((probability) => (1 - share) * probability + share / probabilities.length);
}

/** The share of the draws that each action wins, where `judge` gives an action's worth from its mean and its draw. */
function poll(scores: Scores, judge: (mean: number, draw: number) => number): Float64Array {
  const draws = scores[0].length - 1;
  const votes = new Float64Array(scores.length);
  const worths = new Float64Array(scores.length);
  for (let draw = 1; draw <= draws; draw++) {
    for (let action = 0; action < scores.length; action++) {
      worths[action] = judge(scores[action][0], scores[action][draw]);
    }
    vote(worths, votes);
  }
  return votes.map((count) => count / draws);
}

/** Optimistic sampling: doubt is a reason to try an action, and never a reason to pass over it. */
const hope = (mean: number, draw: number): number => mean + THOMPSON_WIDTH * Math.max(0, draw - mean);

function softmax(means: Float64Array, lambda: number): Float64Array {
  const shares = means.map((mean) => lambda * mean);
  normalizeLogs(shares);
  return shares;
}

/** After Agarwal et al. (2014): each voter but the first is paid for actions that those before it neglect. */
function cover(means: Float64Array, size: number, decisions: number): Float64Array {
  const least = Math.min(1 / means.length, 1 / Math.sqrt(means.length * decisions));
  const range = Math.max(...means) - Math.min(...means);
  const votes = vote(means);
  for (let voters = 1; voters < size; voters++) {
    const bonuses = votes.map((count) => least / Math.max(least, count / voters));
    vote(addScaled(means.slice(), bonuses, range * Math.sqrt(least)), votes);
  }
  const shares = votes.map((count) => count / size);
  return withFloor(shares, Math.min(1, least * means.length));
}

/** Chooses the action of most `worth`, given its lead over the best mean, which is at most 0, and its deviation. */
function acquire(scores: Scores, worth: (lead: number, deviation: number) => number): Float64Array {
  const best = Math.max(...scores.map((lanes) => lanes[0]));
  const worths = Float64Array.from(scores, (lanes) => {
    const scatter = lanes.reduce((total, draw) => total + (draw - lanes[0]) ** 2, 0);
    return worth(lanes[0] - best, Math.sqrt(scatter / (lanes.length - 1)) || Number.MIN_VALUE);
  });
  return vote(worths);
}

/** `decisions` is how many the scores were learned from. */
export function explore(explorer: Explorer, scores: Scores, decisions: number): Float64Array {
  const means = (): Float64Array => Float64Array.from(scores, (lanes) => lanes[0]);
  switch (explorer.type) {
    case "thompson":
      return withFloor(poll(scores, hope), THOMPSON_FLOOR);
    case "first":
      return decisions < explorer.decisions ? uniform(scores.length) : vote(means());
    case "epsilon":
      return withFloor(vote(means()), explorer.epsilon);
    case "softmax":
      return softmax(means(), explorer.lambda);
    case "bag":
      return poll(scores, (_, draw) => draw);
    case "cover":
      return cover(means(), explorer.size, decisions);
    case "ucb":
      return acquire(scores, (lead, deviation) => lead + explorer.width * deviation);
    case "probability-of-improvement":
      return acquire(scores, (lead, deviation) => normalCdf(lead / deviation));
    case "expected-improvement":
      return acquire(scores, (lead, spread) => lead * normalCdf(lead / spread) + spread * normalPdf(lead / spread));
  }
}
