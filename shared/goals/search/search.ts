// Eureka's loop (Ma et al., 2023): propose formulas, judge each by the policy that it trains, and reflect on the best.
import { InputError } from "../../errors.ts";
import { deviationOf, meanOf } from "../../math/moments.ts";
import type { Random } from "../../math/random.ts";
import { dr, type Estimate, logged } from "../../offline/estimators.ts";
import { warningsOf } from "../../offline/warnings.ts";
import { goalSchema } from "../../template/goal.ts";
import { parseFormula } from "../formula.ts";
import { quoteEvent, type Term, termsOf, toFormula } from "../terms.ts";
import { createEvolver } from "./evolve.ts";
import { createJudge, type Judge, type Judged } from "./judge.ts";
import { arrange, type Grid, rewardsOf, type Sample, type Visit } from "./log.ts";
import { fitRewards, replay, trainPolicy } from "./policy.ts";
import type { Brief, Proposer, Rejection, TermReport } from "./proposer.ts";
import { createRidge, describeTerm, type Signal, signalsOf } from "./signals.ts";

export interface SearchPlan {
  readonly rounds: number;
  readonly restarts: number;
  readonly random: Random;
  readonly propose?: Proposer;
  /** A formula that the first run starts from. */
  readonly start?: string;
  readonly onRound?: (done: number, total: number) => void;
}

export interface SearchResult {
  readonly formula: string;
  readonly terms: readonly TermReport[];
  /** The outcome for each decision under each goal, on rows that the search never saw. */
  readonly unseen: {
    readonly rows: number;
    readonly logged: Estimate;
    readonly goals: readonly (Estimate & { readonly name: string; readonly formula: string })[];
  };
  /** For each run and round, the outcome of the run's best formula, on the search's own rows. */
  readonly progress: readonly number[][];
  readonly notes: readonly string[];
}

const FORMULAS_PER_ROUND = 16;
const UNSEEN_SHARE = 0.25;
const MIN_VISITS = 400;
const MAX_LENGTH = goalSchema.options[2].shape.formula.maxLength ?? Number.POSITIVE_INFINITY;

function refuse(field: string, message: string): never {
  throw new InputError({ field, message });
}

/** The formula as it will be printed and used. Throws an `InputError` unless a template could use it on these events. */
function vet(text: string, signals: readonly Signal[]): string {
  const checked = (formula: string): string => {
    if (formula.length > MAX_LENGTH) refuse("formula", `Use at most ${MAX_LENGTH} characters.`);
    const unknown = parseFormula(formula).events.find(
      (event) => !signals.some((each) => each.text === quoteEvent(event)),
    );
    return unknown === undefined ? formula : refuse("formula", `There is no early event ${JSON.stringify(unknown)}.`);
  };
  return checked(toFormula(termsOf(checked(text))));
}

function reflect(sample: Sample, judge: Judge, formula: string): TermReport[] {
  const terms = termsOf(formula);
  return terms.map((term) => ({
    ...describeTerm(sample, term.text),
    weight: term.weight,
    outcomeWithout: terms.length > 1 ? judge(toFormula(terms.filter((other) => other !== term))).outcome : undefined,
  }));
}

function fitting(terms: readonly Term[]): string {
  const formula = toFormula(terms);
  return formula.length <= MAX_LENGTH ? formula : fitting(terms.slice(0, -1));
}

function tryUnseen(
  grid: Grid,
  seen: Sample,
  unseen: Sample,
  goals: Record<string, string>,
): Pick<SearchResult, "unseen" | "notes"> {
  const model = fitRewards(grid, seen, seen.outcomes);
  const replays = Object.entries(goals).map(([name, formula]) => {
    const policy = trainPolicy(grid, seen, rewardsOf(seen, formula));
    return { name, formula, sums: replay(grid, policy, model, unseen) };
  });
  const estimates = replays.map(({ sums, ...goal }) => ({ ...goal, ...dr(sums) }));
  const [{ sums }] = replays;
  return { unseen: { rows: sums.rows, logged: logged(sums), goals: estimates }, notes: warningsOf(sums) };
}

const fittest = (candidates: readonly Judged[]): Judged =>
  candidates.reduce((best, each) => (each.fitness > best.fitness ? each : best));

export async function searchGoal(visits: readonly Visit[], plan: SearchPlan): Promise<SearchResult> {
  const { rounds, restarts, random } = plan;
  if (visits.length < MIN_VISITS)
    refuse("", `There are ${visits.length} decisions to learn from; give at least ${MIN_VISITS}.`);
  const { grid, sampleOf } = arrange(visits);
  const lots = visits.map(() => random.uniform());
  const share = (from: number, to: number): Sample =>
    sampleOf(visits.filter((_, visit) => from <= lots[visit] && lots[visit] < to));
  const [unseen, seen, middle] = [share(0, UNSEEN_SHARE), share(UNSEEN_SHARE, 1), (1 + UNSEEN_SHARE) / 2];
  const signals = signalsOf(seen);
  if (deviationOf(seen.outcomes) === 0) refuse("--outcome", "The outcome is the same for every decision.");
  if (signals.length === 0) refuse("--events", "No early event tells one decision from another.");

  const ridge = createRidge(seen, signals);
  const baseline = fitting(ridge(signals));
  const judge = createJudge(grid, [share(UNSEEN_SHARE, middle), share(middle, 1)], baseline);
  const evolve = createEvolver(signals, ridge, random);
  const facts = {
    count: FORMULAS_PER_ROUND,
    signals: signals.map((signal) => ({ ...signal, outcomeAlone: judge(signal.text).outcome })),
    loggedOutcome: meanOf(seen.outcomes),
    ridge: judge(baseline),
  };

  async function playRound(best: Judged | undefined, last: Pick<Brief, "tried" | "rejected">): Promise<typeof last> {
    const brief = { ...facts, ...last, best: best && { ...best, terms: reflect(seen, judge, best.formula) } };
    const proposals = (await plan.propose?.(brief)) ?? evolve(brief);
    const [tried, rejected]: [Judged[], Rejection[]] = [[], []];
    for (const text of proposals.slice(0, FORMULAS_PER_ROUND)) {
      try {
        tried.push(judge(vet(text, signals)));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        rejected.push({ formula: text.slice(0, 100), reason: error.faults[0].message.split(". ")[0] });
      }
    }
    // A round of nonsense is not wasted.
    if (tried.length === 0) tried.push(...evolve(brief).filter(Boolean).map(judge));
    return { tried, rejected };
  }

  const finalists = [facts.ridge, ...signals.map(({ text }) => judge(text))];
  const progress: number[][] = [];
  for (let run = 0; run < restarts; run++) {
    let best = run === 0 && plan.start ? judge(vet(plan.start, signals)) : undefined;
    let last: Pick<Brief, "tried" | "rejected"> = { tried: [], rejected: [] };
    progress.push([]);
    for (let round = 1; round <= rounds; round++) {
      last = await playRound(best, last);
      best = fittest(best ? [best, ...last.tried] : last.tried);
      finalists.push(best);
      progress[run].push(best.outcome);
      plan.onRound?.(run * rounds + round, restarts * rounds);
    }
  }

  const { formula } = fittest(finalists);
  const events = signals.filter(({ text }) => !/^(count|value)\(/.test(text));
  const commonest = events.reduce((most, each) => (each.mean > most.mean ? each : most), events[0] ?? signals[0]).text;
  const goals = { winner: formula, ridge: baseline, "commonest event": commonest };
  return { formula, terms: reflect(seen, judge, formula), progress, ...tryUnseen(grid, seen, unseen, goals) };
}
