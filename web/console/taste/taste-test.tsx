import { useMutation } from "@tanstack/react-query";
import { Link2 } from "lucide-react";
import type { ReactNode } from "react";
import type { TasteLink, TasteResults } from "../../../shared/api/taste.ts";
import { sigmoid } from "../../../shared/math/logistic.ts";
import type { Template } from "../../../shared/template/schema.ts";
import { admin } from "../api/admin.ts";
import { LIVE, useAdmin } from "../api/queries.ts";
import { type Saved, saveTemplate } from "../api/templates.ts";
import { EffectsBySlot } from "../charts/effects-chart.tsx";
import { LayoutChips, Sketch } from "../templates/sketch.tsx";
import { Copyable } from "../ui/buttons.tsx";
import { Dialog, Opener } from "../ui/dialog.tsx";
import { counted, dateAndTime, percent } from "../ui/format.ts";
import { Loaded } from "../ui/loaded.tsx";
import { Failure, Notice } from "../ui/notice.tsx";
import { Card } from "../ui/page.tsx";
import { toast } from "../ui/toasts.tsx";

/** With no scores, this takes the head start away. */
function withPriors(template: Template, scores: TasteResults["variants"]): Template {
  const slots = template.slots.map((slot) => ({
    ...slot,
    variants: slot.variants.map((variant) => ({
      ...variant,
      prior: scores.find((score) => score.slot === slot.id && score.variant === variant.id)?.prior,
    })),
  }));
  return { ...template, slots };
}

/** How much more often than the slot's average variant it is picked: 0.2 is 60 times in 100, in place of 50. */
const edge = (score: number): number => 2 * sigmoid(score) - 1;

function Invitation({ path }: { path: string }): ReactNode {
  const link = useMutation({ mutationFn: () => admin<TasteLink>("POST", `${path}/link`) });
  async function restart(): Promise<void> {
    await admin("DELETE", path);
    link.reset();
  }
  return (
    <Card
      title="Ask your colleagues first"
      hint="Send them a link that shows two layouts at a time. They need no account, and each pair is picked to tell the most. Their taste can give Slotwise a head start."
    >
      <div className="row">
        <button type="button" className="primary" onClick={() => link.mutate()}>
          <Link2 /> Make a link
        </button>
        <Opener label="Start over…">
          {(close) => (
            <Dialog
              title="Start the taste test over?"
              confirm="Discard the votes"
              danger
              onConfirm={restart}
              onClose={close}
            >
              <p>All votes are discarded, and the links that you sent stop working.</p>
            </Dialog>
          )}
        </Opener>
      </div>
      <Failure error={link.error} />
      {link.data && (
        <>
          <Copyable label="the link" text={`${location.origin}/console/#/vote/${link.data.token}`} />
          <p className="hint">
            Anyone who has it can see the variants and vote, until {dateAndTime(link.data.expiresAt)}.
          </p>
        </>
      )}
    </Card>
  );
}

function HeadStart({ saved, results: { votes, variants } }: { saved: Saved; results: TasteResults }): ReactNode {
  const isInUse = saved.template.slots.some((slot) => slot.variants.some(({ prior }) => prior !== undefined));
  const { mutate, error } = useMutation({
    mutationFn: (scores: typeof variants) => saveTemplate(withPriors(saved.template, scores), saved),
    onSuccess: () => toast("Saved."),
  });
  return (
    <>
      {isInUse && <Notice tone="good">This template has a head start. What real visitors do overrules it.</Notice>}
      <Failure error={error} />
      <div className="row">
        {votes > 0 && (
          <button type="button" onClick={() => mutate(variants)}>
            Use these votes as a head start
          </button>
        )}
        {isInUse && (
          <button type="button" className="quiet" onClick={() => mutate([])}>
            Remove the head start
          </button>
        )}
      </div>
    </>
  );
}

function Results({ saved, results }: { saved: Saved; results: TasteResults }): ReactNode {
  const { votes, best, variants } = results;
  const effects = variants.map(({ slot, variant, score, low, high }) => ({
    slot,
    name: variant,
    leading: best.layout[slot] === variant,
    estimate: edge(score),
    low: edge(low),
    high: edge(high),
  }));
  const standing = `After ${counted(votes, "vote")}, it is ${best.chance > 0.99 ? "over 99%" : percent(best.chance)} likely to stay their favourite.`;
  return (
    <>
      <Card title="Their favourite" hint={votes > 0 && standing}>
        {votes > 0 ? (
          <>
            <Sketch slots={saved.template.slots} layout={best.layout} />
            <LayoutChips layout={best.layout} />
          </>
        ) : (
          <p className="blank">Nobody has voted yet.</p>
        )}
        <HeadStart saved={saved} results={results} />
      </Card>
      {votes > 0 && (
        <Card
          title="How each variant does"
          hint="How much more often it is picked than the average of its slot. The band shows where the truth probably lies."
        >
          <EffectsBySlot effects={effects} />
        </Card>
      )}
    </>
  );
}

export default function TasteTest({ saved }: { saved: Saved }): ReactNode {
  const path = `templates/${saved.template.id}/taste`;
  return (
    <>
      <Invitation path={path} />
      <Loaded query={useAdmin<TasteResults>(path, LIVE)}>
        {(results) => <Results saved={saved} results={results} />}
      </Loaded>
    </>
  );
}
