// The limits on files, as docs/limits.md and docs/search.md state them.
import { expect, test } from "vitest";
import * as z from "zod";
import { infer } from "../../cli/commands/goal-infer.ts";
import { readJson } from "../../cli/files/json.ts";
import { evaluate } from "../../library/evaluate.ts";
import { createDetailsPacker } from "../../shared/catalog/details.ts";
import { applyChanges, NO_EDITS } from "../../shared/catalog/edits.ts";
import { importList } from "../../shared/catalog/import.ts";
import { arrange } from "../../shared/goals/search/log.ts";
import { startFromTest } from "../../shared/offline/past-test.ts";
import { parseTable } from "../../shared/table/table.ts";
import { fileOf, times } from "../support/logs.ts";
import { scratchFiles } from "../support/scratch-files.ts";

const file = scratchFiles();
const MEGABYTE = 2 ** 20;

const slate = (slots: number) =>
  `slates shared 1 |\n${times(slots, (slot) => `slates action ${slot} |\n`).join("")}${"slates slot 0:1 |\n".repeat(slots)}`;
const visit = (context: number) => ({
  layout: { title: String(context % 2) },
  context: { city: String(context) },
  propensity: 0.5,
  events: new Map(),
  outcome: 0,
});
const item = (id: number) => ({ id: String(id), embedding: [id] });

function pin(count: number) {
  const items = times(count, (id) => ({ id: String(id), pinned: true }));
  return applyChanges(importList(times(count, item)), NO_EDITS, { items, remove: [] });
}

test.each([
  [1000, "slots of a slate", (count) => evaluate(fileOf(slate(count))), "from 0 to 999"],
  [500, "contexts of a search", (count) => arrange(times(count, visit)), "the limit is 500"],
  [
    100,
    "attributes",
    (count) => importList([{ ...item(0), attributes: Object.fromEntries(times(count, (name) => [name, 1])) }]),
    "at most 100",
  ],
  [100, "pins", pin, "Pin at most 100"],
  [
    32 * MEGABYTE,
    "bytes of JSON",
    (count) => readJson(file("large.json", "1".padEnd(count)), z.number(), "a number"),
    "larger than 32 MB",
  ],
])("%i %s are taken, and one more is refused", async (limit, _, use, message) => {
  expect(await use(limit)).toBeDefined();
  await expect(async () => use(limit + 1)).rejects.toThrow(message);
});

test("a catalog holds 256 MB of details, and no more", () => {
  const packer = createDetailsPacker();
  const title = "a".repeat(MEGABYTE - JSON.stringify({ title: "" }).length);
  times(256, () => packer.add({ title }));
  expect(() => packer.add({})).toThrow("pass 256 MB");
});

test.each(["cb", "jsonl"] as const)("a line of %s that never ends is refused", async (format) => {
  const piece = Buffer.alloc(MEGABYTE, "a");
  function* endless() {
    for (;;) yield piece;
  }
  await expect(evaluate(endless, { format })).rejects.toThrow("line 1: The line is longer than 16 MB");
});

test("a past test is refused at its 200,001st layout", async () => {
  const template = {
    id: "banner",
    slots: [{ id: "title", variants: [{ id: "0" }] }],
    goal: { event: "purchase", type: "conversion" },
  } as const;
  const table = await parseTable(fileOf(`title,purchase\n${times(200_001, (row) => `${row},0\n`).join("")}`)());
  await expect(startFromTest(template, table)).rejects.toThrow("line 200002: This makes more than 200,000 layouts");
});

test("a goal's file is refused past 2,000,000 rows, before its columns are looked at", async () => {
  const journeys = file("journeys.csv", `unknown\n${"a\n".repeat(2_000_001)}`);
  await expect(infer(journeys, { url: "", anchor: "leave", discount: 0.9 })).rejects.toThrow(
    "more than 2,000,000 rows",
  );
});
