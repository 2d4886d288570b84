import type { AgendaItem } from "@/lib/contracts/views/agenda";
import { formatMinutes } from "@/lib/domain/agenda/time-of-day";
import { Checklist, NewChecklistButton } from "../agenda/checklist";
import { AgendaRows } from "../agenda/item";
import { CardLink, CardRefAndTitle } from "../card/card-link";
import { usePagedList } from "../data/queries";
import { useDomain, useSettings, useUrlChoice } from "../data/session";
import { setQueryParams } from "../data/urls";
import { nameOptions } from "../labels/labels";
import { Badge } from "../ui/badge";
import { SegmentedControl } from "../ui/fields";
import { ListFooter, ListRow, PageSection, PagedRows } from "../ui/page";
import { CaseRowActions } from "./case-actions";
import { CancelPutAsideTasksButton, SomedayItemActions } from "./someday-actions";

const AVAILABLE_MINUTES_OPTIONS = [5, 15, 30, 60, 120];

export function AnytimeTasksView() {
  const { contexts } = useSettings();
  const context = useUrlChoice("context", contexts);
  const minutes = useUrlChoice("minutes", AVAILABLE_MINUTES_OPTIONS);
  const list = usePagedList("listAgenda", { view: "anytime", domain: useDomain(), context, minutes });
  return (
    <PageSection title="What you could do now">
      <div className="mb-1 flex flex-wrap gap-2">
        <SegmentedControl
          label="Context"
          of={[["", "Anywhere"], ...nameOptions(contexts)]}
          value={context ?? ""}
          onChange={(chosen) => setQueryParams({ context: chosen }, "replace")}
        />
        <SegmentedControl
          label="Time available"
          of={[
            ["", "Any length"],
            ...AVAILABLE_MINUTES_OPTIONS.map((length): [string, string] => [
              String(length),
              formatMinutes(length),
            ]),
          ]}
          value={String(minutes ?? "")}
          onChange={(chosen) => setQueryParams({ minutes: chosen }, "replace")}
        />
      </div>
      <AgendaRows items={list.items} />
      <ListFooter
        list={list}
        empty={
          (context ?? minutes)
            ? "Nothing fits. Give a to-do a context and a length by typing, say, @phone 15m."
            : "Your open to-dos are listed here. The C key adds one."
        }
      />
    </PageSection>
  );
}

export function ActiveCasesView() {
  const list = usePagedList("listActiveCases", { domain: useDomain() });
  return (
    <PageSection title="Active cases">
      <PagedRows
        list={list}
        empty="Cases that are to do, under way or waiting are listed here, each with its next step."
      >
        {(card) => (
          <ListRow
            key={card.id}
            actions={
              <>
                {card.stalled && <Badge of={["Stalled", "warn"]} />}
                <CaseRowActions card={card} asksForStep={!card.nextStep} />
              </>
            }
          >
            <CardRefAndTitle card={card}>
              <p className="mt-1 text-muted">
                {card.nextStep ? (
                  <>
                    Next:{" "}
                    <CardLink
                      card={{ ref: card.nextStep.ref ?? "", title: card.nextStep.title }}
                      className="inline-block min-h-6 text-ink underline decoration-line underline-offset-2"
                    />
                  </>
                ) : (
                  "No next step"
                )}
                {card.nextStep?.dated === "chaseOn" && ", which is waiting"}
              </p>
            </CardRefAndTitle>
          </ListRow>
        )}
      </PagedRows>
    </PageSection>
  );
}

export function WaitingForView() {
  const list = usePagedList("listAgenda", { view: "waiting", domain: useDomain() });
  return (
    <PageSection title="Waiting for">
      <AgendaRows items={list.items} />
      <ListFooter
        list={list}
        empty="When a task is in somebody else’s hands, choose “Wait on…” on its card. It comes back on the day to chase it."
      />
    </PageSection>
  );
}

export function ChecklistsView() {
  const list = usePagedList("listLists", { domain: useDomain() });
  return (
    <PageSection title="Lists" action={<NewChecklistButton />}>
      <div className="grid items-start gap-3 empty:hidden sm:grid-cols-2">
        {list.items.map((one) => (
          <Checklist
            key={`${one.case.id} ${one.heading}`}
            caseId={one.case.id}
            list={one}
            aside={<CardLink card={one.case} className="hover:underline" />}
          />
        ))}
      </div>
      <ListFooter
        list={list}
        empty="Shopping, packing, things to ask: lines to tick, which never fall due."
      />
    </PageSection>
  );
}

export function SomedayView() {
  const domain = useDomain();
  const kept = usePagedList("listAgenda", { view: "someday", domain });
  const aside = usePagedList("listAgenda", { view: "aside", domain });
  const actions = (item: AgendaItem) => <SomedayItemActions item={item} />;
  return (
    <>
      <PageSection title="Someday">
        <AgendaRows items={kept.items} actions={actions} />
        <ListFooter
          list={kept}
          empty="To-dos, cases and ideas that you may take up later. End a captured line with “someday”."
        />
      </PageSection>
      {aside.total > 0 && (
        <PageSection title="Put aside" action={<CancelPutAsideTasksButton count={aside.total} />}>
          <AgendaRows items={aside.items} actions={actions} />
          <ListFooter list={aside} />
        </PageSection>
      )}
    </>
  );
}
