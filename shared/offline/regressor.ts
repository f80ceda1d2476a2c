// A ranker's regression, fed from a stream of any length. When a batch is full, most of it becomes a summary.
import { entryOf } from "../maps.ts";
import { finish } from "../math/steps.ts";
import type { Action, Features } from "../rank/actions.ts";
import { type Parabolas, summarize } from "../rank/archive.ts";
import type { Scales } from "../rank/features.ts";
import { type FittedRegression, regress } from "../rank/regression.ts";
import { type Sample, shareOfBatch } from "../rank/samples.ts";
import { measureScales } from "../rank/scales.ts";
import type { TrainedModel } from "../rank/schema.ts";
import { toTrainedModel } from "../rank/weights.ts";

/** What is left of the rows that are no longer held. */
export interface Summary {
  readonly scales: Scales;
  readonly parabolas: Parabolas;
}

export interface Fitted {
  readonly regression: FittedRegression;
  readonly model: TrainedModel;
}

export interface Regressor {
  /** `weight` is how many observations this one counts as. */
  add(context: Features, action: Action, outcome: number, weight: number): void;
  fit(): Fitted;
}

interface Cell {
  readonly sample: Sample;
  readonly share: number;
  trials: number;
  total: number;
  squares: number;
}

/** The rest stays, so that the last batch is never too small to tell the outcomes' spread. */
const RETIRED_SHARE = 7 / 8;

export function summaryOf({ regression, model }: Fitted, rows = regression.observations.length): Summary {
  return { scales: model.scales, parabolas: summarize(regression, rows, 0) };
}

export function createRegressor(link: TrainedModel["link"], earlier?: Summary): Regressor {
  const cells = new Map<string, Cell>();
  let filled = 0;
  let summary = earlier;
  let previous: FittedRegression | undefined;

  function fit(): Fitted {
    const observations = [...cells.values()].map((cell) => ({ ...cell }));
    const samples = observations.map(({ sample }) => sample);
    const scales = measureScales(samples, summary?.scales);
    const target = link === "logistic" ? "chance" : "reward";
    previous = finish(regress({ observations, target, scales, parabolas: summary?.parabolas, previous }));
    return { regression: previous, model: toTrainedModel(previous, scales) };
  }

  function retire(): void {
    const count = Math.ceil(RETIRED_SHARE * cells.size);
    summary = summaryOf(fit(), count);
    for (const [key, { share }] of [...cells].slice(0, count)) {
      cells.delete(key);
      filled -= share;
    }
  }

  return {
    fit,
    add(context, action, outcome, weight) {
      if (filled >= 1) retire();
      const key = JSON.stringify([context, action]);
      const cell = entryOf(cells, key, () => {
        const sample = { context, action, at: 0, trials: 1, rewards: [] };
        const share = shareOfBatch(sample, key.length);
        filled += share;
        return { sample, share, trials: 0, total: 0, squares: 0 };
      });
      cell.trials += weight;
      cell.total += weight * outcome;
      cell.squares += weight * outcome ** 2;
    },
  };
}
