import { usePagedList } from "../data/queries";
import { useApiMutation } from "../data/use-api-mutation";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { ListRow, PageSection, PagedRows, Hint } from "../ui/page";
import { TimeAgo } from "../ui/time";

export function SignedInBrowsersSection() {
  const act = useApiMutation();
  const signIns = usePagedList("listSignIns", {});
  return (
    <PageSection title="Signed-in browsers">
      <PagedRows list={signIns}>
        {({ id, person, createdAt, current }) => (
          <ListRow key={id} actions={<Button onClick={() => void act("endSignIn", { id })}>Sign out</Button>}>
            <p className="flex items-center gap-2 font-medium">
              {person.name}
              {current && <Badge of={["This browser", "accent"]} />}
            </p>
            <Hint>
              Signed in <TimeAgo at={createdAt} />
            </Hint>
          </ListRow>
        )}
      </PagedRows>
    </PageSection>
  );
}
