import { Sparkles } from "lucide-react";
import type { SuggestionView } from "@/lib/contracts/views/suggestions";
import { RowActions } from "../agenda/row-actions";
import { CardLink } from "../card/card-link";
import { removeFromCachedAgenda } from "../data/optimistic";
import { useApiQuery } from "../data/queries";
import { useCan } from "../data/session";
import { useApiMutation } from "../data/use-api-mutation";
import { ListRow, PageSection, RowList } from "../ui/page";

export const DECIDED_TOASTS = { approve: "Accepted", decline: "Dismissed" } as const;

/** The suggestions about one task or case. */
export function SuggestionsSection({ card }: { card: string }) {
  const { data } = useApiQuery("listSuggestions", { card }, { enabled: useCan("listSuggestions") });
  if (!data?.total) return null;
  return (
    <PageSection title="Suggestions">
      <RowList>
        {data.items.map((suggestion) => (
          <SuggestionRow key={suggestion.id} suggestion={suggestion} shownOn={card} />
        ))}
      </RowList>
    </PageSection>
  );
}

export function SuggestionRow({ suggestion, shownOn }: { suggestion: SuggestionView; shownOn?: string }) {
  const act = useApiMutation();
  const mayDecide = useCan("decideProposal");
  const { id, title, card } = suggestion;
  const decide = (decision: keyof typeof DECIDED_TOASTS) => () =>
    act(
      "decideProposal",
      { id, decision },
      {
        done: `${DECIDED_TOASTS[decision]}: ${title}`,
        optimistic: (client) => removeFromCachedAgenda(client, id),
      },
    );
  const buttons = (
    <RowActions
      title={title}
      main={[
        ["Dismiss", decide("decline")],
        ["Accept", decide("approve")],
      ]}
    />
  );
  return (
    <ListRow isWordy actions={mayDecide && buttons}>
      <div className="flex items-baseline gap-2">
        <span className="min-w-8 shrink-0 text-muted">
          <Sparkles className="inline size-3.5 align-text-bottom" />
        </span>
        <div className="min-w-0 space-y-1">
          <div className="font-medium">
            {card && card.id !== shownOn ? <CardLink card={{ ...card, title }} /> : <bdi>{title}</bdi>}
          </div>
          <SuggestionGrounds suggestion={suggestion} />
        </div>
      </div>
    </ListRow>
  );
}

/** What else a suggestion would write, and the words that it rests on. All of it is an outsider's, so it is plain text. */
export function SuggestionGrounds({ suggestion }: { suggestion: SuggestionView }) {
  const { details, saidBy, quote, reason } = suggestion;
  return (
    <>
      {details.map((line) => (
        <p key={line} dir="auto">
          {line}
        </p>
      ))}
      <p className="border-s-2 border-edge ps-3">
        <bdi className="text-muted">{saidBy}:</bdi> <bdi>“{quote}”</bdi>
      </p>
      <p className="text-xs text-muted">{reason}</p>
    </>
  );
}
