import { useSearchParams } from "next/navigation";
import type { AgendaItem } from "@/lib/contracts/views/agenda";
import { spellMinutes } from "@/lib/domain/agenda/clock";
import { Checklist, NewList } from "../agenda/checklist";
import { AgendaRows } from "../agenda/item";
import { CardLink, RefAndTitle } from "../card/card-link";
import { setParams } from "../data/address";
import { useDesk, useDomain } from "../data/desk";
import { useList } from "../data/queries";
import { Badge } from "../ui/badge";
import { Segments } from "../ui/fields";
import { ListEnd, Row, Rows, Section } from "../ui/page";
import { domainChoices } from "../words/intake";
import { CaseCommands } from "./case-commands";
import { CancelAside, SomedayCommands } from "./someday-commands";

const MINUTES_AT_HAND = [5, 15, 30, 60, 120];

export function Anytime() {
  const params = useSearchParams();
  const { contexts } = useDesk().settings;
  const context = contexts.find((name) => name === params.get("context"));
  const minutes = MINUTES_AT_HAND.find((length) => String(length) === params.get("minutes"));
  const list = useList("listAgenda", { view: "anytime", domain: useDomain(), context, minutes });
  return (
    <Section title="What you could do now">
      <div className="mb-1 flex flex-wrap gap-2">
        <Segments
          label="Context"
          of={[["", "Anywhere"], ...domainChoices(contexts)]}
          value={context ?? ""}
          onChange={(chosen) => setParams({ context: chosen || null }, "replace")}
        />
        <Segments
          label="Time available"
          of={[
            ["", "Any length"],
            ...MINUTES_AT_HAND.map((length): [string, string] => [String(length), spellMinutes(length)]),
          ]}
          value={String(minutes ?? "")}
          onChange={(chosen) => setParams({ minutes: chosen || null }, "replace")}
        />
      </div>
      <AgendaRows items={list.items} />
      <ListEnd
        list={list}
        empty={
          (context ?? minutes)
            ? "Nothing fits. Give a to-do a context and a length by typing, say, @phone 15m."
            : "Your open to-dos are listed here. The C key adds one."
        }
      />
    </Section>
  );
}

export function ActiveCases() {
  const list = useList("listActiveCases", { domain: useDomain() });
  return (
    <Section title="Active cases">
      <Rows>
        {list.items.map((card) => (
          <Row
            key={card.id}
            actions={
              <>
                {card.stalled && <Badge of={["Stalled", "warn"]} />}
                <CaseCommands card={card} asksForStep={!card.nextStep} />
              </>
            }
          >
            <RefAndTitle card={card}>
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
            </RefAndTitle>
          </Row>
        ))}
      </Rows>
      <ListEnd
        list={list}
        empty="Cases that are to do, under way or waiting are listed here, each with its next step."
      />
    </Section>
  );
}

export function WaitingFor() {
  const list = useList("listAgenda", { view: "waiting", domain: useDomain() });
  return (
    <Section title="Waiting for">
      <AgendaRows items={list.items} />
      <ListEnd
        list={list}
        empty="When a task is in somebody else’s hands, choose “Wait on…” on its card. It comes back on the day to chase it."
      />
    </Section>
  );
}

export function AllLists() {
  const list = useList("listLists", { domain: useDomain() });
  return (
    <Section title="Lists" action={<NewList />}>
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
      <ListEnd list={list} empty="Shopping, packing, things to ask: lines to tick, which never fall due." />
    </Section>
  );
}

export function Someday() {
  const domain = useDomain();
  const kept = useList("listAgenda", { view: "someday", domain });
  const aside = useList("listAgenda", { view: "aside", domain });
  const actions = (item: AgendaItem) => <SomedayCommands item={item} />;
  return (
    <>
      <Section title="Someday">
        <AgendaRows items={kept.items} actions={actions} />
        <ListEnd
          list={kept}
          empty="To-dos, cases and ideas that you may take up later. End a captured line with “someday”."
        />
      </Section>
      {aside.total > 0 && (
        <Section title="Put aside" action={<CancelAside count={aside.total} />}>
          <AgendaRows items={aside.items} actions={actions} />
          <ListEnd list={aside} />
        </Section>
      )}
    </>
  );
}
