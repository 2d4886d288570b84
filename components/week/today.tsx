import { GROUP_NAMES } from "@/lib/domain/agenda/catch-up";
import { spellDay } from "@/lib/domain/agenda/days";
import { AgendaRows } from "../agenda/item";
import { useDomain } from "../data/desk";
import { useRead } from "../data/queries";
import { Pending, Section, Vacant } from "../ui/page";

export function Today() {
  const { data, error } = useRead("getBriefing", { domain: useDomain() });
  if (!data) return <Pending error={error} />;
  const [today, ...ahead] = data.days;
  return (
    <>
      <Section title="Today">
        <AgendaRows hidesDay items={today?.items ?? []} />
        {today?.count === 0 && <Vacant>Nothing is due, planned or taking place today.</Vacant>}
      </Section>
      {data.overdue.count > 0 && (
        <Section title={GROUP_NAMES.overdue}>
          <AgendaRows items={data.overdue.items} />
        </Section>
      )}
      {data.preparation.length > 0 && (
        <Section title="To prepare">
          <AgendaRows items={data.preparation} />
        </Section>
      )}
      {ahead.map(
        ({ on, items }) =>
          items.length > 0 && (
            <Section key={on} title={spellDay(on)}>
              <AgendaRows hidesDay items={items} />
            </Section>
          ),
      )}
    </>
  );
}
