import { describe, expect, test } from "vitest";
import { evaluate } from "../../library/evaluate.ts";
import { createOptimizer } from "../../library/optimizer.ts";
import { createRanker } from "../../library/ranker.ts";
import { train } from "../../library/train.ts";
import { sum } from "../../shared/math/vectors.ts";
import { METHODS } from "../../shared/offline/lessons.ts";
import { startFromTest } from "../../shared/offline/past-test.ts";
import { createRegressor } from "../../shared/offline/regressor.ts";
import { scoreByModel, weighByModel } from "../../shared/offline/trained-policy.ts";
import { parseTable } from "../../shared/table/table.ts";
import { fileOf, taste, times, WORLDS } from "../support/logs.ts";
import { sampleTemplate } from "../support/slotwise.ts";

const actions = times(5, (action) => ({ id: String(action + 1) }));

describe("a policy from a log", () => {
  const { log } = WORLDS["a logger that narrows"];
  const best = sum(times(6, (segment) => Math.max(...times(5, (action) => 20 + 5 * taste(segment, action))))) / 6;

  test.each(METHODS)("by %s nearly earns the most there is, on another log", async (method) => {
    const { model, rows } = await train(fileOf(log(4000, 1)), { method });
    const saved = JSON.parse(JSON.stringify(model));
    const { estimates } = await evaluate(fileOf(log(2000, 2)), { policy: { model: saved } });
    expect(rows).toBe(4000);
    expect(estimates.dr.value).toBeGreaterThan(best - (method === "ips" ? 2.5 : 0.5));
  });

  test("starts a ranker, which chooses well before it has any data", async () => {
    const { model } = await train(fileOf(WORLDS.clicks.log(4000, 1)));
    const ranker = createRanker(
      { id: "news", goal: { event: "click", type: "conversion" }, start: model },
      { seed: 1 },
    );
    const chosen = times(6, (segment) => ranker.rank({ context: { segment: String(segment), noise: 0 }, actions }));
    expect(model.link).toBe("logistic");
    expect(sum(chosen.map(({ action }, segment) => taste(segment, Number(action) - 1))) / 6).toBeGreaterThan(0.75);
  });

  test("under a KL penalty is the logging policy times exp(reward / kl)", async () => {
    const decisions = times(2000, (row) =>
      row % 10 ? { choice: "1", propensity: 0.9, reward: 1 } : { choice: "2", propensity: 0.1, reward: 3 },
    );
    for (const kl of [0.5, 2, 100]) {
      const { model } = await train(decisions, { kl });
      const odds = (0.1 / 0.9) * Math.exp(2 / kl);
      expect(weighByModel(model)({}, actions.slice(0, 2))[1]).toBeCloseTo(odds / (1 + odds), 2);
    }
  });

  test("keeps what early rows taught when the log outgrows a batch", () => {
    const regressor = createRegressor("linear");
    // Long texts fill a batch with few rows.
    const padding = (row: number) => ({ note: `${row % 2}`.repeat(20_000), step: row });
    for (let row = 0; row < 1000; row++)
      regressor.add(padding(row), actions[row < 300 ? row % 2 : 0], row < 300 ? 5 * (row % 2) : 0, 1);
    const { model, regression } = regressor.fit();
    const [first, second] = scoreByModel(model)(padding(151), actions.slice(0, 2));
    expect(regression.observations.length).toBeLessThan(600);
    expect(second[0] - first[0]).toBeGreaterThan(2);
  });
});

describe("a template from a past test", () => {
  const template = sampleTemplate();
  const start = async (csv: string, names = {}) => startFromTest(template, await parseTable(fileOf(csv)()), names);
  const priorsOf = ({ slots }) =>
    Object.fromEntries(slots.flatMap((slot) => slot.variants.map((each) => [each.id, each.prior])));
  const TOTALS = `Title,Image,Visitors,Conversions
plain,team,9000,450\nplain,calm,1000,100\nURGENT,team,1000,50\nurgent,calm,9000,900\nplain,dog,10,5\n`;

  test("credits each variant with the other slots held equal", async () => {
    const started = await start(TOTALS);
    const { plain, urgent, team, calm, bold } = priorsOf(started.template);
    expect(urgent - plain).toBeCloseTo(0, 1);
    expect(calm - team).toBeCloseTo(Math.log(10 / 90 / (5 / 95)), 1);
    expect(bold).toBeUndefined();
    expect(started.remarks).toEqual([expect.stringContaining("image: bold"), expect.stringContaining("image: dog")]);
  });

  test("a row for each visitor gives what the totals give", async () => {
    const rows = times(400, (row) => `${row % 2 ? "team" : "calm"},${row % 8 === 0 || row % 40 === 1 ? "yes" : "no"}`);
    const [each, totals] = await Promise.all([
      start(`image,purchase\n${rows.join("\n")}`),
      start("image,seen,bought\ncalm,200,50\nteam,200,10", { trials: "seen", reward: "bought" }),
    ]);
    expect(each.template).toEqual(totals.template);
  });

  test("goes by the goal's event, where the table also counts another", async () => {
    const { team, calm } = priorsOf(
      (await start("image,visitors,click,purchase\nteam,900,400,9\ncalm,900,200,60")).template,
    );
    expect(calm).toBeGreaterThan(team);
  });

  test("shows the past winner more, long before the new data could tell", async () => {
    const optimizer = createOptimizer((await start(TOTALS)).template, { seed: 1 });
    for (let visit = 0; visit < 40; visit++) {
      const { id } = optimizer.decide();
      if (visit % 10 === 0) optimizer.reward(id);
    }
    await optimizer.learn();
    const images = times(300, () => optimizer.decide().layout.image);
    const count = (id: string) => images.filter((image) => image === id).length;
    expect(count("calm")).toBeGreaterThan(2 * count("team"));
  });

  test.each([
    ["headline,conversions\na,0", /No column is called "title"/],
    ["title,click,converted\nplain,1,0", /could be the column click or converted/],
    ["title,seen,conversions\nplain,100,7", /name their column with --trials/],
    ["title,visitors,conversions\nplain,100,0.07", /line 2: The conversions must be a count/],
    ["title,conversions\nA,0\nB,1", /none of the template's variants, only title: A; title: B/],
  ])("refuses %j", (csv, message) => expect(start(csv)).rejects.toThrow(message));
});
