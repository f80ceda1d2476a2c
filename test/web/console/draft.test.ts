import fc from "fast-check";
import { expect, test } from "vitest";
import { parseTemplate } from "../../../shared/template/schema.ts";
import { combine } from "../../../web/console/editor/combine.ts";
import { faultsOf, fromDraft, labelFor, newSlot, retire, toDraft } from "../../../web/console/editor/draft.ts";
import { changesBetween, isSame } from "../../../web/console/templates/changes.ts";
import { isPlain, partsOf, withPart } from "../../../web/console/templates/content.ts";
import { mainEvent } from "../../../web/console/templates/goal-events.ts";
import { sampleTemplate } from "../../support/slotwise.ts";

const base = parseTemplate(
  sampleTemplate({
    context: [{ id: "device", type: "category", values: ["phone", "desktop"] }],
    exclude: [{ title: "urgent", image: "calm" }],
    eligible: { device: ["phone"] },
  }),
);

const templates = fc
  .record(
    {
      name: fc.constantFrom("One", "Two"),
      status: fc.constantFrom("draft", "paused"),
      holdout: fc.constantFrom(0.1, 0.2),
      share: fc.constantFrom(0.5, 1),
      watch: fc.subarray(["signup", "unsubscribe"]),
      endsAt: fc.constant("2030-01-01T00:00:00Z"),
      shipped: fc.constant({ layout: { title: "urgent", image: "bold" } }),
      slots: fc.tuple(fc.jsonValue({ maxDepth: 2 }), fc.boolean()).map(([content, reversed]) => {
        const [title, image] = base.slots;
        const edited = { ...image, variants: [...image.variants, { id: "extra", content }] };
        return reversed ? [edited, title] : [title, edited];
      }),
    },
    { requiredKeys: [] },
  )
  .map((changes) => parseTemplate({ ...base, ...changes }));

test("opening a template in the editor changes nothing in it", () => {
  fc.assert(fc.property(templates, (template) => isSame(fromDraft(toDraft(template)), template)));
});

test("the history names a change whenever two versions differ", () => {
  fc.assert(
    fc.property(templates, templates, (one, other) => isSame(one, other) === (changesBetween(one, other).length === 0)),
  );
});

test("combining keeps each setting that only one of two people changed", () => {
  fc.assert(
    fc.property(templates, templates, (mine, theirs) => {
      const combined = combine(base, mine, theirs).template;
      for (const setting of Object.keys({ ...mine, ...theirs })) {
        if (isSame(mine[setting], base[setting])) expect(combined[setting]).toEqual(theirs[setting]);
        else if (setting !== "slots" || isSame(theirs.slots, base.slots))
          expect(combined[setting]).toEqual(mine[setting]);
      }
    }),
  );
});

test.each([
  ["different variants", "team calm! bold", "team calm bold?", "team calm! bold?", []],
  ["a new variant each", "team calm bold mine", "team calm bold theirs", "team calm bold theirs mine", []],
  ["a new variant and a new default", "team calm bold mine", "bold team", "bold team mine", []],
  ["one variant", "team calm! bold", "team calm? bold?", "team calm! bold?", ["Changed image “calm”"]],
  ["a variant that one removed", "team bold", "team calm? bold", "team bold", ["Changed image “calm”"]],
  ["the default", "calm team bold", "bold team calm", "calm team bold", ["Reordered the variants of “image”"]],
  ["all but one variant each", "team", "calm", "team", ["Removed some of the variants of “image”"]],
])("two people's edits of %s combine, and what is undone is named", (_, mine, theirs, combined, undone) => {
  function version(contents: string) {
    const variants = contents.split(" ").map((content) => ({ id: content.replace(/\W/, ""), content }));
    return { ...base, slots: [{ id: "image", variants }] };
  }
  expect(combine(version("team calm bold"), version(mine), version(theirs))).toEqual({
    template: version(combined),
    undone: undone.map((text) => ({ text })),
  });
});

test.each([
  ["0.2 * add_to_cart + purchase - 2 * refund", "purchase"],
  ["value(order) - value(refund) + 0.1 * signup", "order"],
])("the event to show a developer for %s is %s", (formula, event) => {
  expect(mainEvent({ type: "formula", formula, windowMinutes: 1 })).toBe(event);
});

test("rules follow a rename, even when two variants swap names", () => {
  const draft = toDraft(base);
  const [team, calm] = draft.slots[1].variants;
  [team.label, calm.label, draft.slots[1].label, draft.context[0].label] = ["calm", "team", "photo", "screen"];
  expect(fromDraft(draft)).toMatchObject({
    exclude: [{ title: "urgent", photo: "team" }],
    eligible: { screen: ["phone"] },
  });
});

test("a removed variant takes its rules along, and a slot added after shipping shows its default", () => {
  const draft = toDraft(parseTemplate({ ...base, shipped: { layout: { title: "urgent", image: "bold" } } }));
  retire(draft, draft.slots[1], "calm");
  draft.slots.push(newSlot("button"));
  expect(faultsOf(draft)).toEqual([]);
  expect(fromDraft(draft)).toMatchObject({ exclude: [], shipped: { layout: { image: "bold", button: "original" } } });
});

test.each([
  ["  Free\tshipping ", "Free shipping"],
  ["Everything must go before the winter ends", "Everything must go before the"],
  ["送料無料".repeat(10), "送料無料".repeat(10).slice(0, 30)],
  ["original", "variant-2"],
  [" ", "variant-2"],
])("a new variant with the text %j is named %j, and a saved one keeps its name", (text, name) => {
  const { variants } = newSlot("headline");
  expect(labelFor(variants[1], { text }, variants)).toBe(name);
  expect(labelFor(toDraft(base).slots[0].variants[1], { text }, [])).toBe("urgent");
});

test("content is edited as a form only where that loses nothing", () => {
  expect([{ text: "a", price: 3 }, { text: 3 }, [], null, 7].some(isPlain)).toBe(false);
  expect(withPart("Hello", "text", "Hi")).toBe("Hi");
  expect(partsOf(withPart("Hello", "link", "/shop"))).toEqual({ text: "Hello", link: "/shop" });
  expect(withPart({ text: "Hello" }, "text", "")).toBeUndefined();
});
