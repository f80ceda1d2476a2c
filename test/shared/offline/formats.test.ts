import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { evaluate } from "../../../library/evaluate.ts";
import { formatOf } from "../../../shared/offline/formats/open-log.ts";
import { writeRanking, writeSlate } from "../../../shared/offline/formats/vw-export.ts";
import { assertSurvivesDamage } from "../../support/damage.ts";
import { fileOf, readAll, times } from "../../support/logs.ts";

const event = {
  _label_cost: -1,
  _label_probability: 0.25,
  _labelIndex: 1,
  c: {
    User: { city: "São Paulo", age: 30, member: true, lapsed: false, _secret: 1 },
    _multi: [{ Item: { price: 2 } }, { _tag: "b", list: [{ Inner: { size: 1 } }], vector: [0.5, 2], _text: "big hat" }],
  },
};

const SAMPLES = {
  cb: "2:-1:0.25 | city=Köln age:30\n1:0.5 3:2e-1:.5 'tag|User:2 age:-1.5\n| new\n",
  cb_adf: "shared |User city:Rome\n|Item price:2\n0:-1:0.25 |Item price:3 :7\n\n| a\n| b\n",
  slates: `slates shared -2 | member
slates action 0 | a\nslates action 0 | b\nslates action 1 | c
slates slot 1:0.4,0:0.6 | top\nslates slot 0:1 |\n`,
  dsjson: `${JSON.stringify(event)}\n{"RewardValue":1,"EventId":"late"}\n`,
  jsonl: `{"context":{"tags":["x","y"]},"actions":[{"id":"a"},{"id":"b"}],"choice":"b","propensity":0.5,"reward":3}\n`,
  csv: "action,reward,propensity\na,1,0.5\nb,0,0.5\n",
};

const read = (text: string) => readAll(fileOf(text));

