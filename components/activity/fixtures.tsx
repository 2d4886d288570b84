import { describeWhereFiled } from "@/lib/domain/intake/fixture";
import { usePagedList } from "../data/queries";
import { useApiMutation } from "../data/use-api-mutation";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { ListRow, PagedRows, Hint } from "../ui/page";

export function IntakeFixtureList() {
  const act = useApiMutation();
  const fixtures = usePagedList("testFixtures", {});
  return (
    <section aria-label="Fixtures" className="flex flex-col gap-2">
      <PagedRows
        list={fixtures}
        empty="Keep a correction as a fixture, and this shows whether today’s rules would file that item as you want."
      >
        {({ id, title, passes, expected, actual, problem }) => (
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
            <Hint>
              {problem}
              {expected && `You want: ${describeWhereFiled(expected)}. `}
              {actual && !passes && `Today: ${describeWhereFiled(actual)}.`}
            </Hint>
          </ListRow>
        )}
      </PagedRows>
    </section>
  );
}
