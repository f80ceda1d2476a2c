// The parts of the report that compare a measurement's optimized visitors with its holdout.
import type { Template } from "../template/schema.ts";
import { RISK } from "./boundary.ts";
import type { AudienceKey, Cohort } from "./cohort.ts";
import { compare, preferLess } from "./comparison.ts";
import { gapOf } from "./interval.ts";
import { type Measurement, type Range, splitRange } from "./measurement.ts";
import type { Comparison, Report } from "./report-schema.ts";
import { sumOf } from "./summable.ts";
import { inOrder } from "./timeline.ts";
import { TRIAL, type Trial, visitorsOf } from "./trial.ts";

function compareBy(
  { open, closed }: Measurement,
  trialOf: (cohort: Cohort) => Trial | undefined,
  risk: number,
): Comparison {
  const final = sumOf(TRIAL, closed.map(trialOf));
  return compare(sumOf(TRIAL, [final, ...[...open.values()].map(trialOf)]), final, risk);
}

export function reportGoal(measurement: Measurement): Pick<Report, "goal" | "gained" | "history" | "measurement"> {
  const goal = compareBy(measurement, (cohort) => cohort.goal, RISK.goal);
  const { difference, optimized, cap } = goal;
  const periods = inOrder(measurement.history);
  const latest = Math.max(...[...measurement.closed, ...measurement.open.values()].map(({ until }) => until));
  const soFar = TRIAL.create();
  return {
    goal,
    gained: difference && {
      estimate: difference.estimate * optimized.visitors,
      low: difference.low * optimized.visitors,
      high: difference.high * optimized.visitors,
    },
    measurement: { number: measurement.number, since: periods.length > 0 ? measurement.since : null },
    history: periods.map(({ start, sums }) => {
      TRIAL.add(soFar, sums);
      const { lift } = gapOf(soFar, cap ?? Number.POSITIVE_INFINITY, RISK.goal);
      return { at: Math.min(latest, start + measurement.history.width), visitors: visitorsOf(soFar), lift };
    }),
  };
}

export function reportGuardrails(measurement: Measurement, template: Template): Pick<Report, "revenue" | "watched"> {
  const { watch = [], unwanted = [], goal } = template;
  function guardrail(earningsOf: (cohort: Cohort) => Trial | undefined, risk: number): Comparison {
    function withVisitors(cohort: Cohort): Trial {
      const { holdout, optimized } = earningsOf(cohort) ?? TRIAL.create();
      return {
        holdout: { ...holdout, visitors: cohort.goal.holdout.visitors },
        optimized: { ...optimized, visitors: cohort.goal.optimized.visitors },
      };
    }
    return compareBy(measurement, withVisitors, risk);
  }
  const risk = RISK.guardrails / (watch.length + 1);
  // For a value goal, revenue is the goal itself, and not one more claim.
  const revenue = guardrail((cohort) => cohort.revenue, goal.type === "value" ? RISK.goal : risk);
  return {
    revenue: revenue.holdout.conversions + revenue.optimized.conversions > 0 ? revenue : null,
    watched: watch.map((event) => {
      const comparison = guardrail((cohort) => cohort.watched.get(event), risk);
      return { event, ...(unwanted.includes(event) ? preferLess(comparison) : comparison) };
    }),
  };
}

export function reportAudiences(measurement: Measurement, template: Template): Omit<Report["audiences"][0], "best">[] {
  const audiences = template.context.flatMap((field): { field: string; key: AudienceKey; value: string | Range }[] =>
    field.type === "category"
      ? field.values.map((value) => ({ field: field.id, key: value, value }))
      : splitRange(measurement.ranges.get(field.id) ?? field).map((value, key) => ({ field: field.id, key, value })),
  );
  return audiences.map(({ field, key, value }) => ({
    field,
    value,
    ...compareBy(measurement, (cohort) => cohort.audiences.get(field)?.get(key), RISK.audiences / audiences.length),
  }));
}
