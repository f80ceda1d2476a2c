// The decisions whose goal window may still be open, in the order they were made. They are kept in columns: an object
// for each would make the garbage collector the largest cost of deciding.
import type { AnyDecision } from "../shared/log/record.ts";
import type { Random } from "../shared/math/random.ts";

export interface OpenDecisions<Decision extends AnyDecision = AnyDecision> {
  /** How many pages came before the first that is kept, and how many decisions were ever made. */
  droppedPages: number;
  count: number;
  /** The random part of the id that was last handed out. */
  tag: number;
  readonly pages: Page<Decision>[];
}

/** What differs from one decision to the next. The rest comes from `likes`, where neighbours share one object. */
interface Page<Decision extends AnyDecision> {
  /** For each decision: its id's random part, its time and its propensity. */
  readonly numbers: Float64Array;
  readonly choices: Decision["choice"][];
  readonly contexts: Decision["context"][];
  /** Null once the decision is forgotten. */
  readonly likes: (Decision | null)[];
}

const PAGE = 1024;

export function createOpenDecisions<Decision extends AnyDecision>(): OpenDecisions<Decision> {
  return { droppedPages: 0, count: 0, tag: 0, pages: [] };
}

/** An id is the decision's number, so finding it needs no index, and a random part, so it is not guessed or reused. */
export function nextId(open: OpenDecisions, random: Random): string {
  open.tag = random.below(2 ** 30);
  return `${open.count}-${open.tag}`;
}

function isAlike(one: AnyDecision, other: AnyDecision): boolean {
  if (one.kind !== "layout" || other.kind !== "layout") return false;
  const sameVisitor = one.visitor === other.visitor && one.first === other.first && one.holdout === other.holdout;
  const samePolicy = one.policy === other.policy && one.measurement === other.measurement;
  const sameVisit = one.opening === other.opening && one.strays === other.strays && one.deferred === other.deferred;
  return sameVisitor && samePolicy && sameVisit;
}

/** Its id is the last that `nextId` gave. */
export function addDecision<Decision extends AnyDecision>(open: OpenDecisions<Decision>, decision: Decision): void {
  const place = open.count++ % PAGE;
  if (place === 0) open.pages.push({ numbers: new Float64Array(3 * PAGE), choices: [], contexts: [], likes: [] });
  const { numbers, choices, contexts, likes } = open.pages[open.pages.length - 1];
  const previous = place > 0 ? likes[place - 1] : null;
  numbers[3 * place] = open.tag;
  numbers[3 * place + 1] = decision.at;
  numbers[3 * place + 2] = decision.propensity;
  choices.push(decision.choice);
  contexts.push(decision.context);
  likes.push(previous && isAlike(previous, decision) ? previous : decision);
}

export function decisionAt<Decision extends AnyDecision>(
  open: OpenDecisions<Decision>,
  number: number,
): Decision | undefined {
  const page = open.pages[Math.floor(number / PAGE) - open.droppedPages];
  const place = number % PAGE;
  const like = page?.likes[place];
  if (!like) return undefined;
  const { numbers, choices, contexts } = page;
  const id = `${number}-${numbers[3 * place]}`;
  return {
    ...like,
    id,
    at: numbers[3 * place + 1],
    propensity: numbers[3 * place + 2],
    choice: choices[place],
    context: contexts[place],
  };
}

export function findDecision<Decision extends AnyDecision>(
  open: OpenDecisions<Decision>,
  id: string | null | undefined,
): Decision | undefined {
  const decision = id ? decisionAt(open, Number.parseInt(id, 10)) : undefined;
  return decision?.id === id ? decision : undefined;
}

/** `isClosed` is asked of each decision's time. */
export function dropDecisions(open: OpenDecisions, isClosed: (at: number) => boolean): void {
  for (const { numbers, likes } of open.pages) {
    for (let place = 0; place < likes.length; place++) if (isClosed(numbers[3 * place + 1])) likes[place] = null;
  }
  const firstOpen = open.pages.findIndex(({ likes }) => likes.length < PAGE || likes.some(Boolean));
  open.droppedPages += open.pages.splice(0, firstOpen < 0 ? open.pages.length : firstOpen).length;
}
