// The buttons that take a template from draft to live, paused and finished.
import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { digest } from "../../../shared/digest.ts";
import { choicesOf } from "../../../shared/template/consistency.ts";
import { countCombinations } from "../../../shared/template/exclusions.ts";
import type { Template } from "../../../shared/template/schema.ts";
import { type Saved, saveTemplate, useReport } from "../api/templates.ts";
import { readStash } from "../editor/stash.ts";
import { type Closable, Dialog, Opener } from "../ui/dialog.tsx";
import { counted, dateAndTime, percent } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import { toast } from "../ui/toasts.tsx";
import { Planner } from "./planner.tsx";
import { ShipDialog } from "./ship.tsx";
import { describeAudience, describeGoal } from "./words.ts";

function setStatus(saved: Saved, status: Template["status"]): Promise<Saved> {
  return saveTemplate({ ...saved.template, status, shipped: undefined }, saved);
}

/** With no content at all, it is the site's own code that tells the variants apart. */
function slotsWithTwins({ slots }: Template): string[] {
  if (slots.every(({ variants }) => variants.every(({ content }) => content === undefined))) return [];
  return slots
    .filter(({ variants }) => new Set(variants.map(({ content }) => digest(content))).size < variants.length)
    .map(({ id }) => id);
}

function LaunchDialog({ saved, onClose }: Closable & { saved: Saved }): ReactNode {
  const [, navigate] = useLocation();
  const { template } = saved;
  const { id, slots, goal, holdout, share = 1, eligible, startsAt, endsAt } = template;
  async function launch(): Promise<void> {
    await setStatus(saved, "live");
    toast("Launched.");
    navigate(`/templates/${id}/report`);
  }
  return (
    <Dialog title="Ready to launch?" confirm="Launch" onConfirm={launch} onClose={onClose}>
      {readStash(saved) && (
        <Notice tone="warn">The editor has unsaved changes. They are not part of this launch.</Notice>
      )}
      {slotsWithTwins(template).map((slot) => (
        <Notice key={slot} tone="warn">
          In “{slot}”, two variants have the same content, or none. Unless your site's code tells them apart, visitors
          see no difference.
        </Notice>
      ))}
      <ul className="changes">
        <li>
          Slotwise tries {counted(countCombinations(choicesOf(template)), "layout")} of {counted(slots.length, "slot")}
          {template.exclude.length > 0 && ", less those that you ruled out"}.
        </li>
        <li>Goal: {describeGoal(goal)}.</li>
        <li>
          Taking part: {share < 1 && `${percent(share)} of `}
          {describeAudience(eligible)}. Of those, {percent(holdout)} keep seeing the default.
        </li>
        {startsAt && <li>It starts on {dateAndTime(Date.parse(startsAt))}.</li>}
        {endsAt && <li>It ends on {dateAndTime(Date.parse(endsAt))}.</li>}
      </ul>
      <h3>How long until proof?</h3>
      <Planner template={template} />
    </Dialog>
  );
}

const SWITCHES = {
  live: {
    verb: "Pause",
    to: "paused",
    effect: "Within a minute, everyone sees the default. What was learned is kept.",
  },
  paused: { verb: "Resume", to: "live", effect: "Slotwise goes on from what it had learned." },
  finished: { verb: "Reopen", to: "live", effect: "Slotwise tries layouts again, from what it had learned." },
} as const;

function Ship({ saved, onClose }: Closable & { saved: Saved }): ReactNode {
  const { data: report, isPending } = useReport(saved.template.id);
  return isPending ? null : <ShipDialog saved={saved} report={report} onClose={onClose} />;
}

export function Lifecycle({ saved }: { saved: Saved }): ReactNode {
  const { status } = saved.template;
  if (status === "draft") {
    return (
      <Opener label="Launch…" className="primary">
        {(close) => <LaunchDialog saved={saved} onClose={close} />}
      </Opener>
    );
  }
  const { verb, to, effect } = SWITCHES[status];
  return (
    <>
      <Opener label={`${verb}…`}>
        {(close) => (
          <Dialog
            title={`${verb} this template?`}
            confirm={verb}
            onConfirm={() => setStatus(saved, to)}
            onClose={close}
          >
            <p>{effect}</p>
          </Dialog>
        )}
      </Opener>
      <Opener label={status === "finished" ? "Change what is shipped…" : "Ship…"} className="primary">
        {(close) => <Ship saved={saved} onClose={close} />}
      </Opener>
    </>
  );
}
