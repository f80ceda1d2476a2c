import { describe, expect, it } from "vitest";
import { createRecommender } from "../../../library/recommender.ts";
import { applyChanges, NO_EDITS } from "../../../shared/catalog/edits.ts";
import { importCatalog, importList } from "../../../shared/catalog/import.ts";
import { CATALOG_LIMITS } from "../../../shared/catalog/limits.ts";
import { readChanges } from "../../../shared/catalog/read-changes.ts";
import { checkFileSize, readItems, withEmbeddings } from "../../../shared/catalog/read-items.ts";
import { fromParts, toParts } from "../../../shared/catalog/snapshot.ts";
import { clothesShop } from "../../bench/search/products.ts";
import { pagesToFind } from "../../bench/search/shoppers.ts";
import { npyHeader, npyOf } from "../../support/npy.ts";

const entriesIn = (name: string, file: string | Buffer) => readItems(name, [Buffer.from(file)]);

async function itemsOf(entries) {
  const items = [];
  for await (const { read } of entries) items.push(read());
  return items.filter(Boolean);
}

describe("catalog files", () => {
  const hat = { id: "7", title: "Hat", embedding: [0.5, -1], attributes: { price: 12.5, inStock: false } };

  it.each([
    ["a.csv", "id,title,price,in stock,e2,e1\n7,Hat,12.5,no,-1,0.5\n"],
    ["a.csv", 'SKU,Name,price,Availability,Embedding\n7,Hat,$12.50,out_of_stock,"[0.5, -1]"\n'],
    ["a.txt", "Our hats\n\nID;Title;price;In_Stock;pc1;pc2\n7;Hat;12,5;0;0,5;-1\n"],
    [
      "a.jsonl",
      '\n{"id":7,"title":"Hat","image":null,"embedding":[0.5,-1],"price":12.5,"attributes":{"inStock":false}}',
    ],
  ])("reads an item from %s: %j", async (name, file) => {
    expect(await itemsOf(entriesIn(name, file))).toEqual([hat]);
  });

  it("takes numbered columns of another kind for attributes, and keeps codes as text", async () => {
    const [item] = await itemsOf(entriesIn("a.csv", 'id,price1,price2,zip,tags\na,1,2,007,"x, y"\n'));
    expect(item).toEqual({ id: "a", attributes: { price1: 1, price2: 2, zip: "007", tags: ["x", "y"] } });
  });

  it("takes no years or sizes for an embedding", async () => {
    const [item] = await itemsOf(entriesIn("a.csv", "id,2025,2026\na,40,55\n"));
    expect(item).toEqual({ id: "a", attributes: { 2025: 40, 2026: 55 } });
  });

  it("reads a matrix that was saved column by column", async () => {
    const file = Buffer.concat([npyHeader("|u1", "(2, 3)", "True"), Buffer.of(1, 4, 2, 5, 3, 6)]);
    expect(await itemsOf(entriesIn("a.npy", file))).toEqual([
      { id: "0", embedding: [1, 2, 3] },
      { id: "1", embedding: [4, 5, 6] },
    ]);
  });

  it.each([
    ["a.csv", "id,costume,Cost per item,supplier_name\na,pirate,3,Acme\n"],
    ["a.jsonl", '{"id":"a","costume":"pirate","unitCost":3}'],
  ])("does not publish the costs or suppliers in %s", async (name, file) => {
    expect(await itemsOf(entriesIn(name, file))).toEqual([{ id: "a", attributes: { costume: "pirate" } }]);
  });

  it("counts a long file's items before it checks any", async () => {
    const file = Buffer.from(`id,embedding\na,${"1 ".repeat(1536)}\n${"a,\n".repeat(166_666)}`);
    await expect(checkFileSize("a.csv", () => [file])).rejects.toThrow("at most 256,000,000 numbers");
  });

  it("reads a matrix of any kind of float, alone or beside a table", async () => {
    const half = Buffer.concat([npyHeader("<f2", "(1, 2)"), Buffer.from(Uint16Array.of(0x3800, 0xbc00).buffer)]);
    const double = Buffer.concat([npyHeader(">f8", "(1, 2)"), Buffer.from(Float64Array.of(0.5, -1).buffer).swap64()]);
    for (const file of [half, double]) {
      expect(await itemsOf(entriesIn("a.npy", file))).toEqual([{ id: "0", embedding: [0.5, -1] }]);
    }
    const joined = (rows) => itemsOf(withEmbeddings(entriesIn("a.csv", "id,title\nx,Hat\n"), [npyOf(rows)]));
    expect(await joined([[0.5, -1]])).toEqual([{ id: "x", title: "Hat", embedding: [0.5, -1] }]);
    await expect(joined([[1], [2]])).rejects.toThrow("more rows than there are items");
  });

  it.each([
    [
      "a.csv",
      "id,e1,e2\na,1,2\nb,1\nc,1,2\nd,x,2\na,0,0\n",
      /^line 3: The row has 2 cells.* line 5: "x" in column "e1".* line 6, id: An earlier/,
    ],
    [
      "a.csv",
      'id,embedding\na,"[1]"\nb,"[1,2]"\nc,"[3,4]"\n',
      /^line 2, embedding: It has 1 numbers, and the other items have 2.$/,
    ],
    ["a.csv", "title\nHat\n", /No column is called "id"/],
    ["a.csv", "id,title\n", /no items/],
    ["a.csv", "id,title,url\na,Hat,javascript:alert(1)\n", /^line 2, url: Give an http or https address/],
    [
      "a.jsonl",
      '{"id":"a","embedding":[1]}\n{"id":"b"\n{"id":"c","embedding":["1"]}',
      /^line 2: Each line must be one JSON.* line 3, embedding: Value 1/,
    ],
    ["a.jsonl", '{"id":"a","attributes":"red"}\n[1]', /^line 1, attributes: .* line 2: /],
    ["a.jsonl", '{"id":"a"}', /^line 1: The item has no embedding, and no title/],
    ["a.npy", npyOf([[1], [Number.NaN]]), /^row 1, embedding: Value 1 is not a finite number/],
    ["a.npy", npyOf([[1], [2]]).subarray(0, -1), /ends in row 1 of 2/],
    ["a.npy", npyHeader("<f4", "(4,)"), /two axes/],
    ["a.npy", npyHeader("<c8", "(2, 2)"), /floats or bytes/],
    ["a.npy", npyHeader("<f4", "(1000000, 257)"), /at most 256,000,000 numbers/],
    ["a.npy", "id,title", /not a .npy file/],
  ])("says what is wrong with %s, case %#", async (name, file, message) => {
    await expect(importCatalog(entriesIn(name, file))).rejects.toThrow(message);
  });

  it("refuses a built catalog that has lost a part", async () => {
    const parts = toParts(await importCatalog(entriesIn("a.csv", "id,title\na,Hat\n")));
    expect((await fromParts(parts)).ids).toEqual(["a"]);
    for (const lost of parts.keys())
      await expect(fromParts(parts.toSpliced(lost, 1))).rejects.toThrow("not a whole catalog");
  });
});

