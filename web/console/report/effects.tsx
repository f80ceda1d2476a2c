// What the model has learned: where traffic went, and what each variant and pair adds.
import { type ReactNode, useState } from "react";
import type { Interval, Report } from "../../../shared/evidence/report-schema.ts";
import { isAllowed } from "../../../shared/template/exclusions.ts";
import { EffectsBySlot } from "../charts/effects-chart.tsx";
import { HeatMap } from "../charts/heat-map.tsx";
import { TrafficChart } from "../charts/traffic-chart.tsx";
import { choicesFrom, Select } from "../ui/fields.tsx";
import { counted } from "../ui/format.ts";
import { Card } from "../ui/page.tsx";
import type { Reported } from "./comparisons.tsx";

const SPANS = [
  { value: "lifetime", label: "Since launch" },
  { value: "recent", label: "Latest 15 minutes" },
] as const;

/** An effect in log-odds, as a relative change of the odds. */
function relative({ effect, low, high }: { effect: number; low: number; high: number }): Interval {
  return { estimate: Math.expm1(effect), low: Math.expm1(low), high: Math.expm1(high) };
}

export function Traffic({ report: { traffic }, template: { slots } }: Reported): ReactNode {
  const [slot, setSlot] = useState(slots[0].id);
  const [span, setSpan] = useState<keyof typeof traffic>("lifetime");
  return (
    <Card title="Traffic by variant" hint="A band widens as its variant earns more visitors.">
      <div className="inline-fields">
        <Select label="Slot" choices={choicesFrom(slots.map(({ id }) => id))} value={slot} onChange={setSlot} />
        <Select label="Time" choices={SPANS} value={span} onChange={setSpan} />
      </div>
      <TrafficChart traffic={traffic[span]} slot={slot} />
    </Card>
  );
}

export function Variants({ variants }: Pick<Report, "variants">): ReactNode {
  const effects = variants.map((each) => ({ ...each, ...relative(each), name: each.variant }));
  return (
    <Card
      title="What each variant adds"
      hint="How it changes the odds of reaching the goal, against the average of its slot. The band shows where the truth probably lies, and the coloured one is in the leading layout. These are estimates, not proof."
    >
      <EffectsBySlot effects={effects} />
    </Card>
  );
}

const nameOf = ({ slots }: Report["pairs"][number]): string => slots.join(" and ");

export function Pairs({ report: { pairs }, template: { exclude } }: Reported): ReactNode {
  // It opens on the two slots with the strongest pair.
  const [chosen, setChosen] = useState(() =>
    nameOf(pairs.reduce((most, each) => (each.effect > most.effect ? each : most))),
  );
  const cells = pairs
    .filter((pair) => nameOf(pair) === chosen)
    .map(({ slots, variants: [row, column], ...effect }) => ({
      ...relative(effect),
      row,
      column,
      isRuledOut: !isAllowed({ [slots[0]]: row, [slots[1]]: column }, exclude),
    }));
  return (
    <Card
      title="Pairs"
      hint="What two variants add together, beyond their own effects. A star marks one that is unlikely to be luck."
    >
      <div className="inline-fields">
        <Select
          label="Slots"
          choices={choicesFrom([...new Set(pairs.map(nameOf))])}
          value={chosen}
          onChange={setChosen}
        />
      </div>
      <HeatMap label={`Pairs of ${chosen}`} cells={cells} />
    </Card>
  );
}

export function Findings({ learning, health }: Pick<Report, "learning" | "health">): ReactNode {
  const strays = Object.entries(health.strays).filter(([, count]) => count > 0);
  return (
    <Card title="What Slotwise has learned">
      <ul className="changes">
        {learning.findings.map((finding) => (
          <li key={finding}>{finding}</li>
        ))}
        {strays.map(([field, count]) => (
          <li key={field}>
            “{field}” was missing or unknown in {counted(count, "decision")}.
          </li>
        ))}
      </ul>
    </Card>
  );
}
