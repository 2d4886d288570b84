import { CATCH_UP_GROUP_LABELS } from "@/lib/domain/agenda/catch-up";
import { formatFullDate } from "@/lib/domain/agenda/days";
import { AgendaRows } from "../agenda/item";
import { useDomain } from "../data/session";
import { useApiQuery } from "../data/queries";
import { LoadingOrError, PageSection, EmptyList } from "../ui/page";

export function TodayView() {
  const { data, error } = useApiQuery("getBriefing", { domain: useDomain() });
  if (!data) return <LoadingOrError error={error} />;
  const [today, ...ahead] = data.days;
  return (
    <>
      <PageSection title="Today">
        <AgendaRows hidesDay items={today?.items ?? []} />
        {today?.count === 0 && <EmptyList>Nothing is due, planned or taking place today.</EmptyList>}
      </PageSection>
      {data.overdue.count > 0 && (
        <PageSection title={CATCH_UP_GROUP_LABELS.overdue}>
          <AgendaRows items={data.overdue.items} />
        </PageSection>
      )}
      {data.preparation.length > 0 && (
        <PageSection title="To prepare">
          <AgendaRows items={data.preparation} />
        </PageSection>
      )}
      {ahead.map(
        ({ on, items }) =>
          items.length > 0 && (
            <PageSection key={on} title={formatFullDate(on)}>
              <AgendaRows hidesDay items={items} />
            </PageSection>
          ),
      )}
    </>
  );
}
