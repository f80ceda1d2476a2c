import { type ReactNode, useState } from "react";
import type { Interval } from "../../../shared/evidence/report-schema.ts";
import { describeRange } from "../report/verdict.tsx";
import { signedWholePercent } from "../ui/format.ts";
import { RangeBar } from "./range-bar.tsx";

interface Effect extends Interval {
  readonly slot: string;
  readonly name: string;
  readonly leading: boolean;
}

const ROWS_AT_FIRST = 8;
/** The scale reaches at least this far from zero, so that small effects look small. */
const LEAST_REACH = 0.1;

function SlotEffects(props: { slot: string; effects: readonly Effect[]; scale: [number, number] }): ReactNode {
  const { slot, effects, scale } = props;
  const [showsAll, setShowsAll] = useState(false);
  const ranked = effects.toSorted((left, right) => right.estimate - left.estimate);
  const shown = ranked.filter(({ leading }, rank) => showsAll || leading || rank < ROWS_AT_FIRST);
  return (
    <div>
      <h3>{slot}</h3>
      <ul className="effects" aria-label={`Variants of ${slot}`}>
        {shown.map((effect) => (
          <li key={effect.name} className={effect.leading ? "info" : "neutral"}>
            <span className="grow">{effect.name}</span>
            <strong>{signedWholePercent(effect.estimate)}</strong>
            <span className="hint">{describeRange(effect, signedWholePercent)}</span>
            <RangeBar interval={effect} scale={scale} />
          </li>
        ))}
      </ul>
      {effects.length > ROWS_AT_FIRST && (
        <button type="button" className="quiet" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? "Show the best" : `Show all ${effects.length}`}
        </button>
      )}
    </div>
  );
}

/** The variants of each slot, best first, all on the same scale. */
export function EffectsBySlot({ effects }: { effects: readonly Effect[] }): ReactNode {
  const lowest = Math.min(-LEAST_REACH, ...effects.map(({ low }) => low));
  const highest = Math.max(LEAST_REACH, ...effects.map(({ high }) => high));
  return (
    <div className="multiples">
      {[...new Set(effects.map(({ slot }) => slot))].map((slot) => (
        <SlotEffects
          key={slot}
          slot={slot}
          effects={effects.filter((each) => each.slot === slot)}
          scale={[lowest, highest]}
        />
      ))}
    </div>
  );
}
