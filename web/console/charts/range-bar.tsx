import type { ReactNode } from "react";
import type { Interval } from "../../../shared/evidence/report-schema.ts";

interface RangeProps {
  readonly interval: Interval;
  /** The values at the bar's two ends. */
  readonly scale: readonly [from: number, to: number];
  /** What stands under the mark at zero. */
  readonly zero?: string;
}

/** An estimate and its range, against zero. It repeats figures that stand beside it, so a screen reader skips it. */
export function RangeBar({ interval: { estimate, low, high }, scale: [from, to], zero }: RangeProps): ReactNode {
  const place = (value: number): string => `${(100 * (value - from)) / (to - from)}%`;
  return (
    <div className="range" aria-hidden="true">
      <span className="range-band" style={{ left: place(low), width: place(from + high - low) }} />
      <span className="range-zero" style={{ left: place(0) }}>
        {zero}
      </span>
      <span className="range-estimate" style={{ left: place(estimate) }} />
    </div>
  );
}
