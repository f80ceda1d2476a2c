// What an optimizer and a ranker share: in memory, the log, the fold, the learner and the meta-prior job.
import { setImmediate } from "node:timers/promises";
import { eventValue } from "../shared/api/events.ts";
import { windowEnd } from "../shared/goals/scoring.ts";
import type { AccountPriors } from "../shared/learning/priors.ts";
import { advance, openingOf, openLedger } from "../shared/log/advance.ts";
import type { Random } from "../shared/math/random.ts";
import { runSteps } from "../shared/math/steps.ts";
import type { Shapes, Subject } from "../shared/subjects/subject.ts";
import { checkTime, forgetClosed, type Memory, takeUnfolded } from "./memory.ts";
import { findDecision } from "./open-decisions.ts";
import { type Snapshot, toSnapshot } from "./snapshot.ts";

export interface RewardOptions {
  /** By default, the goal's event. */
  readonly name?: string;
  /** Makes a repeat of the same event harmless. */
  readonly eventId?: string;
  readonly value?: number;
  readonly at?: number;
}

export interface Receipt {
  readonly accepted: boolean;
  readonly reason?: string;
}

export interface Engine<Report> {
  reward(id: string | null, options?: RewardOptions): Receipt;
  /** Refits the model and its priors, and forgets the decisions whose window has closed. It yields as it works. */
  learn(options?: { readonly at?: number }): Promise<void>;
  report(): Report;
  snapshot(): Snapshot;
}

interface Parts<Of extends Shapes> {
  readonly subject: Subject<Of>;
  readonly memory: Memory<Of>;
  readonly random: Random;
  readonly account?: AccountPriors;
  /** Called once `memory` holds a new fit. */
  onLearned(): void;
}

function acceptReward<Of extends Shapes>(memory: Memory<Of>, id: string | null, options: RewardOptions): Receipt {
  const { goal, state } = memory;
  const { name = "event" in goal ? goal.event : undefined, eventId, value, at = Date.now() } = options;
  const refuse = (reason: string): Receipt => ({ accepted: false, reason });

  const decision = findDecision(memory.open, id);
  const badValue = value === undefined ? undefined : eventValue.safeParse(value).error;
  if (!decision) return refuse("id: There is no such decision, or its goal window has closed.");
  if (badValue) return refuse(`value: ${badValue.issues[0].message}.`);
  if (name === undefined) return refuse("name: The goal is a formula, so name the event.");
  if (!Number.isFinite(at)) return refuse("at: Give epoch milliseconds.");
  if (at > windowEnd(goal, decision.at)) return refuse("at: The decision's goal window had closed by then.");

  const opening = findDecision(memory.open, openingOf(decision));
  for (const each of [decision, opening])
    if (each && !state.ledgers.has(each.id)) state.ledgers.set(each.id, openLedger(each));
  memory.unfolded.push({
    kind: "event",
    decisionId: decision.id,
    at: Math.max(at, decision.at),
    name,
    id: eventId,
    value,
    trusted: true,
  });
  memory.at = Math.max(memory.at, at);
  return { accepted: true };
}

export function createEngine<Of extends Shapes>({
  subject,
  memory,
  random,
  account,
  onLearned,
}: Parts<Of>): Engine<Of["report"]> {
  let learning: Promise<void> | undefined;

  function fold(): void {
    advance(subject, memory.state, takeUnfolded(memory), memory.at);
  }

  async function refit(at: number): Promise<void> {
    memory.at = Math.max(memory.at, at);
    fold();
    forgetClosed(memory, at);
    const { counts } = memory.state;
    const steps = subject.learn({
      counts,
      model: memory.fit?.model,
      priors: memory.fit?.priors,
      account,
      retune: true,
      at,
      random,
    });
    memory.fit = await runSteps(steps, setImmediate);
    memory.learnedAt = at;
    memory.policyVersion++;
    onLearned();
  }

  return {
    reward: (id, options = {}) => acceptReward(memory, id, options),
    async learn({ at = Date.now() } = {}) {
      checkTime(at);
      while (learning) await learning.catch(() => {});
      learning = refit(at).finally(() => {
        learning = undefined;
      });
      return learning;
    },
    report() {
      // A fit reads the counts between its yields, so they must hold still until it ends.
      if (!learning) fold();
      const { state, fit, learnedAt, at } = memory;
      return subject.report({
        evidence: state.evidence,
        summary: subject.summarize(fit, account),
        learnedAt,
        backlogSince: undefined,
        at: at || Date.now(),
      });
    },
    snapshot: () => toSnapshot(memory),
  };
}
