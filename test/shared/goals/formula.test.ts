import fc from "fast-check";
import { expect, test } from "vitest";
import { createOptimizer } from "../../../library/index.ts";
import { InputError } from "../../../shared/errors.ts";
import { checkFormula, compileFormula, parseFormula } from "../../../shared/goals/formula.ts";
import { termsOf, toFormula } from "../../../shared/goals/terms.ts";
import { createRandom } from "../../../shared/math/random.ts";
import { MINUTE } from "../../../shared/time.ts";

const EVENTS = new Map([
  ["cart", { count: 3, value: 0 }],
  ["purchase", { count: 2, value: 81 }],
  ["sign up", { count: 1, value: 0 }],
]);
const totalsOf = (event: string) => EVENTS.get(event);

test.each([
  ["0.2 * cart + purchase - 2 * refund", 1.2],
  ["count(cart) * 2", 6],
  ["sqrt(value(purchase)) - min(count(cart), 2)", 7],
  ['-"sign up" + count("sign up") / 4', -0.75],
  ["purchase / refund", 0],
  ["constructor + __proto__", 0],
])("%s gives %d", (formula, reward) => {
  expect(parseFormula(formula).evaluate(totalsOf)).toBeCloseTo(reward);
});

test.each([
  ["process.exit(1)", "no function"],
  ["cart.length", "not one arithmetic expression"],
  ["cart; purchase", "not one arithmetic expression"],
  ["cart ? 1 : 0", "not one arithmetic expression"],
  ["cart % 2", "no operator %"],
  ["min(cart)", "two arguments"],
  ["value(1)", "one event name"],
  ["(cart", "Unclosed"],
  ["1 + cart", "constant term"],
  ["0", "names no event"],
])("%s is refused, with the cause", (formula, cause) => {
  expect(() => parseFormula(formula)).toThrow(cause);
});

test("a new goal may not leave open whether a hyphen subtracts, though a stored one still scores", () => {
  const slots = [{ id: "title", variants: [{ id: "plain" }, { id: "urgent" }] }];
  const goal = { type: "formula", formula: "0.2 * add-to-cart + purchase" };
  expect(() => createOptimizer({ id: "hero", slots, goal })).toThrow('write "add-to-cart" for one event');
  for (const clear of ['"add-to-cart" - cart', "purchase-0.5*cart", "cart-value(refund)", "count('a-b')-cart"])
    expect(() => checkFormula(clear)).not.toThrow();
  expect(parseFormula("purchase-refund").evaluate(totalsOf)).toBe(1);
});

test("any text either gives finite rewards or is refused as bad input", () => {
  const piece = fc.constantFrom(
    ..."cart purchase count value min sqrt ( ) ( ) , + - * / 0 1e999 ' . [ ] ! this".split(" "),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
      try {
        return Number.isFinite(parseFormula(pieces.join(" ")).evaluate(totalsOf));
      } catch (error) {
        return error instanceof InputError;
      }
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test("splitting a formula into terms and writing it out again keeps its meaning", () => {
  const { formula } = fc.letrec((tie) => ({
    formula: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom("cart", "'sign up'", "value(purchase)", "count(cart)", "2", "-2"),
      fc.tuple(tie("formula"), fc.constantFrom("+", "-", "*"), tie("formula")).map((parts) => `(${parts.join(" ")})`),
      fc.tuple(tie("formula"), tie("formula")).map((parts) => `-max(${parts.join()})`),
    ),
  }));
  fc.assert(
    fc.property(formula, (text: string) => {
      const [before, after] = [text, toFormula(termsOf(text)) || "0"].map((each) =>
        compileFormula(each).evaluate(totalsOf),
      );
      expect(after).toBeCloseTo(before);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a goal that charges for returns moves traffic away from the layout that sells most", async () => {
  const random = createRandom(1);
  const slots = [{ id: "copy", variants: [{ id: "plain" }, { id: "honest" }, { id: "hype" }] }];
  const goal = { type: "formula", formula: "purchase - 2 * returned", windowMinutes: 60 } as const;
  const optimizer = createOptimizer({ id: "copy", slots, goal, holdout: 0 }, { seed: 1 });
  const rates = { plain: [0.1, 0.1], honest: [0.2, 0.05], hype: [0.35, 0.5] };
  for (let visitor = 1; visitor <= 6000; visitor++) {
    const at = visitor * MINUTE;
    const { id, layout } = optimizer.decide({ at });
    const [buys, returns] = rates[layout.copy].map((rate) => random.uniform() < rate);
    if (buys) optimizer.reward(id, { name: "purchase", at });
    if (buys && returns) optimizer.reward(id, { name: "returned", at });
    if (visitor % 1000 === 0) await optimizer.learn({ at });
  }
  expect(optimizer.report().best.layout).toEqual({ copy: "honest" });
});
