import { sayStructure } from "@/lib/domain/routing/fixture";
import { useAct } from "../data/act";
import { useList } from "../data/queries";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { ListEnd, Row, Rows } from "../ui/page";

export function Fixtures() {
  const act = useAct();
  const fixtures = useList("testFixtures", {});
  return (
    <section aria-label="Fixtures" className="flex flex-col gap-2">
      <Rows>
        {fixtures.items.map(({ id, title, passes, expected, actual, problem }) => (
          <Row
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
              {expected && `You want: ${sayStructure(expected)}. `}
              {actual && !passes && `Today: ${sayStructure(actual)}.`}
            </p>
          </Row>
        ))}
      </Rows>
      <ListEnd
        list={fixtures}
        empty="Keep a correction as a fixture, and this shows whether today’s rules would file that item as you want."
      />
    </section>
  );
}
