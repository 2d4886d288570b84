import { useSearchParams } from "next/navigation";
import type { AgendaItem } from "@/lib/contracts/views/agenda";
import { formatMinutes } from "@/lib/domain/agenda/time-of-day";
import { Checklist, NewChecklistButton } from "../agenda/checklist";
import { AgendaRows } from "../agenda/item";
import { CardLink, CardRefAndTitle } from "../card/card-link";
import { setQueryParams } from "../data/urls";
import { useSession, useSelectedDomain } from "../data/session";
import { usePagedList } from "../data/queries";
import { Badge } from "../ui/badge";
import { SegmentedControl } from "../ui/fields";
import { PagedListFooter, ListRow, RowList, PageSection } from "../ui/page";
import { namesToSelectOptions } from "../labels/intake";
import { CaseRowActions } from "./case-actions";
import { CancelPutAsideTasksButton, SomedayItemActions } from "./someday-actions";

const AVAILABLE_MINUTES_OPTIONS = [5, 15, 30, 60, 120];

export function AnytimeTasksView() {
  const params = useSearchParams();
  const { contexts } = useSession().settings;
  const context = contexts.find((name) => name === params.get("context"));
  const minutes = AVAILABLE_MINUTES_OPTIONS.find((length) => String(length) === params.get("minutes"));
  const list = usePagedList("listAgenda", { view: "anytime", domain: useSelectedDomain(), context, minutes });
  return (
    <PageSection title="What you could do now">
      <div className="mb-1 flex flex-wrap gap-2">
        <SegmentedControl
          label="Context"
          of={[["", "Anywhere"], ...namesToSelectOptions(contexts)]}
          value={context ?? ""}
          onChange={(chosen) => setQueryParams({ context: chosen || null }, "replace")}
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
          onChange={(chosen) => setQueryParams({ minutes: chosen || null }, "replace")}
        />
      </div>
      <AgendaRows items={list.items} />
      <PagedListFooter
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
  const list = usePagedList("listActiveCases", { domain: useSelectedDomain() });
  return (
    <PageSection title="Active cases">
      <RowList>
        {list.items.map((card) => (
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
        ))}
      </RowList>
      <PagedListFooter
        list={list}
        empty="Cases that are to do, under way or waiting are listed here, each with its next step."
      />
    </PageSection>
  );
}

export function WaitingForView() {
  const list = usePagedList("listAgenda", { view: "waiting", domain: useSelectedDomain() });
  return (
    <PageSection title="Waiting for">
      <AgendaRows items={list.items} />
      <PagedListFooter
        list={list}
        empty="When a task is in somebody else’s hands, choose “Wait on…” on its card. It comes back on the day to chase it."
      />
    </PageSection>
  );
}

export function ChecklistsView() {
  const list = usePagedList("listLists", { domain: useSelectedDomain() });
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
      <PagedListFooter
        list={list}
        empty="Shopping, packing, things to ask: lines to tick, which never fall due."
      />
    </PageSection>
  );
}

export function SomedayView() {
  const domain = useSelectedDomain();
  const kept = usePagedList("listAgenda", { view: "someday", domain });
  const aside = usePagedList("listAgenda", { view: "aside", domain });
  const actions = (item: AgendaItem) => <SomedayItemActions item={item} />;
  return (
    <>
      <PageSection title="Someday">
        <AgendaRows items={kept.items} actions={actions} />
        <PagedListFooter
          list={kept}
          empty="To-dos, cases and ideas that you may take up later. End a captured line with “someday”."
        />
      </PageSection>
      {aside.total > 0 && (
        <PageSection title="Put aside" action={<CancelPutAsideTasksButton count={aside.total} />}>
          <AgendaRows items={aside.items} actions={actions} />
          <PagedListFooter list={aside} />
        </PageSection>
      )}
    </>
  );
}
