import { useMutation } from "@tanstack/react-query";
import { ExternalLink } from "lucide-react";
import { type ReactNode, useState } from "react";
import { choicesOf, defaultLayout } from "../../../shared/template/consistency.ts";
import type { Template } from "../../../shared/template/schema.ts";
import { VISITOR_COOKIE } from "../../sdk/identity.ts";
import { headSnippet } from "../../sdk/snippet.ts";
import { admin } from "../api/admin.ts";
import { useReport } from "../api/templates.ts";
import { Copyable } from "../ui/buttons.tsx";
import { Radios, TextField } from "../ui/fields.tsx";
import { counted } from "../ui/format.ts";
import { Failure, Notice } from "../ui/notice.tsx";
import { Card } from "../ui/page.tsx";
import { useRemembered } from "../ui/remembered.ts";
import { Step } from "../ui/step.tsx";
import { LayoutPicker, Sketch } from "./sketch.tsx";
import { decideCall, eventCall, goalMarkup, goalScript, slotMarkup } from "./snippets.ts";

function ServerEvent({ template }: { template: Template }): ReactNode {
  return (
    <Step title="Report the goal" code={eventCall(template.goal, { visitorId: "visitor-1" })}>
      Send it from your server, with the same visitor id. The script tag keeps that in the cookie {VISITOR_COOKIE}. The
      order's id makes a retry harmless.
    </Step>
  );
}

function TagSteps({ template }: { template: Template }): ReactNode {
  return (
    <ol className="steps">
      <Step title="Load Slotwise" code={headSnippet(location.origin)}>
        Paste this into the head of each page. It is the same for every template.
      </Step>
      <Step title="Mark the slots" code={slotMarkup(template)}>
        Add the attribute to the elements that you have today. If Slotwise cannot be reached, they stay as they are.
      </Step>
      {template.goal.source === "server" ? (
        <ServerEvent template={template} />
      ) : (
        <>
          <Step title="Report the goal" code={goalMarkup(template)}>
            Add the attribute to a button or a form.
          </Step>
          <Step title="Or report it from code" code={goalScript(template)}>
            For example, on the page that confirms an order.
          </Step>
        </>
      )}
    </ol>
  );
}

function Arrivals({ template }: { template: Template }): ReactNode {
  const totals = useReport(template.id).data?.totals;
  if (template.status === "draft") {
    return <Notice tone="info">A draft changes nothing for visitors, so it is safe to add this before launch.</Notice>;
  }
  if (!totals?.decisions) return <Notice tone="warn">No decision has been counted yet.</Notice>;
  return (
    <Notice tone="good">
      It works: {counted(totals.decisions, "decision")} and {counted(totals.conversions, "conversion")} have been
      counted.
    </Notice>
  );
}

function PreviewLink({ template }: { template: Template }): ReactNode {
  const [page, setPage] = useRemembered(`page/${template.id}`, "");
  const [layout, setLayout] = useState(() => defaultLayout(choicesOf(template)));
  const link = useMutation({
    async mutationFn() {
      const address = new URL(page);
      const { token } = await admin<{ token: string }>("POST", `templates/${template.id}/preview`, { layout });
      address.searchParams.set("slotwise-preview", token);
      return address.href;
    },
  });
  return (
    <Card
      title="Preview on your site"
      hint="The link forces one layout, even for a draft. Its visits are not counted, and it lasts a week."
    >
      <Sketch slots={template.slots} layout={layout} />
      <form
        className="stack"
        onChange={() => link.reset()}
        onSubmit={(event) => {
          event.preventDefault();
          link.mutate();
        }}
      >
        <LayoutPicker slots={template.slots} layout={layout} onChange={setLayout} />
        <TextField
          label="Page address"
          type="url"
          pattern="https?://.+"
          required
          placeholder="https://shop.example/"
          value={page}
          onChange={setPage}
        />
        <button type="submit">Make a preview link</button>
      </form>
      <Failure error={link.error} />
      {link.data && (
        <>
          <Copyable label="the preview link" text={link.data} />
          <a className="button" href={link.data} target="_blank" rel="noreferrer">
            <ExternalLink /> Open the preview
          </a>
        </>
      )}
    </Card>
  );
}

const WAYS = [
  { value: "tag", label: "Script tag" },
  { value: "server", label: "From a server" },
] as const;

export function Install({ template }: { template: Template }): ReactNode {
  const [way, setWay] = useState<"tag" | "server">("tag");
  return (
    <div className="with-aside">
      <Card
        title="Add it to your site"
        actions={<Radios compact label="Way to install" choices={WAYS} value={way} onChange={setWay} />}
      >
        <Arrivals template={template} />
        {way === "tag" ? (
          <TagSteps template={template} />
        ) : (
          <ol className="steps">
            <Step title="Ask for a layout" code={decideCall(template)}>
              The answer names a variant for each slot, with its content.
            </Step>
            <ServerEvent template={template} />
          </ol>
        )}
      </Card>
      <div className="aside">
        <PreviewLink template={template} />
      </div>
    </div>
  );
}
