import { formatFilingDestination } from "@/lib/domain/intake/fixture";
import { useApiMutation } from "../data/use-api-mutation";
import { usePagedList } from "../data/queries";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { PagedListFooter, ListRow, RowList } from "../ui/page";

export function IntakeFixtureList() {
  const act = useApiMutation();
  const fixtures = usePagedList("testFixtures", {});
  return (
    <section aria-label="Fixtures" className="flex flex-col gap-2">
      <RowList>
        {fixtures.items.map(({ id, title, passes, expected, actual, problem }) => (
          <ListRow
            key={id}
            actions={
              <>
                <Badge of={passes ? ["Filed as you want", "good"] : ["Filed otherwise", "warn"]} />
                <Button
                  look="quiet"
                  onClick={() => void act("removeFixture", { id }, { done: "Fixture removed" })}
                >
                  Remove
                </Button>
              </>
            }
          >
            <bdi className="font-medium">{title}</bdi>
            <p className="text-xs text-muted">
              {problem}
              {expected && `You want: ${formatFilingDestination(expected)}. `}
              {actual && !passes && `Today: ${formatFilingDestination(actual)}.`}
            </p>
          </ListRow>
        ))}
      </RowList>
      <PagedListFooter
        list={fixtures}
        empty="Keep a correction as a fixture, and this shows whether today’s rules would file that item as you want."
      />
    </section>
  );
}