describe("reading", () => {
  test.each(Object.entries(SAMPLES))("tells %s from the file", async (format, text) => {
    expect(await formatOf(fileOf(text))).toBe(format);
  });

  test.each([
    ["csv", "action|reward|propensity|at\n1|0|0.5|12:30:45\n"],
    ["csv", "shared,action,reward,propensity\n1,a|b,0,0.5\n"],
    ["cb", "1:0:0.5 | a\n\n2:1:0.5 | b\n\n"],
    ["cb", "1:0:0.5 | a\n| b\n"],
    ["cb_adf", "| a\n0:1:0.5 | b\n"],
    ["cb_adf", "| a\n2:1:0.5 | b\n\n1:1:0.5 | a\n| b\n"],
  ])("takes a close case for %s: %j", async (format, text) => {
    expect(await formatOf(fileOf(text))).toBe(format);
  });

  test("--cb has numbered actions, costs for rewards, and lists that narrow the choice", async () => {
    expect(await read(SAMPLES.cb)).toMatchObject([
      { context: { city: "Köln", age: 30 }, actions: [{ length: 3 }], label: { reward: 1, choices: [[1, 0.25]] } },
      {
        context: { "User.age": -3 },
        actions: [[{ "": "1" }, { "": "3" }]],
        label: { reward: -0.2, choices: [[1, 0.5]] },
      },
      { context: { new: 1 }, label: undefined },
    ]);
  });

  test("--cb may count its actions from 0", async () => {
    const [first, second] = await read("2:1:0.5 | a\n0:1:0.5 | a\n");
    expect([first.actions[0].length, first.label.choices, second.label.choices]).toEqual([3, [[2, 0.5]], [[0, 0.5]]]);
  });

  test("--cb_explore_adf has a shared line and a line for each action", async () => {
    expect(await read(SAMPLES.cb_adf)).toEqual([
      {
        line: 1,
        context: { "User.city": "Rome" },
        actions: [[{ "Item.price": 2 }, { "Item.price": 3, "Item.0": 7 }]],
        label: { reward: 1, choices: [[1, 0.25]] },
      },
      { line: 5, context: {}, actions: [[{ a: 1 }, { b: 1 }]], label: undefined },
    ]);
  });

  test("a slate has a choice for each slot, as text and as JSON", async () => {
    const actions = [
      { _slot_id: 0, a: 1 },
      { _slot_id: 0, b: 1 },
      { _slot_id: 1, c: 1 },
    ];
    const _outcomes = [
      { _a: [1, 0], _p: [0.4, 0.6] },
      { _a: 0, _p: 1 },
    ];
    const json = { _label_cost: -2, _outcomes, c: { member: 1, _multi: actions, _slots: [{ top: 1 }, {}] } };
    const [slate] = await read(SAMPLES.slates);
    expect(slate.actions).toEqual([[{ a: 1 }, { b: 1 }], [{ c: 1 }]]);
    expect(slate.label).toEqual({
      reward: 2,
      choices: [
        [1, 0.4],
        [0, 1],
      ],
    });
    expect(await read(JSON.stringify(json))).toEqual([slate]);
  });

  test("a slate's lines may have tags, and need no features or label", async () => {
    const text = "slates shared 'visit |\nslates action 0 'a\nslates action 0 b| size:2\nslates slot\n";
    expect(await read(text)).toEqual([{ line: 1, context: {}, actions: [[{}, { size: 2 }]], label: undefined }]);
    const labelled = text.replace("'visit", "-1").replace("slot", "slot 1:5e-1,0:0.5");
    expect((await evaluate(fileOf(labelled), { policy: { layout: { 0: "b" } } })).estimates.ips.value).toBe(2);
  });

  test("dsjson's objects are namespaces, and its underscored keys are no features", async () => {
    expect(await read(SAMPLES.dsjson)).toEqual([
      {
        line: 1,
        context: { "User.city": "São Paulo", "User.age": 30, "User.member": true },
        actions: [[{ "Item.price": 2 }, { "Inner.size": 1, vector: [0.5, 2], _text: ["big", "hat"] }]],
        label: { reward: 1, choices: [[1, 0.25]] },
      },
    ]);
  });

  test.each(Object.entries(SAMPLES))("%s reads alike however it is saved and cut", async (_, text) => {
    const expected = await read(text);
    const saved = [
      text.trimEnd(),
      text.replaceAll("\n", "\r\n"),
      text.replaceAll("\n", "\r"),
      `\ufeff${text}`,
      Buffer.from(`\ufeff${text}`, "utf16le"),
    ];
    for (const content of saved) expect(await readAll(fileOf(content))).toEqual(expected);
    for (const size of [1, 2, 7]) expect(await readAll(fileOf(text, size))).toEqual(expected);
  });

  test("JSON Lines may have null for what a row lacks", async () => {
    const row = { choice: "a", propensity: 1, reward: 2 };
    const padded = { ...row, context: null, actions: null, holdout: null };
    expect(await read(JSON.stringify(padded))).toEqual(await read(JSON.stringify(row)));
  });

  test("numbers read as JavaScript reads them", async () => {
    const number = fc.double({ min: -1e15, max: 1e15, noNaN: true });
    await fc.assert(
      fc.asyncProperty(number, fc.nat(25), async (value, digits) => {
        const [{ context }] = await read(`1:0:1 | short:${value} long:${value.toFixed(digits)}\n`);
        expect(context.short / value || 1).toBeCloseTo(1, 14);
        expect(context.long / Number(value.toFixed(digits)) || 1).toBeCloseTo(1, 14);
      }),
    );
  });

  test("names stay right when there are more than the reader remembers", async () => {
    const text = times(60_000, (row) => `1:0:1 | id=${row} kind=${row % 3}\n`).join("");
    let row = 0;
    let wrong = 0;
    await evaluate(fileOf(text), {
      policy({ id, kind }) {
        wrong += Number(id !== String(row) || kind !== String(row++ % 3));
        return [1];
      },
    });
    expect([row, wrong]).toEqual([60_000, 0]);
  });
});

