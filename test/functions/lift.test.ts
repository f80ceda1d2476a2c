// Who enters the lift, and with which decision.
import { randomUUID } from "node:crypto";
import Papa from "papaparse";
import { afterAll, describe, expect, test } from "vitest";
import { MINUTE } from "../../shared/time.ts";
import { sampleTemplate, startSlotwise } from "../support/slotwise.ts";

const slotwise = await startSlotwise();
afterAll(() => slotwise.close());

/** One visitor on a new template, whose window is an hour. */
async function start() {
  const [{ id }, visitorId] = [await slotwise.put(sampleTemplate()), randomUUID()];
  return {
    decide: (more = {}) => slotwise.decide(id, { visitorId, ...more }),
    buy: () => slotwise.track({ name: "purchase", visitorId }),
    /** The audit must agree with the report. */
    async measured() {
      const { totals, goal } = await slotwise.learn(id);
      const { csv } = await slotwise.admin("POST", `templates/${id}/audit`, {});
      const firsts = Papa.parse(csv, { header: true }).data.filter((row) => row.first_decision === "1");
      const { visitors, conversions } = goal.optimized;
      expect([firsts.length, firsts.filter((row) => row.visit_reward === "1").length]).toEqual([visitors, conversions]);
      return { decisions: totals.decisions, visitors, conversions };
    },
  };
}

describe("a visitor whose first decision was never seen", () => {
  test.each([
    ["deferred", (decide) => decide({ defer: true })],
    ["missed", async (decide) => slotwise.track({ name: "$missed", decisionId: (await decide()).decisionId })],
  ])("enters with the first that is: %s", async (_, decideUnseen) => {
    const { decide, buy, measured } = await start();
    for (let visit = 0; visit < 2; visit++) {
      await decideUnseen(decide);
      slotwise.travel(61 * MINUTE);
    }
    for (let visit = 1; visit <= 2; visit++) {
      await decide();
      await buy();
      expect(await measured()).toEqual({ decisions: visit, visitors: 1, conversions: 1 });
      slotwise.travel(61 * MINUTE);
    }
  });

  test.each([
    [10, 1],
    [30, 0],
  ])("gets no longer window from an override: a purchase %i minutes on counts as %i", async (wait, conversions) => {
    const { decide, buy, measured } = await start();
    const { layout } = await decide({ defer: true });
    slotwise.travel(40 * MINUTE);
    await decide({ exclude: [layout] });
    slotwise.travel(wait * MINUTE);
    await buy();
    expect(await measured()).toEqual({ decisions: 1, visitors: 1, conversions });
  });

  test.each([false, true])("counts once if it is seen after all (folded in between: %s)", async (folds) => {
    const { decide, measured } = await start();
    const { layout, decisionId } = await decide({ defer: true });
    await decide({ exclude: [layout] });
    if (folds) await measured();
    await slotwise.track({ name: "$exposure", decisionId });
    expect(await measured()).toMatchObject({ decisions: 2, visitors: 1 });
  });
});

test("a first decision stays the first once it is seen, though the exposure names no visitor", async () => {
  const { decide, buy, measured } = await start();
  const { decisionId } = await decide({ defer: true });
  await slotwise.track({ name: "$exposure", decisionId });
  slotwise.travel(MINUTE);
  await slotwise.track({ name: "$missed", decisionId });
  await buy();
  slotwise.travel(61 * MINUTE);
  await decide();
  expect(await measured()).toEqual({ decisions: 2, visitors: 1, conversions: 1 });
});

test("after a change of default layout, the holdout enters the new measurement no sooner than the others", async () => {
  const template = await slotwise.put(sampleTemplate({ holdout: 0.5 }));
  const visitAll = () =>
    Promise.all(Array.from({ length: 30 }, (_, number) => slotwise.decide(template.id, { visitorId: `v${number}` })));
  async function measured() {
    const { holdout, optimized } = (await slotwise.learn(template.id)).goal;
    return [holdout.visitors, optimized.visitors];
  }
  const held = (await visitAll()).filter(({ holdout }) => holdout).length;
  expect(await measured()).toEqual([held, 30 - held]);

  template.slots[0].variants.reverse();
  await slotwise.put(template);
  const titles = (await visitAll()).filter(({ holdout }) => holdout).map(({ layout }) => layout.title);
  expect(new Set(titles)).toEqual(new Set(["urgent"]));
  expect(await measured()).toEqual([0, 0]);

  slotwise.travel(61 * MINUTE);
  await visitAll();
  expect(await measured()).toEqual([held, 30 - held]);
});
