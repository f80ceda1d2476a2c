// A goal's formula, such as `0.2 * add_to_cart + value(purchase)`. It is parsed into a tree and never run as code.
import jsep from "jsep";
import { InputError } from "../errors.ts";

/** What a formula may know of a decision's events with one name. */
export interface EventTotals {
  readonly count: number;
  readonly value: number;
}

type Evaluate = (totalsOf: (event: string) => EventTotals | undefined) => number;

export interface Formula {
  /** The events that it names. */
  readonly events: readonly string[];
  /** Always finite: a division by zero, say, gives 0. */
  readonly evaluate: Evaluate;
}

const OPERATORS = new Map<string, (left: number, right: number) => number>([
  ["+", (left, right) => left + right],
  ["-", (left, right) => left - right],
  ["*", (left, right) => left * right],
  ["/", (left, right) => left / right],
]);

const FUNCTIONS = new Map<string, { arity: number; apply: (...operands: number[]) => number }>([
  ["min", { arity: 2, apply: Math.min }],
  ["max", { arity: 2, apply: Math.max }],
  ["sqrt", { arity: 1, apply: Math.sqrt }],
  ["log1p", { arity: 1, apply: Math.log1p }],
]);

export const GRAMMAR =
  "Use event names, numbers, + - * /, count(event), value(event), min(a, b), max(a, b), sqrt(a) and log1p(a).";

function refuse(cause: string): never {
  throw new InputError({ field: "goal.formula", message: `${cause}. ${GRAMMAR}` });
}

/** An event goes by its bare name, or in quotes when that has spaces or signs. */
function eventNamedBy(node: jsep.CoreExpression | undefined): string | undefined {
  if (node?.type === "Identifier") return node.name;
  return node?.type === "Literal" && typeof node.value === "string" ? node.value : undefined;
}

function compile(expression: jsep.Expression, events: Set<string>): Evaluate {
  const node = expression as jsep.CoreExpression;
  const event = eventNamedBy(node);
  if (event !== undefined) {
    events.add(event);
    return (totalsOf) => (totalsOf(event)?.count ? 1 : 0);
  }
  if (node.type === "Literal" && typeof node.value === "number") {
    const { value } = node;
    return () => value;
  }
  if (node.type === "UnaryExpression" && node.operator === "-") {
    const operand = compile(node.argument, events);
    return (totalsOf) => -operand(totalsOf);
  }
  if (node.type === "BinaryExpression") {
    const apply = OPERATORS.get(node.operator) ?? refuse(`There is no operator ${node.operator}`);
    const [left, right] = [compile(node.left, events), compile(node.right, events)];
    return (totalsOf) => apply(left(totalsOf), right(totalsOf));
  }
  return node.type === "CallExpression" ? compileCall(node, events) : refuse("This is not one arithmetic expression");
}

function compileCall(call: jsep.CallExpression, events: Set<string>): Evaluate {
  const name = String(call.callee.name);
  if (name === "count" || name === "value") {
    const event = eventNamedBy(call.arguments[0] as jsep.CoreExpression);
    if (event === undefined || call.arguments.length > 1) refuse(`${name}() takes one event name`);
    events.add(event);
    return (totalsOf) => totalsOf(event)?.[name] ?? 0;
  }
  const { arity, apply } = FUNCTIONS.get(name) ?? refuse(`There is no function ${name}()`);
  if (call.arguments.length !== arity) refuse(`${name}() takes ${arity === 1 ? "one argument" : "two arguments"}`);
  const operands = call.arguments.map((argument) => compile(argument, events));
  return (totalsOf) => apply(...operands.map((operand) => operand(totalsOf)));
}

function syntaxTree(text: string): jsep.Expression {
  try {
    return jsep(text);
  } catch (error) {
    return refuse((error as Error).message);
  }
}

/** A bare name is 1 if the decision had that event and 0 if not. Throws an `InputError` for anything but arithmetic. */
export function compileFormula(text: string): Formula {
  const events = new Set<string>();
  const compiled = compile(syntaxTree(text), events);
  const evaluate: Evaluate = (totalsOf) => {
    const result = compiled(totalsOf);
    return Number.isFinite(result) ? result : 0;
  };
  return { events: [...events], evaluate };
}

/** As `compileFormula`, for a whole goal rather than a part of one. */
export function parseFormula(text: string): Formula {
  const { events, evaluate } = compileFormula(text);
  if (events.length === 0) refuse("The formula names no event");
  if (evaluate(() => undefined) !== 0) refuse("A decision without events must score 0, so remove the constant term");
  return { events, evaluate };
}

const QUOTED = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/g;
const HYPHENATED = /\b[a-z_]\w*(?:-[a-z_]\w*)+\b(?!\s*\()/i;

/** For a formula that a person has just written. `add-to-cart` would subtract events that never come, and score 0. */
export function checkFormula(text: string): Formula {
  const [name] = HYPHENATED.exec(text.replace(QUOTED, '""')) ?? [];
  if (name)
    refuse(`${name} is ambiguous: write "${name}" for one event, or ${name.replaceAll("-", " - ")} to subtract`);
  return parseFormula(text);
}
