// The two questions that saving can raise: what an edit means for what was learned, and whose change stands.
import { type ReactNode, useState } from "react";
import { nextEdition } from "../../../shared/template/edition.ts";
import type { Template } from "../../../shared/template/schema.ts";
import { changesBetween, isSame, quoteContent } from "../templates/changes.ts";
import { ChangeList } from "../templates/history.tsx";
import { type Closable, Dialog } from "../ui/dialog.tsx";
import { Radios } from "../ui/fields.tsx";
import { Notice } from "../ui/notice.tsx";
import { combine } from "./combine.ts";

interface Rewritten {
  readonly slot: string;
  readonly variant: string;
  readonly before: unknown;
  readonly now: unknown;
}

function rewrittenVariants(before: Template, now: Template): Rewritten[] {
  return now.slots.flatMap((slot) =>
    slot.variants.flatMap(({ id, content }) => {
      const earlier = before.slots.find(({ id }) => id === slot.id)?.variants.find((each) => each.id === id);
      if (!earlier || isSame(earlier.content, content)) return [];
      return { slot: slot.id, variant: id, before: earlier.content, now: content };
    }),
  );
}

function withCorrections(template: Template, corrected: readonly Rewritten[]): Template {
  const slots = template.slots.map((slot) => ({
    ...slot,
    variants: slot.variants.map((variant) =>
      corrected.some((each) => each.slot === slot.id && each.variant === variant.id)
        ? { ...variant, correction: true }
        : variant,
    ),
  }));
  return { ...template, slots };
}

const MEANINGS = [
  { value: "new", label: "A new variant", hint: "Visitors may react differently. Learning about it starts afresh." },
  { value: "correction", label: "Only a correction", hint: "Such as a typo. What was learned is kept." },
] as const;

/** Shown before each change to a template that has been launched. */
export function ReviewDialog(
  props: Closable & { before: Template; now: Template; onSave(template: Template): unknown },
): ReactNode {
  const { before, now, onSave, onClose } = props;
  const [rewritten] = useState(() => rewrittenVariants(before, now));
  const [corrected, setCorrected] = useState<readonly Rewritten[]>([]);
  const template = withCorrections(now, corrected);
  const measuresAnew = nextEdition(template, nextEdition(before, undefined)).measurement > 0;
  return (
    <Dialog title="Review your changes" confirm="Save changes" onConfirm={() => onSave(template)} onClose={onClose}>
      <ChangeList changes={changesBetween(before, now)} />
      {rewritten.map((each) => (
        <Radios
          key={`${each.slot}\n${each.variant}`}
          label={`What is ${quoteContent(each.now)}, in ${each.slot} “${each.variant}”?`}
          choices={MEANINGS}
          value={corrected.includes(each) ? "correction" : "new"}
          onChange={(meaning) =>
            setCorrected(meaning === "correction" ? [...corrected, each] : corrected.filter((other) => other !== each))
          }
        />
      ))}
      {measuresAnew && (
        <Notice tone="warn">
          This changes the goal, the holdout or the default layout, so the lift is measured again from zero.
          {!isSame(before.goal, now.goal) &&
            " Earlier visits are counted again under the new goal, as far back as they are kept."}
        </Notice>
      )}
      {before.status === "live" && <p className="muted">Visitors see the change within a minute.</p>}
    </Dialog>
  );
}

interface Conflict {
  readonly base: Template;
  readonly mine: Template;
  readonly theirs: Template;
  readonly by: string;
}

export function ConflictDialog(props: Closable & Conflict & { onResolve(template: Template): void }): ReactNode {
  const { base, mine, theirs, by, onResolve, onClose } = props;
  const [keep, setKeep] = useState<"both" | "theirs">("both");
  const [myChanges, theirChanges] = [changesBetween(base, mine), changesBetween(base, theirs)];
  const { template: combined, undone } = combine(base, mine, theirs);
  return (
    <Dialog
      title="This template changed while you were editing"
      confirm="Back to the editor"
      onConfirm={() => onResolve(keep === "both" ? combined : theirs)}
      onClose={onClose}
    >
      <p>Nothing has been saved or overwritten.</p>
      <h3>Saved by {by}</h3>
      <ChangeList changes={theirChanges} />
      <h3>Yours</h3>
      <ChangeList changes={myChanges} />
      <Radios
        label="Go on with"
        choices={[
          { value: "both", label: "Both", hint: "Your edits on top of theirs, to check and save." },
          { value: "theirs", label: "Theirs alone", hint: "Your edits are dropped." },
        ]}
        value={keep}
        onChange={setKeep}
      />
      {keep === "both" && undone.length > 0 && (
        <Notice tone="warn">
          <p>You both edited the same part, so saving would undo this of theirs:</p>
          <ChangeList changes={undone} />
        </Notice>
      )}
    </Dialog>
  );
}
