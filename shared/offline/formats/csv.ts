// A table with a row for each decision. The actions on offer are all those that it names.
import { InputError } from "../../errors.ts";
import { entryOf } from "../../maps.ts";
import { parseTable, type Row, type Table } from "../../table/table.ts";
import type { Source } from "../../table/text.ts";
import { isMissing } from "../../table/words.ts";
import { addOption, checkNumber, checkPropensity, createExample, createSlot, type Log } from "../example.ts";
import { createVocabulary, put } from "../vocabulary.ts";

/** By default, each is found by its usual names. */
export interface Columns {
  readonly action?: string;
  readonly reward?: string;
  readonly propensity?: string;
  /**
   * What was known before the choice; a "*" at the end of a name stands for any text. None is assumed, because a
   * column that was filled in afterwards, such as revenue, would bias the reward model unnoticed.
   */
  readonly context?: readonly string[];
}

const ACTION_NAMES = ["action", "choice", "item_id", "item", "arm", "variant"];
const EVENT_NAMES = ["click", "clicked", "conversion", "conversions", "converted"];
const PROPENSITY_NAMES = ["propensity", "propensity_score", "pscore", "probability"];

/** A table may count several events. Unless a column has one of the `sure` names, only the user knows which is meant. */
export function rewardColumn(table: Table, sure: readonly string[] = []): number {
  const named = table.find("reward", ...sure);
  if (named !== undefined) return named;
  const events = EVENT_NAMES.filter((name) => table.find(name) !== undefined);
  if (events.length < 2) return table.column("reward", ...events);
  throw new InputError({ field: "--reward", message: `It could be the column ${events.join(" or ")}. Name one.` });
}

function contextColumns(table: Table, names: readonly string[], taken: readonly number[]): number[] {
  const columns = names.flatMap((name) => {
    const prefix = name.slice(0, -1).toLowerCase();
    const matches = table.columns.flatMap((each, column) => (each.toLowerCase().startsWith(prefix) ? [column] : []));
    return name.endsWith("*") && matches.length > 0 ? matches : [table.column(name)];
  });
  return [...new Set(columns)].filter((column) => !taken.includes(column));
}

/** A stray word among numbers is a fault to name, and no reason to take each number for a category. */
function holdsNumbers({ sample, isNumber }: Table, column: number): boolean {
  const cells = sample.map((row) => row.cells[column] ?? "").filter((cell) => !isMissing(cell));
  return cells.filter(isNumber).length > 0.95 * cells.length;
}

export async function openCsv(source: Source, names: Columns): Promise<Log> {
  const first = await parseTable(source());
  const action = first.column(...(names.action ? [names.action] : ACTION_NAMES));
  const reward = names.reward ? first.column(names.reward) : rewardColumn(first);
  const propensity = first.column(...(names.propensity ? [names.propensity] : PROPENSITY_NAMES));
  const context = contextColumns(first, names.context ?? [], [action, reward, propensity]).map((column) => {
    return { column, field: first.columns[column], isNumber: holdsNumbers(first, column) };
  });
  const vocabulary = createVocabulary();
  const all = createSlot(true);
  const positions = new Map<string, number>();
  const named = new Map<string, number>();
  const spare = !names.context && first.columns.length > 3;
  const remarks = spare ? ["No column was used as context. Name those known before each choice with --context."] : [];
  let unread: Table | undefined = first;

  function admit(name: string, line: number): number {
    const known = positions.get(name);
    if (known !== undefined) return known;
    put(addOption(all, name, line), vocabulary.idOf("", name), 1);
    positions.set(name, all.count - 1);
    return all.count - 1;
  }

  return {
    format: "csv",
    vocabulary,
    get remarks() {
      return [...remarks, ...first.remarks];
    },
    async read({ wants, visit }) {
      const table = unread ?? (await parseTable(source()));
      unread = undefined;
      const example = Object.assign(createExample(), { labelled: true, slots: [all] });
      let row: Row;
      example.column = (name) => {
        const column = entryOf(named, name, () => table.column(name));
        return table.number(row, column);
      };
      await table.each((next) => {
        row = next;
        const { line } = row;
        all.choice = admit(table.name(row, action), line);
        example.index++;
        if (!wants()) return;
        all.propensity = checkPropensity(table.number(row, propensity), line);
        example.line = line;
        example.reward = checkNumber(table.amount(row, reward), "The reward", line);
        example.context.size = 0;
        for (const { column, field, isNumber } of context) {
          const cell = table.text(row, column);
          if (!cell || (isNumber && isMissing(cell))) continue;
          const value = isNumber ? checkNumber(table.number(row, column), `"${field}"`, line) : 1;
          put(example.context, vocabulary.idOf(field, isNumber ? undefined : cell.normalize()), value);
        }
        visit(example);
      });
    },
  };
}
