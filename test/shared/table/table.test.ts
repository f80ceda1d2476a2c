import fc from "fast-check";
import Papa from "papaparse";
import { describe, expect, it } from "vitest";
import { parseTable } from "../../../shared/table/table.ts";
import { linesOf } from "../../../shared/table/text.ts";

async function all<Value>(values: AsyncIterable<Value>) {
  const list: Value[] = [];
  for await (const value of values) list.push(value);
  return list;
}

async function prices(file: string | Buffer) {
  const table = await parseTable([Buffer.from(file)]);
  const [name, price] = [table.column("name"), table.column("unit price")];
  return (await all(table.batches)).flat().map((row) => [table.name(row, name), table.number(row, price)]);
}

describe("a table", () => {
  it.each([
    ["commas", "name,unit price\nCafé,1234.5\nTea,0.25\n"],
    ["semicolons and decimal commas", "name;unit price\r\nCafé;1.234,5\r\nTea;0,25"],
    ["tabs and bare returns", "name\tunit price\rCafé\t1 234.5\rTea\t25%\r"],
    ["a title and empty rows", 'Prices for May\n\nName,Unit_Price\n,\nCafé,"$1,234.50"\n\nTea, .25 \n'],
    ["a title padded by a spreadsheet", "Prices;\n;\nNAME;UNIT PRICE\nCafé;1234,5\nTea;2,5E-1\n"],
    ["a separator hint and a byte order mark", "\uFEFFsep=|\nname|unit price\nCafé|1234.5\nTea|0.25\n"],
    ["a row of totals and wide digits", "name,shop,unit price\nCafé,a,１２３４．５\nTea,b,0.25\nTotal,,1234.75\n"],
    ["a separator after each row", "name,unit price\nCafé,1234.5,\nTea,0.25,\n"],
    ["headings over the header", "Item,,Money\nname,shop,unit price\nCafé,a,1234.5\nTea,b,0.25\n"],
    ["two files joined", "name,unit price\nCafé,1234.5\n\uFEFFname,unit price\nTea,0.25\n"],
    ["a full row of totals", "name,unit price\nCafé,1234.5\nTea,0.25\nTotal,1234.75\n"],
    ["accents typed apart", "name,unit price\nCafe\u0301,1234.5\nTea,0.25\n"],
    ["UTF-16", Buffer.from("\uFEFFname\tunit price\r\nCafé\t1234.5\r\nTea\t0.25\r\n", "utf16le")],
  ])("reads the same with %s", async (_, file) => {
    expect(await prices(file)).toEqual([
      ["Café", 1234.5],
      ["Tea", 0.25],
    ]);
  });

  it.each([
    ["", "The file is empty."],
    ["name,cost\nTea,1\n", 'line 1: No column is called "unit price". The columns are: name, cost.'],
    ["name,Name ,unit price,name\nTea,a,1,b\n", 'line 1: More than one column is called "name"'],
    ['name,unit price\n"Green\ntea",1\n\nMilk,free\n', 'line 5: "free" in column "unit price" is not a number.'],
    ["name,unit price\nTea,1e999\n", 'line 2: "1e999" in column "unit price" is not a number.'],
    ["name;unit price\nTea;1,234\n", 'line 2: "1,234" in column "unit price" could be 1234 or 1.234.'],
    ["name;unit price\nTea;1.234\n", 'line 2: "1.234" in column "unit price" could be 1.234 or 1234.'],
    ["name,unit price\nTea,1\nMilk,1,5\nJam,2\n", "line 3: The row has 3 cells, but the header has 2."],
    ["name,unit price\nTea,1\n5\nJam,2\n", "line 3: The row has 1 cells, but the header has 2."],
    ['name,unit price\nTea,1\n"Milk,2\nJam,3\n', "line 3: A quoted cell is not closed"],
    [Buffer.from("name,unit price\nCafé,1\n", "latin1"), 'Save it as "CSV UTF-8"'],
  ])("names what is wrong with %j", async (file, message) => {
    await expect(prices(file)).rejects.toThrow(message);
  });

  it.each([
    ["number", ["(1.5)", "1.5-", "−1.5", "($1.50)"], -1.5],
    ["count", ["9,000", "9.000", "9 000", "9000"], 9000],
    ["flag", ["1", "1.0", "TRUE", "WAHR", "Yes"], true],
  ])("reads a %s written as any of %j", async (kind, cells, value) => {
    for (const cell of cells) {
      const table = await parseTable([Buffer.from(`name;value\nTea;${cell}\n`)]);
      expect(table[kind](table.sample[0], 1)).toBe(value);
    }
  });

  it("takes the point from ids only where every one has gained it", async () => {
    const table = await parseTable([Buffer.from("user,release\n1001.0,1.0\n,1.1\n")]);
    expect([0, 1].map((column) => table.id(table.sample[0], column))).toEqual(["1001", "1.0"]);
  });

  it("tells what a column holds from its records, and not from a repeated header or the totals", async () => {
    const table = await parseTable([Buffer.from("user,paid\n1001.0,5\nuser,paid\n1002.0,6\nTotal,11\n")]);
    expect(table.sample.map((row) => table.id(row, 0))).toEqual(["1001", "1002"]);
  });

  it("points out names that differ only in how they were typed", async () => {
    const table = await parseTable([Buffer.from("name,total\nRome,1\nOslo,2\nROME,3\n")]);
    await table.each((row) => table.name(row, 0));
    expect(table.remarks).toEqual([expect.stringContaining('"Rome" and "ROME" (line 4)')]);
  });

  it("refuses a row past the limit, even the first", async () => {
    const pieces = Array(40).fill(Buffer.alloc(2 ** 20, "a"));
    await expect(parseTable(pieces)).rejects.toThrow("line 1: The row is longer than 16 MB");
  });

  it("refuses an id that a spreadsheet has rounded", async () => {
    const table = await parseTable([Buffer.from("id,total\n1.23457E+17,5\n")]);
    expect(() => table.id(table.sample[0], 0)).toThrow(/^line 2: .* has lost digits/);
  });

  it("gives back any cells, with their lines, however the file is cut into pieces", async () => {
    const cell = fc.string({ unit: fc.constantFrom(...'aé😀,;"\n 1') }).map((text) => `x${text}x`);
    const cells = fc.array(fc.tuple(cell, cell, cell), { minLength: 1 });
    const property = fc.asyncProperty(cells, fc.integer({ min: 999, max: 99_999 }), async (some, size) => {
      const rows = Array.from({ length: 12_000 }, (_, index) => some[index % some.length]);
      const file = Buffer.from(Papa.unparse([["a", "b", "c"], ...rows]));
      const pieces = Array.from({ length: file.length / size + 1 }, (_, at) =>
        file.subarray(at * size, (at + 1) * size),
      );
      const read = (await all((await parseTable(pieces)).batches)).flat();
      expect(JSON.stringify(read.map((row) => row.cells))).toBe(JSON.stringify(rows));
      const lines = (await all(linesOf(pieces))).flat();
      expect(read.at(-1)?.line).toBe(lines.at(-1).line + 1 - String(rows.at(-1)).split("\n").length);
    });
    await fc.assert(property, { numRuns: 5 });
  });
});