describe("a file of changes", () => {
  const changesIn = async (name: string, file: string) => (await readChanges(name, [Buffer.from(file)])).changes;

  it.each([
    ["a.csv", "id,Hidden,Pinned,boost,colour\na,TRUE,0,2,red\n"],
    ["a.jsonl", '{"id":"a","hidden":true,"pinned":false,"boost":2,"colour":"red"}'],
  ])("steers items, in %s", async (name, file) => {
    const change = { id: "a", hidden: true, pinned: false, boost: 2, attributes: { colour: "red" } };
    expect(await changesIn(name, file)).toEqual({ items: [change], remove: [] });
  });

  it("removes items and attributes as the API does", async () => {
    const changes = { items: [{ id: "a", attributes: { sale: null } }], remove: ["b"] };
    expect(await changesIn("a.json", JSON.stringify(changes))).toEqual(changes);
    expect(await changesIn("a.json", '{"remove":["b"]}')).toEqual({ items: [], remove: ["b"] });
  });

  it("holds up to 10,000 items", async () => {
    expect((await changesIn("a.csv", `id\n${"a\n".repeat(10_000)}`)).items).toHaveLength(10_000);
    await expect(changesIn("a.csv", `id\n${"a\n".repeat(10_001)}`)).rejects.toThrow("too much for one update");
  });

  it("cannot take the details past their limit, where they could never be folded in", () => {
    const snapshot = importList([{ id: "a", title: "Hat" }]);
    const full = { ...snapshot, details: { ...snapshot.details, bytes: new Uint8Array(CATALOG_LIMITS.detailBytes) } };
    full.details.bytes.set(snapshot.details.bytes);
    const rename = (title: string) => applyChanges(full, NO_EDITS, { items: [{ id: "a", title }], remove: [] });
    expect(rename("Cap").items.size).toBe(1);
    expect(() => rename("Hats")).toThrow("pass 256 MB");
  });
});

describe("a Shopify export", () => {
  const OLDER =
    "Handle,Title,Body (HTML),Vendor,Tags,Published,Option1 Name,Option1 Value,Variant Inventory Tracker,Variant Inventory Qty,Variant Inventory Policy,Variant Price,Image Src,Cost per item,Status";
  const NEWER =
    "URL handle,Title,Description,Vendor,Tags,Published on online store,Option1 name,Option1 value,Inventory tracker,Inventory quantity,Continue selling when out of stock,Price,Product image URL,Cost per item,Status";
  const ROWS = `
tee,Tee,"<p>Soft &amp;
light</p>",Acme,"summer, cotton",TRUE,Size,S,shopify,0,deny,18.00,https://x.test/1.jpg,4,active
mug,Mug,,Acme,,TRUE,Title,Default Title,shopify,0,deny,9,,2,active
tee,,,,,,,M,shopify,3,deny,20.00,,4,
tee,,,,,,,L,shopify,0,continue,22.00,,4,
tee,,,,,,,,,,,,https://x.test/2.jpg,,
card,Card,,,,TRUE,Title,Default Title,,0,deny,5,,,active
next,Next,,,,TRUE,Title,Default Title,,,deny,5,,,draft`;

  it.each([OLDER, NEWER])("gives one item for each product on sale, without its costs", async (header) => {
    expect(await itemsOf(entriesIn("products_export.csv", header + ROWS))).toMatchObject([
      { id: "tee", title: "Tee", description: "Soft & light", image: "https://x.test/1.jpg", url: "/products/tee" },
      { id: "mug", attributes: { inStock: false, price: 9 } },
      { id: "card", attributes: { inStock: true } },
    ]);
    const [{ attributes }] = await itemsOf(entriesIn("products_export.csv", header + ROWS));
    expect(attributes).toEqual({
      inStock: true,
      size: ["M", "L"],
      vendor: "Acme",
      tags: ["summer", "cotton"],
      price: 20,
    });
  });

  it("can be searched by its text alone, new products too", async () => {
    const { csv, tastes } = clothesShop(1000);
    const products = await itemsOf(entriesIn("products.csv", csv));
    const shop = createRecommender(products.slice(0, 500), { seed: 1 });
    shop.update({ items: products.slice(500) });
    let pages = 0;
    for (let seed = 0; seed < 25; seed++) pages += await pagesToFind(shop.start(), tastes, "both ends", seed);
    expect(pages / 25).toBeLessThan(8);
  });
});
