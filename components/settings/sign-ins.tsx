import { useApiMutation } from "../data/use-api-mutation";
import { usePagedList } from "../data/queries";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { PagedListFooter, ListRow, RowList, PageSection } from "../ui/page";
import { TimeAgo } from "../ui/time";

export function SignedInBrowsersSection() {
  const act = useApiMutation();
  const signIns = usePagedList("listSignIns", {});
  return (
    <PageSection title="Signed-in browsers">
      <RowList>
        {signIns.items.map(({ id, person, createdAt, current }) => (
          <ListRow key={id} actions={<Button onClick={() => void act("endSignIn", { id })}>Sign out</Button>}>
            <p className="flex items-center gap-2 font-medium">
              {person.name}
              {current && <Badge of={["This browser", "accent"]} />}
            </p>
            <p className="text-xs text-muted">
              Signed in <TimeAgo at={createdAt} />
            </p>
          </ListRow>
        ))}
      </RowList>
      <PagedListFooter list={signIns} />
    </PageSection>
  );
}
