import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createOptimizer, InputError } from "../../library/index.ts";
import { createRandom } from "../../shared/math/random.ts";
import { HOUR, MINUTE } from "../../shared/time.ts";
import { sampleTemplate } from "../support/slotwise.ts";

const START = Date.UTC(2027, 0, 1);
const range = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const share = (decisions, passes) => decisions.filter(passes).length / decisions.length;
const imageRates = ({ image }) => ({ team: 0.04, calm: 0.12, bold: 0.24 })[image] ?? 0.04;

/** Plays rounds of 2,000 visitors, two hours apart, and returns the time after the last. */
async function train(optimizer, rate, rounds = 4, contextOf = (_visitor) => undefined) {
  const random = createRandom(7);
  for (let round = 0; round < rounds; round++) {
    const at = START + 2 * HOUR * round;
    for (let visitor = 0; visitor < 2000; visitor++) {
      const context = contextOf(visitor);
      const { id, layout } = optimizer.decide({ context, at });
      if (random.uniform() < rate(layout, context)) optimizer.reward(id, { at: at + MINUTE });
    }
    await optimizer.learn({ at: at + 2 * HOUR });
  }
  return START + 2 * HOUR * rounds;
}

test("a bad template throws an error that names the field", () => {
  expect(() => createOptimizer(sampleTemplate({ slots: [] }))).toThrow(
    new InputError({ field: "slots", message: "List at least one slot." }),
  );
});

test("the same seed makes the same decisions", async () => {
  const [one, two] = await Promise.all(
    range(2, async () => {
      const optimizer = createOptimizer(sampleTemplate({ id: "same" }), { seed: 3 });
      const at = await train(optimizer, imageRates, 1);
      return range(50, () => optimizer.decide({ at }));
    }),
  );
  expect(one).toEqual(two);
});

test("each layout is shown as often as its propensity says, with context, exclusions and the floor", async () => {
  const context = [
    { id: "device", type: "category", values: ["phone", "desktop"] },
    { id: "hour", type: "number", min: 0, max: 23 },
  ];
  const optimizer = createOptimizer(
    sampleTemplate({ context, exclude: [{ title: "urgent", image: "calm" }], holdout: 0.1 }),
    { seed: 1 },
  );
  const contextOf = (visitor) => ({ device: visitor % 2 ? "phone" : "desktop", hour: visitor % 23 });
  const at = await train(
    optimizer,
    (layout, { device }) => (device === "phone" ? imageRates(layout) : 0.1),
    2,
    contextOf,
  );

  for (const [call, allowed] of [
    [{ context: contextOf(1) }, 5],
    [{ context: contextOf(8), exclude: [{ title: "plain", image: "bold" }] }, 4],
    [{ context: { device: "fridge" } }, 5],
  ]) {
    const decisions = range(100_000, () => optimizer.decide({ ...call, at })).filter(({ holdout }) => !holdout);
    const layouts = new Map();
    for (const { layout, propensity } of decisions) {
      const key = `${layout.title}/${layout.image}/${propensity}`;
      layouts.set(key, { propensity, shown: (layouts.get(key)?.shown ?? 0) + 1 });
    }
    expect(layouts.size).toBe(allowed);
    expect([...layouts.values()].reduce((sum, { propensity }) => sum + propensity, 0)).toBeCloseTo(1, 9);
    for (const { propensity, shown } of layouts.values()) {
      expect(Math.abs(shown - propensity * decisions.length)).toBeLessThan(
        4.5 * Math.sqrt(propensity * decisions.length),
      );
    }
  }
});

describe("once one image leads", async () => {
  const template = sampleTemplate({ holdout: 0.1 });
  const trained = createOptimizer(template, { seed: 1 });
  const at = await train(trained, imageRates);
  const resume = (edited = template) =>
    createOptimizer(edited, { seed: 2, state: JSON.parse(JSON.stringify(trained.snapshot())) });

  test("it gets the traffic, and the holdout is still a tenth", () => {
    const optimizer = resume();
    const decisions = range(20_000, (visitor) => optimizer.decide({ visitorId: `v${visitor}`, at }));
    expect(share(decisions, ({ holdout }) => holdout)).toBeCloseTo(0.1, 2);
    expect(share(decisions, ({ layout }) => layout.image === "bold")).toBeGreaterThan(0.8);
  });

  test("a call that rules it out gets the best of the rest", () => {
    const optimizer = resume();
    const decisions = range(2000, () => optimizer.decide({ exclude: [{ image: "bold" }], at })).filter(
      ({ holdout }) => !holdout,
    );
    expect(share(decisions, ({ layout }) => layout.image === "bold")).toBe(0);
    expect(share(decisions, ({ layout }) => layout.image === "calm")).toBeGreaterThan(0.8);
  });

  test("a snapshot gives the same report", () => {
    expect(resume().report()).toEqual(trained.report());
  });

  test("variants can be added, reordered and retired: learning is kept, the new one is tried, and old decisions earn", async () => {
    const before = resume();
    const old = before.decide({ exclude: [{ image: "bold" }, { image: "team" }], at });
    const [team, , bold] = template.slots[1].variants;
    const edited = {
      ...template,
      slots: [{ id: "image", variants: [team, { id: "fresh" }, bold] }, template.slots[0]],
    };
    const optimizer = createOptimizer(edited, { seed: 3, state: before.snapshot() });
    expect(optimizer.reward(old.id, { at })).toEqual({ accepted: true });
    await optimizer.learn({ at });
    expect(optimizer.report()).toMatchObject({
      totals: { conversions: trained.report().totals.conversions + 1 },
      best: { layout: { image: "bold" } },
    });
    const images = range(4000, () => optimizer.decide({ at }).layout.image);
    expect(share(images, (image) => image === "fresh")).toBeGreaterThan(0.01);
    expect(images).not.toContain("calm");
  });

  test("its state is refused for another goal, or when damaged", () => {
    expect(() => resume({ ...template, goal: { event: "click", type: "conversion" } })).toThrow("another goal");
    expect(() => createOptimizer(template, { state: { format: 1, data: "damaged" } })).toThrow("state:");
  });
});

