// How large each category of effects is expected to be: at first, across an account, and in one template.
import { normalizeLogs } from "../math/vectors.ts";
import type { CategoryPrior } from "../model/scales.ts";
import type { Space } from "../template/edition.ts";
import type { Measure } from "./period.ts";

type Categories = Readonly<Record<string, CategoryPrior>>;
type Beliefs = Readonly<Record<string, { readonly variance: number; readonly doubt: number }>>;

/** What one template's data says of each category's variance, and the guesses that it started from. */
export interface Priors {
  readonly categories: Beliefs;
  readonly guesses: Beliefs;
}

/** What an account's templates say of the next one. */
export interface AccountPriors {
  readonly categories: Beliefs;
}

/** On the log-odds or, for amounts, relative to their mean. A variant typically moves a rate by a sixth or so. */
const STARTING = {
  variant: { variance: 0.15 ** 2, doubt: 0.6, groupDoubt: 0.3, sparsity: 0.2 },
  pair: { variance: 0.05 ** 2, doubt: 0.8, groupDoubt: 0.3, sparsity: 0.2 },
  contextVariant: { variance: 0.06 ** 2, doubt: 1.1, groupDoubt: 0.5, sparsity: 0.1 },
  layout: { variance: 0.03 ** 2, doubt: 1 },
  context: { variance: 0.25 ** 2, doubt: 0.8, groupDoubt: 0.5 },
  "size.variant": { variance: 0.1 ** 2, doubt: 0.8, groupDoubt: 0.3, sparsity: 0.2 },
  "size.pair": { variance: 0.012 ** 2, doubt: 1 },
  "size.contextVariant": { variance: 0.012 ** 2, doubt: 1 },
  "size.layout": { variance: 0.008 ** 2, doubt: 1 },
  "size.context": { variance: 0.15 ** 2, doubt: 0.8, groupDoubt: 0.5 },
} satisfies Categories;

/** What the model needs beside the template's own weights. These are estimated anew in every run, if at all. */
const INCIDENTAL: Categories = {
  base: { variance: 2 ** 2 },
  day: { variance: 0.08 ** 2, doubt: 1.2 },
  hour: { variance: 0.04 ** 2, doubt: 1.2 },
  shift: { variance: 0.25 ** 2, doubt: 0.5 },
  stranger: { variance: 0.5 ** 2 },
  guess: { variance: 0.5 ** 2 },
  lag: { variance: 1 },
};

const prefixOf = (measure: Measure): string => (measure === "size" ? "size." : "");

/** The chance that a template is unlike what came before it, so that the starting priors suit it better. */
const UNLIKE = 0.3;

function withBeliefs(...layers: readonly (Beliefs | undefined)[]): Record<string, CategoryPrior & Beliefs[string]> {
  const entries = Object.entries(STARTING).map(([name, starting]) => {
    const belief = layers.findLast((layer) => layer?.[name])?.[name];
    const otherwise = { chance: UNLIKE, variance: starting.variance, doubt: starting.doubt };
    return [name, belief ? { ...starting, ...belief, otherwise } : starting];
  });
  return Object.fromEntries(entries);
}

/** The prior for a fit to one measure. What the template has learned goes before what the account has. */
export function categoriesFor(
  measure: Measure,
  priors: Priors | undefined,
  account: AccountPriors | undefined,
): Categories {
  const inUse = withBeliefs(account?.categories, priors?.categories);
  const own = Object.keys(STARTING).filter((name) => !name.includes("."));
  return { ...INCIDENTAL, ...Object.fromEntries(own.map((name) => [name, inUse[prefixOf(measure) + name]])) };
}

