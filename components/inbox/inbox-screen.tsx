"use client";

import { Inbox } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { InboxItemView } from "@/lib/contracts/views/intake";
import { setParams } from "../data/address";
import { useDomain, useMay } from "../data/desk";
import { type List, useList } from "../data/queries";
import { Choice } from "../ui/choice";
import { Segments } from "../ui/fields";
import { Empty, ListEnd, Page, Section } from "../ui/page";
import { BringIn } from "./bring-in";
import { CurrentItem } from "./current-item";
import { Ideas, KeptRows } from "./ideas";
import { INBOX_VIEWS, inboxQuery, inboxViewOf } from "./queries";

export function InboxScreen() {
  const view = inboxViewOf(useSearchParams().get("view"));
  const list = useList("listInbox", inboxQuery(view, useDomain()));
  return (
    <Page title="Inbox" lead="What Docket could not file by itself, and your ideas.">
      <div className="w-fit">
        <Segments
          label="Show"
          of={Object.entries(INBOX_VIEWS)}
          value={view}
          onChange={(chosen) => setParams({ view: chosen === "unfiled" ? null : chosen, item: null })}
        />
      </div>
      {view === "unfiled" && <Unfiled list={list} />}
      {view === "ideas" && <Ideas list={list} />}
      {view === "archived" && (
        <Section title="Archived">
          <KeptRows items={list.items} />
          <ListEnd list={list} empty="What you archive stays here, and can still be filed." />
        </Section>
      )}
    </Page>
  );
}

function Unfiled({ list }: { list: List<InboxItemView> }) {
  const asked = useSearchParams().get("item");
  const mayBring = useMay("fileItems");
  const { items } = list;
  const at = Math.max(
    0,
    items.findIndex(({ id }) => id === asked),
  );
  const [current, next] = [items[at], items[at + 1] ?? items[0]];
  const show = (item: InboxItemView | undefined) => setParams({ item: item?.id ?? null }, "replace");
  const others = items.filter((item) => item !== current);

  return (
    <>
      {current && (
        <CurrentItem
          key={current.id}
          item={current}
          place={`${at + 1} of ${list.total}`}
          onNext={next === current ? undefined : () => show(next)}
        />
      )}
      {others.length > 0 && (
        <Section title="Also unfiled">
          <div className="rounded-lg border p-1">
            {others.map((item) => (
              <Choice key={item.id} aside={item.question?.text} onClick={() => show(item)}>
                {item.title}
              </Choice>
            ))}
          </div>
        </Section>
      )}
      <ListEnd
        list={list}
        empty={
          <Empty icon={Inbox} title="Everything is filed">
            When Docket cannot tell where a voice note or mail belongs, it asks here.
          </Empty>
        }
      />
      {mayBring && <BringIn />}
    </>
  );
}
