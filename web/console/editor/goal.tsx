import { type ReactNode, useState } from "react";
import type { Goal } from "../../../shared/template/goal.ts";
import { eventScores } from "../templates/goal-events.ts";
import { unitOf, WINDOW_UNITS, type WindowUnit } from "../templates/words.ts";
import { Checkbox, NumberField, Radios, Select, TextField } from "../ui/fields.tsx";
import { decimal, list } from "../ui/format.ts";
import { Card } from "../ui/page.tsx";
import { useEditing } from "./editing.ts";

const TYPES = [
  { value: "conversion", label: "More conversions", hint: "A visitor counts once, whatever they spend." },
  { value: "value", label: "More revenue", hint: "The values of the events add up." },
  { value: "formula", label: "A mix of events", hint: "You say what each event is worth." },
] as const;

const UNITS = (Object.keys(WINDOW_UNITS) as WindowUnit[]).map((value) => ({ value, label: `${value}s` }));

interface Typed {
  readonly event: string;
  readonly formula?: string;
}

function withType({ windowMinutes, source }: Goal, type: Goal["type"], { event, formula }: Typed): Goal {
  const term = /^[a-z_]\w*$/i.test(event) ? event : JSON.stringify(event);
  return type === "formula"
    ? { type, formula: formula ?? `0.2 * add_to_cart + ${term}`, windowMinutes, source }
    : { type, event, windowMinutes, source };
}

/** Reads a formula back, as what each of its events scores alone. */
function explain(goal: Goal): string {
  try {
    const scores = list(eventScores(goal).map(({ event, score }) => `“${event}” scores ${decimal(score)}`));
    return `Alone, and with a value of 1, ${scores}. Use count(event) for how often, and value(event) for how much.`;
  } catch {
    return "For example: 0.2 * add_to_cart + purchase - 2 * refund";
  }
}

export function GoalFields(props: {
  goal: Goal;
  faultAt(field: string): string | undefined;
  onChange(goal: Goal): void;
}): ReactNode {
  const { goal, faultAt, onChange } = props;
  const [unit, setUnit] = useState(() => unitOf(goal.windowMinutes));
  // A look at another type of goal must not lose the event or the formula.
  const [typed, setTyped] = useState<Typed>({ event: "purchase" });
  function setType(type: Goal["type"]): void {
    const known = { ...typed, ...goal };
    setTyped(known);
    onChange(withType(goal, type, known));
  }
  const length = goal.windowMinutes / WINDOW_UNITS[unit];
  function setWindow(length: number, unit: WindowUnit): void {
    setUnit(unit);
    onChange({ ...goal, windowMinutes: length * WINDOW_UNITS[unit] });
  }
  return (
    <>
      <Radios label="Aim for" choices={TYPES} value={goal.type} onChange={setType} />
      {goal.type === "formula" ? (
        <TextField
          label="Formula"
          className="code"
          spellCheck={false}
          hint={explain(goal)}
          error={faultAt("goal.formula")}
          value={goal.formula}
          onChange={(formula) => onChange({ ...goal, formula })}
        />
      ) : (
        <TextField
          label="Event"
          hint="The name under which your site reports it."
          error={faultAt("goal.event")}
          value={goal.event}
          onChange={(event) => onChange({ ...goal, event })}
        />
      )}
      <div className="fields narrow">
        <NumberField
          label="Goal window"
          hint="How long after the visit an event still counts."
          error={faultAt("goal.windowMinutes") && "Give a time above 0, and of at most 30 days."}
          value={length}
          onChange={(length) => setWindow(length, unit)}
        />
        <Select label="Unit" choices={UNITS} value={unit} onChange={(unit) => setWindow(length, unit)} />
      </div>
      <Checkbox
        label="Count only events from my server"
        hint="Nobody can fake those from a browser. Your server needs a key."
        value={goal.source === "server"}
        onChange={(only) => onChange({ ...goal, source: only ? "server" : undefined })}
      />
    </>
  );
}

export function GoalCard(): ReactNode {
  const { draft, edit, faultAt } = useEditing();
  return (
    <Card title="Goal" hint="Slotwise moves visitors to the layouts that do best at this.">
      <GoalFields
        goal={draft.goal}
        faultAt={faultAt}
        onChange={(goal) => edit((next) => Object.assign(next, { goal }))}
      />
    </Card>
  );
}