test("sequential visitor ids fall into the holdouts of two templates independently", () => {
  const [one, two] = ["hero1", "hero2"].map((id) => {
    const optimizer = createOptimizer(sampleTemplate({ id, holdout: 0.1 }));
    return range(100_000, (visitor) => optimizer.decide({ visitorId: String(visitor), at: START }).holdout);
  });
  expect(Math.abs(share(one, Boolean) - 0.1)).toBeLessThan(0.004);
  expect(Math.abs(share(one, (held, visitor) => held && two[visitor]) - 0.01)).toBeLessThan(0.0013);
});

test("a visitor keeps a decision while its window is open", () => {
  const optimizer = createOptimizer(sampleTemplate());
  const [first, again, later] = [0, 60, 61].map((minutes) =>
    optimizer.decide({ visitorId: "v", at: START + minutes * MINUTE }),
  );
  expect(again).toEqual(first);
  expect(later.id).not.toBe(first.id);
  expect(optimizer.report().totals.decisions).toBe(2);
});

test("a reward that cannot count says why", () => {
  const optimizer = createOptimizer(sampleTemplate());
  const { id } = optimizer.decide({ at: START });
  for (const [decisionId, options, field] of [
    ["0-1", {}, "id"],
    [id, { value: Number.NaN }, "value"],
    [id, { value: Infinity }, "value"],
    [id, { value: null }, "value"],
    [id, { at: START + 2 * HOUR }, "at"],
  ]) {
    expect(optimizer.reward(decisionId, { at: START, ...options })).toEqual({
      accepted: false,
      reason: expect.stringMatching(`^${field}: `),
    });
  }
  expect(optimizer.report().totals.conversions).toBe(0);
});

test("the same events in any order, repeated, or split across learner runs give the same totals and effects", async () => {
  const events = range(30, (index) => ({ decision: index % 17, eventId: `e${index}`, value: 5 + index }));
  async function play(order, learnAfter) {
    const optimizer = createOptimizer(sampleTemplate({ id: "t", goal: { event: "purchase", type: "value" } }), {
      seed: 1,
    });
    const ids = range(60, () => optimizer.decide({ at: START }).id);
    for (const [index, { decision, ...event }] of order.entries()) {
      optimizer.reward(ids[decision], { ...event, at: START + MINUTE });
      if (learnAfter.includes(index)) await optimizer.learn({ at: START + HOUR });
    }
    // A run that starts from an earlier one moves the priors only part of the way.
    for (let run = 0; run < 6; run++) await optimizer.learn({ at: START + HOUR });
    return optimizer.report();
  }
  const expected = await play(events, []);
  expect(expected.totals).toMatchObject({ decisions: 60, conversions: 17, value: 585 });
  const repeated = [...events, ...events.slice(10)];
  await fc.assert(
    fc.asyncProperty(
      fc.shuffledSubarray(repeated, { minLength: repeated.length }),
      fc.array(fc.nat(49), { maxLength: 3 }),
      async (order, learnAfter) => {
        const { totals, variants } = await play(order, learnAfter);
        expect(totals).toEqual(expected.totals);
        for (const [index, { effect, low, high }] of expected.variants.entries())
          expect(Math.abs(variants[index].effect - effect)).toBeLessThan((high - low) / 100);
      },
    ),
    { numRuns: 15 },
  );
});

test("memory holds only what is still inside a goal window", async () => {
  const optimizer = createOptimizer(sampleTemplate(), { seed: 1 });
  for (let visitor = 0; visitor < 20_000; visitor++)
    optimizer.reward(optimizer.decide({ at: START }).id, { eventId: `e${visitor}`, at: START });
  await optimizer.learn({ at: START + MINUTE });
  const open = optimizer.snapshot().data.length;
  await optimizer.learn({ at: START + 2 * HOUR });
  expect(optimizer.snapshot().data.length).toBeLessThan(open / 10);
});

test("a default that sells out, and so overrides the whole holdout's decisions, makes no gain", () => {
  const optimizer = createOptimizer(sampleTemplate({ holdout: 0.5 }), { seed: 1 });
  for (let visitor = 0; visitor < 2000; visitor++) {
    const visit = { visitorId: `v${visitor}`, at: START };
    optimizer.decide(visit);
    const { id } = optimizer.decide({ ...visit, exclude: [{ title: "plain" }] });
    if (visitor % 4 === 0) optimizer.reward(id, { at: START });
  }
  const { goal, totals, lift } = optimizer.report();
  expect([totals.conversions, goal.holdout.conversions + goal.optimized.conversions]).toEqual([500, 500]);
  expect(lift.low).toBeLessThan(0);
});

test("the report calls its priors learned only once the data has moved them", async () => {
  const optimizer = createOptimizer(sampleTemplate(), { seed: 1 });
  for (let visitor = 0; visitor < 60; visitor++) {
    const { id } = optimizer.decide({ at: START });
    if (visitor % 12 === 0) optimizer.reward(id, { at: START });
  }
  await optimizer.learn({ at: START + MINUTE });
  expect(optimizer.report().learning.priorSource).toBe("starting");
  await train(optimizer, ({ title }) => (title === "urgent" ? 0.2 : 0.05), 2);
  expect(optimizer.report().learning.priorSource).toBe("learned");
});
