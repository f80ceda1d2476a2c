import type { ReactNode } from "react";
import { Area, CartesianGrid, ComposedChart, Line, ReferenceLine, Tooltip, XAxis, YAxis } from "recharts";
import type { Report } from "../../../shared/evidence/report-schema.ts";
import { describeRange } from "../report/verdict.tsx";
import { counted, signedPercent, signedWholePercent } from "../ui/format.ts";
import { FRAME, GRID, PERCENT_AXIS, STILL, timeAxis, tooltip } from "./frame.tsx";

/** About five round values that span the range. Unlike the library's, on a fixed domain these always include zero. */
function roundTicks(lowest: number, highest: number): number[] {
  const rough = Math.max(0.01, (highest - lowest) / 6);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((multiple) => multiple * power >= rough) ?? 10);
  const first = Math.floor(lowest / step);
  return Array.from({ length: Math.ceil(highest / step) - first + 1 }, (_, index) => (first + index) * step);
}

export function LiftChart({ history }: Pick<Report, "history">): ReactNode {
  const rows = history.flatMap(({ at, visitors, lift }) => (lift ? { at, visitors, ...lift } : []));
  if (rows.length < 2) return <p className="blank">This chart starts once there are enough conversions to compare.</p>;
  // The first ranges are so wide that they would flatten the rest, so the latest one sets the scale.
  const { low, high } = rows[rows.length - 1];
  const estimates = rows.slice(Math.floor(rows.length / 4)).map(({ estimate }) => estimate);
  const floor = Math.min(-1, low);
  const lowest = Math.max(floor, Math.min(0, low - (high - low) / 4, ...estimates));
  const highest = Math.max(0, high + (high - low) / 4, ...estimates);
  const ticks = roundTicks(lowest, highest);
  return (
    <ComposedChart {...FRAME} height={300} data={rows} aria-label="Lift over time">
      <CartesianGrid {...GRID} />
      <XAxis {...timeAxis(rows.map(({ at }) => at))} />
      <YAxis
        {...PERCENT_AXIS}
        domain={[Math.max(floor, ticks[0]), ticks[ticks.length - 1]]}
        ticks={ticks}
        allowDataOverflow
        tickFormatter={(value) => signedWholePercent(value)}
      />
      <Area
        {...STILL}
        dataKey={({ low, high }) => [low, high]}
        stroke="none"
        fill="var(--accent)"
        fillOpacity={0.14}
        activeDot={false}
      />
      <ReferenceLine y={0} stroke="var(--muted)" strokeDasharray="4 4" />
      <Line {...STILL} dataKey="estimate" stroke="var(--accent)" strokeWidth={2} dot={false} />
      <Tooltip
        {...tooltip<(typeof rows)[number]>((row) => [
          `Lift: ${signedPercent(row.estimate)}`,
          `Range: ${describeRange(row)}`,
          counted(row.visitors, "visitor"),
        ])}
      />
    </ComposedChart>
  );
}
