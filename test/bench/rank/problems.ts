// Problems for rankers. In the simulated ones the expected reward rises with a sum over pairs of a context's and an
// action's features, so the best linear policy is the one that knows the truth.
import { readFileSync } from "node:fs";
import Papa from "papaparse";
import { sigmoid } from "../../../shared/math/logistic.ts";
import type { Random } from "../../../shared/math/random.ts";
import { sum } from "../../../shared/math/vectors.ts";
import type { Action, Features } from "../../../shared/rank/schema.ts";
import { times } from "../../support/logs.ts";

export interface Round {
  readonly context: Features;
  readonly actions: readonly Action[];
  /** For each action: what it earns on average, and what it would earn this time. */
  readonly means: readonly number[];
  readonly rewards: readonly number[];
}

export interface Problem {
  readonly goal: "conversion" | "value";
  readonly rounds: readonly Round[];
}

export const ROUNDS = 10_000;

/** Effects by name, each drawn when it is first asked for. */
export function createEffects(random: Random): (name: string, deviation: number) => number {
  const known = new Map<string, number>();
  return (name, deviation) => {
    if (!known.has(name)) known.set(name, random.normal());
    return deviation * (known.get(name) as number);
  };
}

export function clicks(context: Features, actions: readonly Action[], means: number[], random: Random): Round {
  const luck = random.uniform();
  return { context, actions, means, rewards: means.map((mean) => Number(luck < mean)) };
}

/** Twelve articles, one of them replaced every 250 requests. About one reader in ten clicks. */
export function news(random: Random): Problem {
  const effect = createEffects(random);
  const article = (index: number) => ({
    id: `article${index}`,
    features: { topic: `topic${random.below(6)}`, format: `format${random.below(3)}` },
  });
  const articles = times(12 + ROUNDS / 250, article);
  const rounds = times(ROUNDS, (round) => {
    const context = {
      segment: `segment${random.below(5)}`,
      device: `device${random.below(2)}`,
      day: `day${random.below(7)}`,
    };
    const actions = articles.slice(Math.floor(round / 250)).slice(0, 12);
    const means = actions.map(({ id, features: { topic, format } }) =>
      sigmoid(
        -2.6 +
          effect(id, 0.4) +
          effect(topic, 0.3) +
          effect(context.segment, 0.3) +
          effect(context.segment + topic, 0.6) +
          effect(context.device + format, 0.3),
      ),
    );
    return clicks(context, actions, means, random);
  });
  return { goal: "conversion", rounds };
}

/** Ten of a thousand products for each shopper, both known by embeddings of six numbers. */
export function products(random: Random): Problem {
  const effect = createEffects(random);
  const embed = () => times(6, () => Number(random.normal().toFixed(3)));
  const catalog = times(1000, (index) => ({ id: `product${index}`, features: { style: embed() } }));
  const rounds = times(ROUNDS, () => {
    const taste = embed();
    const actions = times(10, (shelf) => catalog[100 * shelf + random.below(100)]);
    const means = actions.map(({ features: { style } }) => {
      const worths = style.map(
        (trait, row) =>
          trait *
          (effect(`${row}`, 0.15) + sum(taste.map((liking, column) => liking * effect(`${row} ${column}`, 0.15)))),
      );
      return sigmoid(-2.5 + sum(worths));
    });
    return clicks({ taste }, actions, means, random);
  });
  return { goal: "conversion", rounds };
}

/** Six offers, judged by revenue. Orders are log-normal around 40, and two of the context's fields mean nothing. */
export function offers(random: Random): Problem {
  const effect = createEffects(random);
  const actions = times(6, (index) => ({ id: `offer${index}` }));
  const rounds = times(ROUNDS, () => {
    const [visits, basket] = [random.below(20), Math.round(200 * random.uniform())];
    const [source, country] = [`source${random.below(4)}`, `country${random.below(10)}`];
    const sizes = actions.map(({ id }) => 40 * Math.exp(effect(`size ${id}`, 0.2)));
    const chances = actions.map(
      ({ id }) =>
        0.08 *
        Math.exp(
          effect(id, 0.2) +
            effect(id + source, 0.3) +
            effect(`visits ${id}`, 0.25) * (visits / 6 - 1.6) +
            effect(`basket ${id}`, 0.25) * (basket / 58 - 1.7),
        ),
    );
    const [luck, spend] = [random.uniform(), Math.exp(0.6 * random.normal() - 0.18)];
    return {
      context: { visits, basket, source, country, hour: random.below(24) },
      actions,
      means: chances.map((chance, offer) => Math.min(1, chance) * sizes[offer]),
      rewards: chances.map((chance, offer) => (luck < chance ? spend * sizes[offer] : 0)),
    };
  });
  return { goal: "value", rounds };
}

/** Name the garment, from its picture's principal components. Only the right label earns anything. */
export function garments(file: string, random: Random): Problem {
  const [, ...rows] = Papa.parse<string[]>(readFileSync(file, "utf8"), { skipEmptyLines: true }).data;
  const labels = [...new Set(rows.map(([, label]) => label))];
  const actions = labels.map((_, index) => ({ id: `label${index}` }));
  const shuffled = rows.map((row) => ({ row, key: random.uniform() })).sort((one, other) => one.key - other.key);
  const rounds = shuffled.map(({ row: [, label, ...components] }) => {
    const means = labels.map((other) => Number(other === label));
    const context = Object.fromEntries(components.map((value, index) => [`pc${index + 1}`, Number(value)]));
    return { context, actions, means, rewards: means };
  });
  return { goal: "conversion", rounds };
}
