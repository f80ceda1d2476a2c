// The answer first: is it working, by how much, and how sure is that?
import type { ReactNode } from "react";
import type { Interval, Report, Verdict } from "../../../shared/evidence/report-schema.ts";
import type { Template } from "../../../shared/template/schema.ts";
import { RangeBar } from "../charts/range-bar.tsx";
import { amount, counted, rate, signedPercent, signedWhole, whole } from "../ui/format.ts";
import { Stat } from "../ui/page.tsx";
import { describeRange, VERDICTS, VerdictBadge } from "./verdict.tsx";

const READINGS: Record<Verdict, { title: string; advice: string }> = {
  waiting: {
    title: "Slotwise is collecting evidence",
    advice: "Meanwhile it already moves visitors toward what works.",
  },
  leading: {
    title: "Slotwise is ahead of your default",
    advice: "Let it run. Looking often does not spoil the result.",
  },
  trailing: {
    title: "Slotwise is behind your default",
    advice: "Trying weak variants costs a little at first. You are warned if harm is proven.",
  },
  "proven-better": { title: "Slotwise beats your default", advice: "Ship the best layout, or let it keep adapting." },
  "proven-worse": { title: "Your default does better", advice: "Consider pausing, and try other variants." },
};

/** Why the verdict is what it is. A proof leaves out the newest visitors, so its figure differs from the lift so far. */
function explain({ verdict, summary, lift, goal: { closed, holdout, optimized } }: Report): string {
  if (verdict === "waiting")
    return holdout.visitors > 0 ? "Both groups need more conversions before they can be compared." : summary;
  if (!verdict.startsWith("proven"))
    return lift && (lift.low > 0 || lift.high < 0)
      ? "The difference looks real. A proof waits until more visitors have had their full time to convert."
      : "The difference may still be luck.";
  if (!closed.lift) return summary;
  if (closed.visitors === holdout.visitors + optimized.visitors)
    return `The proof rests on all ${counted(closed.visitors, "visitor")}, who have had their full time to convert.`;
  return `The proof rests on the ${counted(closed.visitors, "visitor")} who have had their full time to convert. Among them the lift is ${signedPercent(closed.lift.estimate)} (${describeRange(closed.lift)}).`;
}

/** A scale that holds both the range and zero, with room to spare. */
function scaleFor({ low, high }: Interval): [number, number] {
  const margin = (Math.max(0, high) - Math.min(0, low)) * 0.15;
  return [Math.min(0, low) - margin, Math.max(0, high) + margin];
}

export const meanFormat = ({ goal }: Pick<Template, "goal">): ((mean: number) => string) =>
  goal.type === "conversion" ? rate : amount;

export function Headline({ report, template }: { report: Report; template: Template }): ReactNode {
  const { verdict, lift, goal, gained, totals } = report;
  const mean = meanFormat(template);
  const [each, earned] = template.goal.type === "conversion" ? ["convert", "Conversions"] : ["a visitor", "Value"];
  const group = (label: string, { visitors, mean: value }: typeof goal.holdout): ReactNode => (
    <Stat
      label={label}
      value={visitors > 0 ? mean(value) : "–"}
      note={visitors > 0 ? `${each}, of ${counted(visitors, "visitor")}` : "no visitors yet"}
    />
  );
  return (
    <section className={`card headline ${VERDICTS[verdict].tone}`} aria-label="Result">
      <div className="halves">
        <div className="stack tight start">
          <VerdictBadge verdict={verdict} />
          <h2>{template.holdout > 0 ? READINGS[verdict].title : "Slotwise is learning without a holdout"}</h2>
          <p>{explain(report)}</p>
          {template.status === "live" && template.holdout > 0 && <p className="muted">{READINGS[verdict].advice}</p>}
        </div>
        {lift && (
          <div>
            <Stat
              label="Lift over the default, so far"
              value={signedPercent(lift.estimate)}
              note={`The true lift is very likely ${describeRange(lift)}.`}
            />
            <RangeBar interval={lift} scale={scaleFor(lift)} zero="no gain" />
          </div>
        )}
      </div>
      <div className="stats">
        {group("With Slotwise", goal.optimized)}
        {group("Holdout (the default)", goal.holdout)}
        <Stat
          label={`${earned} gained`}
          value={gained ? signedWhole(gained.estimate) : "–"}
          note={gained ? `very likely ${describeRange(gained, signedWhole)}` : "not known yet"}
        />
        <Stat
          label="All decisions"
          value={whole(totals.decisions)}
          note={`${counted(totals.conversions, "conversion")}${totals.value > 0 ? `, worth ${amount(totals.value)}` : ""}`}
        />
      </div>
    </section>
  );
}
