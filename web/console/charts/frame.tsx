// What the charts over time share. Their colours are the style sheet's, so they follow the light and dark themes.
import type { ReactNode } from "react";
import { DAY, MINUTE } from "../../../shared/time.ts";
import { dateAndTime, day, dayAndHour, minute, second } from "../ui/format.ts";

export const MOST_SERIES = 8;

export const seriesColor = (index: number): string => `var(--series-${index})`;

const AXIS = { stroke: "var(--line)", tick: { fill: "var(--muted)", fontSize: 12 }, tickLine: false } as const;
export const VALUE_AXIS = { ...AXIS, axisLine: false, width: "auto" } as const;
/** Measuring the labels takes a second drawing of the chart, and percentages need none. */
export const PERCENT_AXIS = { ...VALUE_AXIS, width: 56 } as const;
export const GRID = { stroke: "var(--line)", vertical: false } as const;

/** A report is read again every few seconds, and a chart that animated each time would never rest. */
export const STILL = { isAnimationActive: false } as const;

export const FRAME = { responsive: true, width: "100%", height: 260, margin: { top: 8, right: 12 } } as const;

export function timeAxis(times: readonly number[]) {
  const span = (times.at(-1) ?? 0) - times[0];
  const format = span > 5 * DAY ? day : span > DAY ? dayAndHour : span > 10 * MINUTE ? minute : second;
  const domain = ["dataMin", "dataMax"];
  const tickFormatter = (at: number): string => format(at);
  return { ...AXIS, dataKey: "at", type: "number", scale: "time", domain, minTickGap: 48, tickFormatter } as const;
}

/** Props for a `Tooltip` that describes the row under the pointer, or the one that the arrow keys reached. */
export function tooltip<Row extends { at: number }>(describe: (row: Row) => string[]) {
  function content({ payload }: { payload: readonly { payload?: Row }[] }): ReactNode {
    const row = payload[0]?.payload;
    if (!row) return null;
    return (
      <div className="tip" role="status">
        <strong>{dateAndTime(row.at)}</strong>
        {describe(row).map((line) => (
          <p key={line}>{line}</p>
        ))}
      </div>
    );
  }
  return { ...STILL, content, cursor: { stroke: "var(--line-strong)" } };
}

export function Legend({ names }: { names: readonly string[] }): ReactNode {
  return (
    <ul className="legend">
      {names.map((name, index) => (
        <li key={name}>
          <span style={{ background: seriesColor(index) }} /> {name}
        </li>
      ))}
    </ul>
  );
}
