import { useMutation } from "@tanstack/react-query";
import { type ReactNode, type SubmitEvent, useState } from "react";
import { flushSync } from "react-dom";
import { useLocation } from "wouter";
import type { TemplateEntry } from "../../../shared/api/admin.ts";
import { type Fault, InputError } from "../../../shared/errors.ts";
import type { Layout } from "../../../shared/template/exclusions.ts";
import type { Template } from "../../../shared/template/schema.ts";
import { admin } from "../api/admin.ts";
import { isRefusal } from "../api/http.ts";
import { queryClient } from "../api/queries.ts";
import { readTemplate, type Saved, saveTemplate } from "../api/templates.ts";
import { Planner } from "../templates/planner.tsx";
import { Dialog, Opener } from "../ui/dialog.tsx";
import { Failure } from "../ui/notice.tsx";
import { Card } from "../ui/page.tsx";
import { toast } from "../ui/toasts.tsx";
import { Audiences } from "./audiences.tsx";
import { faultsOf, fromDraft, toDraft } from "./draft.ts";
import { EditingContext } from "./editing.ts";
import { Exclusions } from "./exclusions.tsx";
import { GoalCard } from "./goal.tsx";
import { NameFields } from "./naming.tsx";
import { Preview } from "./preview.tsx";
import { ConflictDialog, ReviewDialog } from "./save-dialogs.tsx";
import { Slots } from "./slots.tsx";
import { Traffic } from "./traffic.tsx";
import { useWork } from "./use-work.ts";
import { Watched } from "./watched.tsx";

/** What is merely not filled in yet is no fault until the marketer tries to save. */
const isUnfinished = ({ field, message }: Fault, id: string): boolean =>
  (field === "id" && id === "") || /^(Must not be empty|List at least|Name at least)/.test(message);

const isWithin = (field: string, whole: string): boolean =>
  field === whole || field.startsWith(`${whole}.`) || field.startsWith(`${whole}[`);

async function readRival(id: string): Promise<{ theirs: Saved; by: string }> {
  const { changes } = await admin<{ changes: TemplateEntry[] }>("GET", `templates/${id}/history`);
  return { theirs: await readTemplate(id), by: changes[0].changedBy };
}

export function Editor({ saved }: { saved?: Saved }): ReactNode {
  const [, navigate] = useLocation();
  const { draft, base, isDirty, edit, restart, settle } = useWork(saved);
  const [previewed, setPreviewed] = useState<Layout>({});
  const [hasTried, setHasTried] = useState(false);
  const [isReviewing, setReviewing] = useState(false);
  const [rival, setRival] = useState<{ theirs: Saved; by: string }>();
  const template = fromDraft(draft);

  async function save(reviewed: Template): Promise<void> {
    try {
      const stored = await saveTemplate(reviewed, base);
      queryClient.setQueryData(["template", draft.id], stored);
      settle(stored);
    } catch (error) {
      if (base && isRefusal(error, 412)) return setRival(await readRival(draft.id));
      throw error;
    }
    setHasTried(false);
    toast(base ? "Saved." : "Saved as a draft. Next, add it to your site and launch it.");
    if (!base) navigate(`/templates/${draft.id}/install`);
  }
  const saving = useMutation({ mutationFn: save });

  const faults = faultsOf(draft);
  const refused = saving.error instanceof InputError ? saving.error.faults : [];
  const shown = [...faults.filter((fault) => hasTried || !isUnfinished(fault, draft.id)), ...refused];
  const editing = {
    draft,
    faultAt: (whole: string) => shown.find(({ field }) => isWithin(field, whole))?.message,
    edit(recipe: Parameters<typeof edit>[0]) {
      if (saving.isError) saving.reset();
      edit(recipe);
    },
  };

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    flushSync(() => setHasTried(true));
    if (faults.length > 0) event.currentTarget.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
    else if (draft.status === "draft") saving.mutate(template);
    else setReviewing(true);
  }

  const preview = (slotId: string, variantId: string): void => setPreviewed({ ...previewed, [slotId]: variantId });
  return (
    <EditingContext value={editing}>
      <div className="with-aside">
        <form className="stack roomy" noValidate onSubmit={submit}>
          <Card title="Name">
            <NameFields
              kind="Template"
              named={draft}
              isNew={!base}
              faultAt={editing.faultAt}
              onChange={(named) => editing.edit((next) => Object.assign(next, named))}
            />
          </Card>
          <Slots onVisit={preview} />
          <GoalCard />
          <Audiences />
          <Exclusions />
          <Watched />
          <Traffic />
          <div className="save-bar stack tight">
            <Failure error={hasTried && faults.length > 0 ? new InputError(faults.slice(0, 3)) : saving.error} />
            <div className="row end">
              <span className="muted grow">{isDirty ? "Unsaved changes" : base && "All changes are saved"}</span>
              {isDirty && (
                <Opener label="Discard…">
                  {(close) => (
                    <Dialog
                      title="Discard your changes?"
                      confirm="Discard"
                      danger
                      onConfirm={() => restart()}
                      onClose={close}
                    >
                      <p>Everything since the last save is lost.</p>
                    </Dialog>
                  )}
                </Opener>
              )}
              <button type="submit" className="primary" disabled={saving.isPending || (base && !isDirty)}>
                {draft.status === "draft" ? "Save draft" : "Review and save"}
              </button>
            </div>
          </div>
        </form>
        <div className="aside stack roomy">
          <Preview chosen={previewed} onChoose={preview} />
          <Card title="How long until proof?">
            <Planner template={template} />
          </Card>
        </div>
      </div>
      {base && isReviewing && (
        <ReviewDialog before={base.template} now={template} onSave={save} onClose={() => setReviewing(false)} />
      )}
      {base && rival && (
        <ConflictDialog
          base={base.template}
          mine={template}
          theirs={rival.theirs.template}
          by={rival.by}
          onResolve={(resolved) => restart({ draft: toDraft(resolved), base: rival.theirs })}
          onClose={() => setRival(undefined)}
        />
      )}
    </EditingContext>
  );
}
