import { expect, test } from "vitest";
import { asCategories } from "../../cli/files/contexts.ts";
import { times } from "../support/logs.ts";

const partsOf = (values: number[]) => asCategories(values.map((value) => ({ value }))).map(({ value }) => value);

test("a field of numbers is split into quarters", () => {
  expect(partsOf([8, 1, 2, 3, 4, 5, 6, 7]).join("")).toBe("30011223");
});

test.each([0, 9])("a value that most rows have, here %i, stays apart from the others", (usual) => {
  const [first, ...others] = partsOf([1, 2, 3, 4, 5, ...times(45, () => usual)]).reverse();
  expect(others.filter((part) => part !== first)).toHaveLength(5);
});
