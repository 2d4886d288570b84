import type { NoteView } from "@/lib/contracts/views/vault";
import { parseCardRef } from "@/lib/domain/work/card";
import { CardRefAndTitle } from "../card/card-link";
import { useApiMutation } from "../data/use-api-mutation";
import { useCan } from "../data/session";
import { Button } from "../ui/button";
import { ListRow, RowList, PageSection, EmptyList } from "../ui/page";
import { CardStatusBadge } from "./card-state";

export function CardsLinkedToNote({ note: { path, work } }: { note: NoteView }) {
  const act = useApiMutation();
  const mayList = useCan("writeNote") && work.some(({ ref }) => parseCardRef(ref)?.kind === "case");
  const past = work.filter(({ open }) => !open);
  return (
    <>
      <PageSection title="Open work">
        <LinkedCardRows cards={work.filter(({ open }) => open)} />
        {work.length === past.length && (
          <EmptyList>
            {past.length > 0 ? "Nothing is open." : "No card links here. On a card, choose “Link a note”."}
          </EmptyList>
        )}
      </PageSection>
      {past.length > 0 && (
        <PageSection title="Past work">
          <LinkedCardRows cards={past} />
        </PageSection>
      )}
      {mayList && (
        <Button
          className="w-full"
          onClick={() =>
            void act("writeNote", { action: "cases", path }, { done: "Its cases are listed in the note" })
          }
        >
          List its cases in this note
        </Button>
      )}
    </>
  );
}

function LinkedCardRows({ cards }: { cards: NoteView["work"] }) {
  return (
    <RowList>
      {cards.map((card) => (
        <ListRow key={card.id}>
          <CardRefAndTitle card={card}>
            <CardStatusBadge cardRef={card.ref} state={card.state} />
          </CardRefAndTitle>
        </ListRow>
      ))}
    </RowList>
  );
}
