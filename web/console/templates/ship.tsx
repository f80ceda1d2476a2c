import { type ReactNode, useState } from "react";
import type { Report } from "../../../shared/evidence/report-schema.ts";
import { choicesOf, defaultLayout } from "../../../shared/template/consistency.ts";
import type { Layout } from "../../../shared/template/exclusions.ts";
import type { Template } from "../../../shared/template/schema.ts";
import { type Saved, saveTemplate } from "../api/templates.ts";
import { type Closable, Dialog } from "../ui/dialog.tsx";
import { Checkbox, choicesFrom, Radios, Select } from "../ui/fields.tsx";
import { percent } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import { toast } from "../ui/toasts.tsx";
import { isSame } from "./changes.ts";
import { LayoutPicker, Sketch } from "./sketch.tsx";
import { describeAudience } from "./words.ts";

type Rules = NonNullable<Template["shipped"]>["audiences"];
type Mode = "one" | "each" | "none";

const MODES = [
  { value: "one", label: "One layout", hint: "The same for everyone." },
  { value: "each", label: "A layout for each audience", hint: "Each gets its own." },
  { value: "none", label: "Nothing", hint: "Finish, and return to the default." },
] as const;

function leadersBy(field: string | undefined, report: Report | undefined): Rules {
  return (report?.audiences ?? [])
    .filter((each) => each.field === field)
    .map(({ field, value, best }) => ({
      audience: { [field]: typeof value === "string" ? [value] : value },
      layout: best,
    }));
}

function Proof({ layout, report }: { layout: Layout; report: Report | undefined }): ReactNode {
  if (report?.layouts.some((each) => each.provenOverDefault && isSame(each.layout, layout))) {
    return <Notice tone="good">This layout is proven better than the default.</Notice>;
  }
  const standing = isSame(layout, report?.best.layout) ? "is leading, but is" : "is not the leading one, and is";
  return <Notice tone="warn">This layout {standing} not proven better than the default.</Notice>;
}

export function ShipDialog({ saved, report, onClose }: Closable & { saved: Saved; report?: Report }): ReactNode {
  const { template } = saved;
  const { slots, context, holdout, eligible, shipped } = template;
  const [mode, setMode] = useState<Mode>(shipped?.audiences.length ? "each" : "one");
  const [layout, setLayout] = useState(shipped?.layout ?? report?.best.layout ?? defaultLayout(choicesOf(template)));
  const [rules, setRules] = useState(shipped?.audiences.length ? shipped.audiences : leadersBy(context[0]?.id, report));
  const [keepHoldout, setKeepHoldout] = useState(shipped?.keepHoldout ?? false);

  async function ship(): Promise<void> {
    const shipped = mode === "none" ? undefined : { layout, audiences: mode === "each" ? rules : [], keepHoldout };
    await saveTemplate({ ...template, status: "finished", shipped }, saved);
    toast(shipped ? "Shipped. Visitors see it within a minute." : "Finished.");
  }

  return (
    <Dialog
      title="Ship the result"
      confirm={mode === "none" ? "Finish" : "Ship"}
      wide
      onConfirm={ship}
      onClose={onClose}
    >
      <p className="muted">Slotwise stops trying layouts, and shows what you choose here. You can reopen it later.</p>
      <Radios
        label="What to ship"
        choices={rules.length > 0 ? MODES : MODES.toSpliced(1, 1)}
        value={mode}
        onChange={setMode}
      />
      {mode === "one" && (
        <div className="halves">
          <div className="stack">
            <LayoutPicker slots={slots} layout={layout} onChange={setLayout} />
            <Proof layout={layout} report={report} />
          </div>
          <Sketch slots={slots} layout={layout} />
        </div>
      )}
      {mode === "each" && (
        <>
          <Select
            label="Tell audiences apart by"
            hint="Each starts with its leading layout, which is a best guess and no proof."
            choices={choicesFrom(context.map(({ id }) => id))}
            value={Object.keys(rules[0].audience)[0]}
            onChange={(field) => setRules(report ? leadersBy(field, report) : rules)}
          />
          {[...rules.entries()].map(([index, rule]) => (
            <fieldset key={index} className="group">
              <legend>{describeAudience(rule.audience)}</legend>
              <LayoutPicker
                slots={slots}
                layout={rule.layout}
                onChange={(layout) => setRules(rules.with(index, { ...rule, layout }))}
              />
            </fieldset>
          ))}
          <fieldset className="group">
            <legend>Everyone else</legend>
            <LayoutPicker slots={slots} layout={layout} onChange={setLayout} />
          </fieldset>
        </>
      )}
      {mode !== "none" && eligible && (
        <Notice tone="info">
          This reaches the visitors who take part ({describeAudience(eligible)}). The others keep seeing the default.
        </Notice>
      )}
      {mode !== "none" && holdout > 0 && (
        <Checkbox
          label={`Keep the ${percent(holdout)} holdout`}
          hint="Those visitors stay on the default, so the report goes on measuring the gain."
          value={keepHoldout}
          onChange={setKeepHoldout}
        />
      )}
    </Dialog>
  );
}