describe("a bad line is named by number and cause", () => {
  const GOOD = "1:0:0.5 | a\n";
  const json = (change: object) => `${JSON.stringify(event)}\n${JSON.stringify({ ...event, ...change })}\n`;
  test.each([
    [`${GOOD}2:0:0 | a`, /line 2: The probability .* is 0\./],
    [`${GOOD}2:0:1.5 | a`, /line 2: The probability .* is 1\.5/],
    [`${GOOD}\n2:much:0.5 | a`, /line 3: The cost is not a number/],
    [`${GOOD}2:1e999:0.5 | a`, /line 2: The cost is Infinity/],
    [`${GOOD}2:0:0.5:1 | a`, /line 2: "2:0:0.5:1" is not of the form/],
    [`${GOOD}2:0:0.5 a b`, /line 2: There is no "\|"/],
    [`${GOOD}2:0:0.5| a`, /line 2: .* touches the "\|"/],
    [`${GOOD}two:0:0.5 | a`, /line 2: An action must be a whole number/],
    [`${GOOD}999999999:0:0.5 | a`, /line 2: .* more than 100,000 actions/],
    [`${GOOD}1:0:0.5 | a:NaN`, /line 2: The value of "a:NaN"/],
    [`${GOOD}1:0:0.5 2:0:0.5 | a`, /line 2: Two actions have a probability/],
    ["shared | s\n0:0:0.5 | a\n0:0:0.5 | b", /line 3: A second action/],
    ["shared | s\n0:0:0.5 | a\nshared | s", /line 3: The "shared" line must come first/],
    ["shared | s\n0:0:0.5 | a\n\nshared | s", /line 4: No action follows/],
    [SAMPLES.slates.replace("slot 0:1", "slot 3:1"), /line 6: The slot has no action 3/],
    [SAMPLES.slates.replace("slates slot 0:1 |\n", ""), /line 1: .* no "slates slot" line for slot 1/],
    [json({ _labelIndex: 2 }), /line 2: The label is on action 2, but there are 2/],
    [json({ _label_cost: "1" }), /line 2: _label_cost: /],
    [`// Exported today\n${json({})}`, /line 1: Each line must be one JSON object/],
    [json({}).slice(0, -9), /line 2: Each line must be one JSON object/],
    [SAMPLES.jsonl.replace('"choice":"b"', '"choice":"c"'), /line 1: The choice "c" is not among the actions/],
    [`${SAMPLES.csv}a,,0.5`, /line 4: The empty cell in column "reward"/],
    [`${SAMPLES.csv},1,0.5`, /line 4: The empty cell in column "action"/],
    [Buffer.from(`${GOOD.repeat(9000)}1:0:0.5 | café`, "latin1"), /line 9001: The file is not Unicode/],
    ["action,click,conversion,propensity\na,1,0,1", /could be the column click or conversion/],
    [`${SAMPLES.csv}a,1,50`, /line 4: The probability .* is 50/],
  ])("case %#", async (text, message) => {
    await expect(evaluate(fileOf(text))).rejects.toThrow(message);
  });

  test.each(Object.entries(SAMPLES))("damaged %s gives finite estimates or an input error", async (format, text) => {
    const twice = text.repeat(2).replace("\nslates shared", "\n\nslates shared").replace("\nshared", "\n\nshared");
    await assertSurvivesDamage(format === "csv" ? text : twice, (file) => evaluate(fileOf(file)));
  });
});

describe("writing for Vowpal Wabbit", () => {
  const earned = { propensity: 0.125, reward: 2.5 };

  async function expectDistinct(names: string[]) {
    const context = Object.fromEntries(names.map((name, index) => [name, index + 2]));
    const actions = names.map((name) => ({ id: name, features: { topic: name } }));
    const [example, ...others] = await read(writeRanking({ ...earned, context }, actions, names.length - 1));
    expect(others).toEqual([]);
    expect(Object.values(example.context).sort()).toEqual(Object.values(context).sort());
    expect(new Set(example.actions[0].map((features) => features["Action.topic"])).size).toBe(names.length);
    expect(example.label).toEqual({ reward: 2.5, choices: [[names.length - 1, 0.125]] });
  }

  test("names with its syntax in them read back distinct", () =>
    expectDistinct(["a:b|c d", "line\nbreak", "a b", "a_b", "a%20b", "a=b", "1", "01", "shared", "\ud800", "\ufffd"]));

  test("so do any names", () =>
    fc.assert(fc.asyncProperty(fc.uniqueArray(fc.string({ unit: "binary" }), { minLength: 1 }), expectDistinct)));

  test("a slate's probabilities multiply to the layout's, and are exact for a uniform policy", async () => {
    const slots = [["a", "b"], ["c"], ["d", "e", "f", "g"]].map((variants, id) => ({ id: String(id), variants }));
    const [{ label }] = await read(writeSlate({ ...earned, context: {} }, slots, { 0: "b", 1: "c", 2: "f" }));
    expect(label.choices).toEqual([
      [1, expect.closeTo(0.5, 12)],
      [0, 1],
      [2, expect.closeTo(0.25, 12)],
    ]);
  });
});
