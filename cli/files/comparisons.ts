// Reads the files that `slotwise prefer` scores.
import { badLine } from "../../shared/table/text.ts";
import { flagOf, isMissing } from "../../shared/table/words.ts";
import type { Row, Table } from "./table.ts";

type OnResult = (winner: string, loser: string, count: number) => void;
type OnAnswer = (person: string, item: string, correct: boolean) => void;

const MAX_COUNT = 1e12;
const TOTAL = /\b(total|sum|score)\b/i;
const ANSWERS = new Map(Object.entries({ right: true, correct: true, wrong: false, incorrect: false }));

export function readResults(table: Table, onResult: OnResult): Promise<void> {
  const [winners, losers, counts] = [table.column("winner"), table.column("loser"), table.find("count")];
  return table.each((row) => {
    const [winner, loser] = [table.name(row, winners), table.name(row, losers)];
    const count = counts === undefined ? 1 : table.count(row, counts);
    if (winner === loser) {
      throw badLine(row.line, `${JSON.stringify(winner)} is both winner and loser; name two different items.`);
    }
    if (count < 0 || count > MAX_COUNT) {
      throw badLine(row.line, `The count is ${count}; give one from 0 to a trillion.`);
    }
    onResult(winner, loser, count);
  });
}

/** Undefined where the item was not answered. */
function answerIn(table: Table, row: Row, column: number): boolean | undefined {
  const cell = table.text(row, column);
  return isMissing(cell) ? undefined : (ANSWERS.get(cell.toLowerCase()) ?? table.flag(row, column));
}

function readRowsOfAnswers(table: Table, items: number, onAnswer: OnAnswer): Promise<void> {
  const [people, answers] = [table.column("person"), table.column("correct", "response", "score")];
  return table.each((row) => {
    const correct = answerIn(table, row, answers);
    if (correct !== undefined) onAnswer(table.name(row, people), table.name(row, items), correct);
  });
}

/** A column of totals, or of other text such as remarks, is no item. Without a column of names, people go by their line. */
function readRowsOfPeople(table: Table, onAnswer: OnAnswer): Promise<void> {
  const cellsOf = (column: number) =>
    table.sample.map(({ cells }) => cells[column] ?? "").filter((cell) => !isMissing(cell));
  const isAnswer = (cell: string) =>
    /^[01]([.,]0+)?$/.test(cell) || ANSWERS.has(cell.toLowerCase()) || flagOf(cell) !== undefined;
  const isText = (column: number) =>
    cellsOf(column).length > 0 && !cellsOf(column).some((cell) => isAnswer(cell) || table.isNumber(cell));
  const people = table.find("person", "id", "name") ?? (cellsOf(0).every(isAnswer) ? undefined : 0);
  const isTotal = (column: number) => TOTAL.test(table.columns[column]) && !cellsOf(column).every(isAnswer);
  const items = [...table.columns.keys()].filter((column) => column !== people && !isText(column) && !isTotal(column));
  return table.each((row) => {
    const person = people === undefined ? `line ${row.line}` : table.name(row, people);
    for (const column of items) {
      const correct = answerIn(table, row, column);
      if (correct !== undefined) onAnswer(person, table.columns[column], correct);
    }
  });
}

/** One row for each answer or, without an `item` column, one row for each person and one column for each item. */
export function readAnswers(table: Table, onAnswer: OnAnswer): Promise<void> {
  const items = table.find("item");
  return items === undefined ? readRowsOfPeople(table, onAnswer) : readRowsOfAnswers(table, items, onAnswer);
}