/** Gathers what fits that began from the account's priors have found. */
export function learnedPriors(
  fits: readonly { measure: Measure; categories: Categories }[],
  account: AccountPriors | undefined,
): Priors {
  const guessed = withBeliefs(account?.categories);
  const [categories, guesses]: Record<string, Beliefs[string]>[] = [{}, {}];
  for (const { measure, categories: found } of fits) {
    for (const [category, { variance, doubt }] of Object.entries(found)) {
      const name = prefixOf(measure) + category;
      if (!(name in guessed) || doubt === undefined) continue;
      categories[name] = { variance, doubt };
      guesses[name] = { variance: guessed[name].variance, doubt: guessed[name].doubt };
    }
  }
  return { categories, guesses };
}

const logScale = ({ variance }: Beliefs[string]): number => Math.log(variance) / 2;

/** How much of the starting doubt lies between an account's own templates. The rest lies between accounts. */
const SPREADS = [0.45, 0.6, 0.8, 0.95];

/** For each category, a random-effects model of the templates' log scales, and its prediction for one more. */
export function poolPriors(all: readonly Priors[]): AccountPriors {
  const categories: Record<string, Beliefs[string]> = {};
  for (const [name, starting] of Object.entries(STARTING)) {
    const readings = all.flatMap(({ categories: found, guesses }) =>
      found[name] ? readingOf(found[name], guesses[name]) : [],
    );
    if (readings.length === 0) continue;
    const chances = new Float64Array(SPREADS.length);
    const predictions = SPREADS.map((spread, index) => {
      const within = (spread * starting.doubt) ** 2;
      let [mean, variance] = [logScale(starting), starting.doubt ** 2 - within];
      for (const reading of readings) {
        const total = variance + within + reading.noise;
        chances[index] -= (Math.log(total) + (reading.value - mean) ** 2 / total) / 2;
        mean += (variance / total) * (reading.value - mean);
        variance -= variance ** 2 / total;
      }
      return { mean, variance: variance + within };
    });
    normalizeLogs(chances);
    const mean = predictions.reduce((total, each, index) => total + chances[index] * each.mean, 0);
    const variance = predictions.reduce(
      (total, each, index) => total + chances[index] * (each.variance + (each.mean - mean) ** 2),
      0,
    );
    categories[name] = { variance: Math.exp(2 * mean), doubt: Math.sqrt(variance) };
  }
  return { categories };
}

/** Divides a template's guess out of its belief, or the account would hear its own prior repeated back. */
function readingOf(found: Beliefs[string], guess: Beliefs[string]): { value: number; noise: number }[] {
  const moved = logScale(found) - logScale(guess);
  if (found.doubt >= guess.doubt && Math.abs(moved) < 0.1) return [];
  // Data that only bounds a scale from one side moves the belief and hardly narrows it.
  const precision = Math.max(1 / found.doubt ** 2 - 1 / guess.doubt ** 2, 0.5 / found.doubt ** 2);
  return [{ value: logScale(guess) + moved / found.doubt ** 2 / precision, noise: 1 / precision }];
}

export interface PriorsInUse {
  readonly source: "starting" | "account" | "learned";
  readonly variances: Record<string, number>;
}

/** A handful of conversions nudges a belief. It takes many to narrow it, or to move it far. */
function isMoreThanGuess(found: Beliefs[string], guess: Beliefs[string]): boolean {
  return found.doubt < 0.85 * guess.doubt || Math.abs(logScale(found) - logScale(guess)) > 0.4 * guess.doubt;
}

export function describePriors(
  priors: Priors | undefined,
  account: AccountPriors | undefined,
  space: Space,
): PriorsInUse {
  const inUse = withBeliefs(account?.categories, priors?.categories);
  const names = ["variant", "pair", ...(space.context.length > 0 ? ["context", "contextVariant"] : [])];
  if (space.goal.type === "value") names.push("size.variant");
  const hasLearned = names.some(
    (name) => priors?.categories[name] && isMoreThanGuess(priors.categories[name], priors.guesses[name]),
  );
  const hasAccount = Object.keys(account?.categories ?? {}).length > 0;
  return {
    source: hasLearned ? "learned" : hasAccount ? "account" : "starting",
    variances: Object.fromEntries(names.map((name) => [name, inUse[name].variance])),
  };
}
