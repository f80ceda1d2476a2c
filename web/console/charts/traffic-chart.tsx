import type { ReactNode } from "react";
import { Area, AreaChart, Tooltip, XAxis, YAxis } from "recharts";
import type { Report } from "../../../shared/evidence/report-schema.ts";
import { percent } from "../ui/format.ts";
import { FRAME, Legend, MOST_SERIES, PERCENT_AXIS, STILL, seriesColor, timeAxis, tooltip } from "./frame.tsx";

interface Series {
  readonly variant: string;
  readonly decisions: readonly number[];
}

const sum = (counts: readonly number[]): number => counts.reduce((total, count) => total + count, 0);

/** More bands than colours cannot be told apart, so the least shown are pooled. */
function pooled(all: readonly Series[]): readonly Series[] {
  if (all.length <= MOST_SERIES) return all;
  const rest = all.toSorted((left, right) => sum(right.decisions) - sum(left.decisions)).slice(MOST_SERIES - 1);
  const decisions = rest[0].decisions.map((_, period) => sum(rest.map((each) => each.decisions[period])));
  return [...all.filter((each) => !rest.includes(each)), { variant: `${rest.length} others`, decisions }];
}

export function TrafficChart({ traffic, slot }: { traffic: Report["traffic"]["recent"]; slot: string }): ReactNode {
  const series = pooled(traffic.variants.filter((each) => each.slot === slot));
  const rows = traffic.starts.flatMap((at, period) => {
    const total = traffic.decisions[period];
    return total > 0 ? { at, shares: series.map(({ decisions }) => decisions[period] / total) } : [];
  });
  if (rows.length === 0) return <p className="blank">No visitor has been shown a variant yet.</p>;
  // An area needs two points.
  if (rows.length === 1) rows.push({ ...rows[0], at: rows[0].at + traffic.periodMs });
  return (
    <>
      <AreaChart {...FRAME} height={230} data={rows} aria-label={`Traffic to the variants of ${slot}`}>
        <XAxis {...timeAxis(rows.map(({ at }) => at))} />
        <YAxis {...PERCENT_AXIS} domain={[0, 1]} allowDataOverflow tickFormatter={(share) => percent(share)} />
        {series.map(({ variant }, index) => (
          <Area
            {...STILL}
            key={variant}
            dataKey={({ shares }) => shares[index]}
            stackId="traffic"
            stroke="var(--surface)"
            fill={seriesColor(index)}
            fillOpacity={0.9}
            activeDot={false}
          />
        ))}
        <Tooltip
          {...tooltip<(typeof rows)[number]>(({ shares }) =>
            series.map(({ variant }, index) => `${variant}: ${percent(shares[index])}`),
          )}
        />
      </AreaChart>
      <Legend names={series.map(({ variant }) => variant)} />
    </>
  );
}
