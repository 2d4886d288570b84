"use client";

import { useState } from "react";
import type { OperationOutput } from "@/lib/contracts/operations";
import { getRefusalFromError } from "@/lib/domain/decision";
import { type CardKind, parseCardRef } from "@/lib/domain/work/card";
import { useApiQuery } from "../data/queries";
import { NotFound } from "../shell/not-found";
import { SideSheet } from "../ui/dialog";
import { PageLayout, LoadingOrError } from "../ui/page";
import { CaseDetail } from "./case-card";
import { TaskDetail } from "./task-card";

export function CardPage({ kind, cardRef }: { kind: CardKind; cardRef: string }) {
  const { card, isMissing, content } = useCard(kind, cardRef);
  const title = card ? `${card.ref} ${card.title}` : isMissing ? "Not found" : cardRef;
  return (
    <>
      <title>{`${title} · Docket`}</title>
      {isMissing ? content : <PageLayout wide>{content}</PageLayout>}
    </>
  );
}

export function CardSheet({ cardRef, onClose }: { cardRef: string; onClose: () => void }) {
  const { content } = useCard(parseCardRef(cardRef)?.kind ?? "task", cardRef);
  return (
    <SideSheet title={cardRef} onClose={onClose}>
      {content}
    </SideSheet>
  );
}

function CardDetail({ card }: { card: OperationOutput<"getCase" | "getTask"> }) {
  return "lane" in card ? <CaseDetail card={card} /> : <TaskDetail task={card} />;
}

function useCard(kind: CardKind, id: string) {
  const { data: card, error } = useApiQuery(kind === "case" ? "getCase" : "getTask", { id });
  // Remember that the card was not found, because React Query clears the error each time it refetches.
  const [missing, setMissing] = useState<string>();
  const code = getRefusalFromError(error)?.code;
  if ((code === "not_found" || code === "invalid_input") && missing !== id) setMissing(id);
  const isMissing = !card && missing === id;
  const placeholder = isMissing ? <NotFound /> : <LoadingOrError error={error} />;
  return { card, isMissing, content: card ? <CardDetail key={card.id} card={card} /> : placeholder };
}
