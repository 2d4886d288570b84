import type { CardView } from "@/lib/contracts/views/cards";
import type { EventView } from "@/lib/contracts/views/history";
import { GrantLink } from "../access/grant-link";
import { useAct } from "../data/act";
import { useDesk, useMay } from "../data/desk";
import { useList } from "../data/queries";
import { TextArea } from "../ui/fields";
import { Actions, Form, Submit } from "../ui/form";
import { Markdown } from "../markdown/markdown";
import { ListEnd, Section } from "../ui/page";
import { Ago } from "../ui/time";
import { sayEvent } from "../words/event";

export function Timeline({ card }: { card: CardView }) {
  const act = useAct();
  const comment = "lane" in card ? "commentOnCase" : "commentOnTask";
  const mayComment = useMay(comment);
  const events = useList("listEvents", { stream: card.id, order: "recent", limit: 20 });
  return (
    <Section title="Timeline">
      {mayComment && (
        <Form
          resets
          className="space-y-2"
          submit={(typed) => act(comment, { id: card.id, text: typed.text("text") }, { quiet: true })}
        >
          <TextArea hideLabel label="Comment" name="text" placeholder="Leave a comment" />
          <Actions>
            <Submit look="plain">Comment</Submit>
          </Actions>
        </Form>
      )}
      <ol className="ms-1 mt-2 space-y-3 border-s">
        {events.items.map((event) => (
          <Entry key={event.cursor} event={event} />
        ))}
      </ol>
      <ListEnd list={events} />
    </Section>
  );
}

function Entry({ event }: { event: EventView }) {
  const { did, words } = sayEvent(event);
  const { me } = useDesk();
  const own = event.actor.id === me.id;
  // The owner can read anybody's grant and needs none; others can read their own.
  const grantId = (me.role === "owner" ? !own : own) && event.grantId;
  const prose = ["comment.added", "task.reviewed", "run.planned", "handoff.noted"].includes(event.type);
  return (
    <li className="relative space-y-1 ps-4 wrap-anywhere text-muted before:absolute before:-start-[4.5px] before:top-1.5 before:size-2 before:rounded-full before:bg-line">
      <p className="flex items-baseline justify-between gap-4">
        <span>
          <bdi className="font-medium text-ink">{event.actor.name}</bdi> {did}
          {words && !prose && (
            <>
              : <bdi>{words}</bdi>
            </>
          )}
        </span>
        <span className="flex shrink-0 items-baseline gap-1 text-xs">
          {grantId && <GrantLink grantId={grantId} />}
          <span className="min-w-14 text-end">
            <Ago at={event.at} />
          </span>
        </span>
      </p>
      {words && prose && (
        <div className="rounded-lg border px-3 py-2">
          <Markdown text={words} />
        </div>
      )}
    </li>
  );
}
