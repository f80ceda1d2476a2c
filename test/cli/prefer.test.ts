import fc from "fast-check";
import { expect, test } from "vitest";
import { prefer } from "../../cli/commands/prefer.ts";
import { sigmoid } from "../../shared/math/logistic.ts";
import { createRandom } from "../../shared/math/random.ts";
import { scratchFiles } from "../support/scratch-files.ts";

const file = scratchFiles();
type Result = [winner: number | string, loser: number | string, count: number];

const score = (results: Result[], mode: "bradley-terry" | "elo" = "bradley-terry") =>
  prefer(file("results.csv", ["winner,loser,count", ...results].join("\n")), mode);

/** Zermelo's iteration, which shares nothing with the product's Newton steps. */
function zermelo(results: [number, number, number][], size: number): number[] {
  const strengths = Array(size).fill(1);
  for (let round = 0; round < 2000; round++) {
    const [wins, expected] = [Array(size).fill(0), Array(size).fill(0)];
    for (const [winner, loser, count] of results) {
      wins[winner] += count;
      for (const item of [winner, loser]) expected[item] += count / (strengths[winner] + strengths[loser]);
    }
    for (const item of strengths.keys()) strengths[item] = wins[item] / expected[item];
  }
  const logs = strengths.map(Math.log);
  return logs.map((each) => each - logs.reduce((sum, other) => sum + other) / size);
}

test("scores match an independent maximum-likelihood fit wherever that exists", async () => {
  const result = fc
    .tuple(fc.nat(5), fc.nat(5), fc.integer({ min: 1, max: 20 }))
    .filter(([winner, loser]) => winner !== loser);
  const cycle = [0, 1, 2, 3, 4, 5].map((item): [number, number, number] => [item, (item + 1) % 6, 1]);
  await fc.assert(
    fc.asyncProperty(fc.array(result), async (more) => {
      const { scores, notes } = await score([...cycle, ...more]);
      expect(Object.values(scores)).toEqual(zermelo([...cycle, ...more], 6).map((each) => expect.closeTo(each, 4)));
      expect(notes).toEqual([]);
    }),
    { seed: 1, numRuns: 15 },
  );
});

test("among thousands of items, each one's expected wins still equal its wins", async () => {
  const [random, size] = [createRandom(1), 1500];
  const results = Array.from(
    { length: 8 * size },
    (_, index): Result => [
      index % size,
      (index + 1 + (index < size ? 0 : random.below(size - 1))) % size,
      1 + random.below(5),
    ],
  );
  const { scores, intervals } = await score(results);
  const surplus = Array(size).fill(0);
  for (const [winner, loser, count] of results) {
    surplus[winner] += count * sigmoid(scores[loser] - scores[winner]);
    surplus[loser] -= count * sigmoid(scores[loser] - scores[winner]);
  }
  expect(Math.max(...surplus.map(Math.abs))).toBeLessThan(1e-3);
  expect(intervals[0].high - intervals[0].low).toBeGreaterThan(0.5);
});

test("two items get the textbook score and interval", async () => {
  const { scores, intervals } = await score([
    ["a", "b", 30],
    ["b", "a", 10],
  ]);
  expect(scores.a).toBeCloseTo(Math.log(3) / 2, 6);
  expect(intervals.a.high - scores.a).toBeCloseTo((1.96 * Math.sqrt(1 / 30 + 1 / 10)) / 2, 4);
});

test("an unbeaten item gets a finite score and a note, and leaves the others' gap as it was", async () => {
  const { scores, notes } = await score([
    ["a", "b", 30],
    ["b", "a", 10],
    ["__proto__", "a", 5],
  ]);
  expect(scores.a - scores.b).toBeCloseTo(Math.log(3), 5);
  expect(Object.keys(scores)).toEqual(["__proto__", "a", "b"]);
  expect(notes).toEqual([expect.stringContaining('Unbeaten: "__proto__"')]);
});

test("any results give finite scores and intervals", async () => {
  const result = fc
    .tuple(fc.nat(7), fc.nat(7), fc.constantFrom(0, 0.5, 1, 3, 1e6))
    .filter(([winner, loser]) => winner !== loser);
  await fc.assert(
    fc.asyncProperty(fc.array(result, { minLength: 1 }), async (results) => {
      const { scores, intervals } = await score(results);
      const numbers = [...Object.values(scores), ...Object.values(intervals).flatMap(Object.values)];
      return numbers.every(Number.isFinite);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test("unconnected groups, and a league that never lost to another, are named", async () => {
  const even = (one: string, other: string): Result[] => [
    [one, other, 1],
    [other, one, 1],
  ];
  const { notes } = await score([...even("a", "b"), ...even("c", "d"), ["a", "c", 2], ...even("x", "y")]);
  expect(notes).toEqual([expect.stringContaining("2 unconnected groups"), expect.stringContaining('with "a", "b"')]);
});

test("Elo moves 16 points between equals, and favours whoever won last", async () => {
  expect((await score([["a", "b", 1]], "elo")).ratings).toEqual({ a: expect.closeTo(1516), b: expect.closeTo(1484) });
  const { scores } = await score(
    [
      ["a", "b", 1e12],
      ["b", "a", 1e12],
    ],
    "elo",
  );
  expect(scores.b).toBeGreaterThan(scores.a);
});

test("Rasch reads a row for each answer or for each person alike, and finds the hard item", async () => {
  const people = { ann: [1, 1, 0], bob: [1, 0, 0], cy: [1, 0, 1], di: [0, 1, 0], easy: [1, "", 0] };
  const items = ["easy", "fair", "hard"];
  const wide = [["Name", ...items], ...Object.entries(people).map((entry) => entry.flat())];
  const long = [
    ["person", "item", "correct"],
    ...Object.entries(people).flatMap(([name, row]) => row.map((each, item) => [name, items[item], each])),
  ];
  const [one, other] = await Promise.all(
    [wide, long].map((rows, index) => prefer(file(`${index}.csv`, rows.join("\n")), "rasch")),
  );
  expect(one).toEqual(other);
  expect(Object.keys(one.scores)).toEqual(["hard", "fair", "easy"]);
  expect(Object.values(one.scores).reduce((sum, each) => sum + each)).toBeCloseTo(0);
  expect(one.people.scores.ann).toBeCloseTo(one.people.scores.cy);
});

test("a matrix of answers needs no column of names, and may have totals and remarks", async () => {
  const { scores, people } = await prefer(
    file("bare.csv", "q1,q2,Total,notes\n1,0,1,late\n1,0,1,\n0,1,1,\n1,1,2,"),
    "rasch",
  );
  expect([Object.keys(scores), Object.keys(people.scores).length]).toEqual([["q2", "q1"], 4]);
});

test.each([
  ["winner,loser\na,b\na,a", 'line 3: "a" is both'],
  ["winner,loser,count\na,b,-1", "line 2: The count is -1"],
  ["winner,loser,count\na,b,1\n,b,1", 'line 3: The empty cell in column "winner"'],
  ["first,second\na,b", 'No column is called "winner"'],
  ["winner,loser", "nothing to score"],
])("%j is refused with its cause", async (text, cause) => {
  await expect(prefer(file("bad.csv", text), "bradley-terry")).rejects.toThrow(cause);
});
