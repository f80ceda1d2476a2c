import type { ReactNode } from "react";
import type { Interval } from "../../../shared/evidence/report-schema.ts";
import { describeRange } from "../report/verdict.tsx";
import { signedWholePercent } from "../ui/format.ts";

interface Cell extends Interval {
  readonly row: string;
  readonly column: string;
  readonly isRuledOut: boolean;
}

const MOST_A_SIDE = 8;
/** More columns than this have their names on end. */
const MOST_LEVEL_NAMES = 4;
/** A change of this size gets the full colour. The scale is fixed, so that small effects stay pale. */
const STRONG = 0.3;

function Tile({ cell }: { cell: Cell | undefined }): ReactNode {
  if (!cell || cell.isRuledOut) return <td className="tile">{cell ? "never" : "–"}</td>;
  const { estimate, low, high } = cell;
  const strength = Math.min(1, Math.abs(estimate) / STRONG) * 50;
  const background = `color-mix(in oklab, var(${estimate < 0 ? "--series-2" : "--series-1"}) ${strength}%, var(--wash))`;
  return (
    <td className="tile" style={{ background }} title={`Range: ${describeRange(cell)}`}>
      {signedWholePercent(estimate)}
      {(low > 0 || high < 0) && " ★"}
    </td>
  );
}

/** The rows or columns with the strongest cells, as many as can be read, in their own order. */
function strongest(cells: readonly Cell[], side: "row" | "column"): string[] {
  const namesOf = (some: readonly Cell[]): string[] => [...new Set(some.map((cell) => cell[side]))];
  const ranked = namesOf(cells.toSorted((left, right) => Math.abs(right.estimate) - Math.abs(left.estimate)));
  return namesOf(cells).filter((name) => ranked.indexOf(name) < MOST_A_SIDE);
}

export function HeatMap({ label, cells }: { label: string; cells: readonly Cell[] }): ReactNode {
  const [rows, columns] = [strongest(cells, "row"), strongest(cells, "column")];
  return (
    <>
      <table className={columns.length > MOST_LEVEL_NAMES ? "heat-map crowded" : "heat-map"} aria-label={label}>
        <thead>
          <tr>
            <td />
            {columns.map((column) => (
              <th key={column} scope="col">
                <span>{column}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row}>
              <th scope="row">{row}</th>
              {columns.map((column) => (
                <Tile key={column} cell={cells.find((cell) => cell.row === row && cell.column === column)} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length * columns.length < cells.length && (
        <p className="hint">These are the variants with the strongest pairs.</p>
      )}
    </>
  );
}
