"use client";

import { keepPreviousData } from "@tanstack/react-query";
import { Coffee, History } from "lucide-react";
import { redirect } from "next/navigation";
import { useEffect, useEffectEvent, useState } from "react";
import type { OperationOutput } from "@/lib/contracts/operations";
import type { CatchUpView } from "@/lib/contracts/views/agenda";
import { formatCount } from "@/lib/domain/text";
import { AgendaRow, getAgendaItemKey } from "../agenda/item";
import { useApiQuery } from "../data/queries";
import { useDomain, useCan, useIsOwner } from "../data/session";
import { useApiMutation, useFormMutation } from "../data/use-api-mutation";
import { HeldMailboxes, useHeldMailboxes } from "../inbox/held-mailboxes";
import { joinWords } from "../labels/labels";
import { TextButton } from "../ui/button";
import { ButtonLink, Link } from "../ui/link";
import { EmptyState, PageLayout, LoadingOrError } from "../ui/page";
import { TimeAgo } from "../ui/time";
import { WELCOME_PAGE_HEADING, OnboardingChecklist } from "../welcome/welcome";
import { BackupKeyPrompt } from "./backup-key-prompt";
import { CollapsibleGroup, CatchUpGroupList } from "./groups";
import { WelcomeBackPanel, shouldShowWelcomeBack } from "./welcome-back";

type TidyResult = NonNullable<OperationOutput<"markSeen">["tidied"]>;

export function CatchUpScreen() {
  const domain = useDomain();
  const enabled = useCan("getCatchUp");
  const { data, error } = useApiQuery(
    "getCatchUp",
    { domain },
    { enabled, placeholderData: keepPreviousData },
  );
  const firstRun = useIsFirstRun();
  // A user whose grants do not include the catch-up is sent to the Access screen, which lists their grants.
  if (!enabled) redirect("/access");
  if (data && firstRun !== undefined) return <CatchUpContent data={data} firstRun={firstRun} />;
  return (
    <PageLayout>
      <LoadingOrError error={error} />
    </PageLayout>
  );
}

/**
 * Returns whether the user is the owner and had no cards when the screen opened. Returns undefined while that
 * is loading.
 */
function useIsFirstRun(): boolean | undefined {
  const isOwner = useIsOwner();
  const [firstRun, setFirstRun] = useState(isOwner ? undefined : false);
  const enabled = firstRun === undefined;
  const lists = [
    useApiQuery("listTasks", { limit: 1 }, { enabled }),
    useApiQuery("listCases", { limit: 1 }, { enabled }),
  ];
  if (enabled && lists.every(({ isPending }) => !isPending))
    setFirstRun(lists.every(({ data }) => data?.total === 0));
  return firstRun;
}

function CatchUpContent({ data, firstRun }: { data: CatchUpView; firstRun: boolean }) {
  const act = useFormMutation();
  const domain = useDomain();
  // Keep these values from the first render, because calling `markSeen` resets them on the server.
  const [{ since, isBack }] = useState({ since: data.since, isBack: shouldShowWelcomeBack(data) });
  const [tidied, setTidied] = useState<TidyResult>();
  const mailboxes = useHeldMailboxes();

  const mayMark = useCan("markSeen");
  const markSeen = useEffectEvent(() => act("markSeen", {}));
  useEffect(() => {
    if (!mayMark) return;
    void markSeen().then((result) => {
      if (result.ok && result.value.tidied) setTidied(result.value.tidied);
    });
  }, [mayMark]);

  return (
    <PageLayout
      {...(firstRun ? WELCOME_PAGE_HEADING : { title: "Catch-up", lead: <SinceLastVisit since={since} /> })}
    >
      <BackupKeyPrompt />
      {firstRun && <OnboardingChecklist />}
      <HeldMailboxes mailboxes={mailboxes} />
      {data.groups.length === 0 && mailboxes.length === 0 && !firstRun && (
        <EmptyState icon={Coffee} title="Nothing needs you">
          No reviews, stopped runs, dates or waits{domain && ` in ${domain}`} call for attention.
        </EmptyState>
      )}
      {isBack && data.groups.length > 0 ? (
        <WelcomeBackPanel view={data} />
      ) : (
        <CatchUpGroupList groups={data.groups} />
      )}
      {since && since.items.length > 0 && (
        <CollapsibleGroup
          title="Since you last looked"
          icon={History}
          count={since.items.length}
          unfolded={false}
        >
          {since.items.map((item) => (
            <AgendaRow
              key={getAgendaItemKey(item)}
              item={item}
              actions={
                item.batchId ? (
                  <ButtonLink href={`/activity?batch=${item.batchId}`} look="quiet">
                    Why
                  </ButtonLink>
                ) : null
              }
            />
          ))}
        </CollapsibleGroup>
      )}
      {tidied && <TidiedNotice {...tidied} onUndone={() => setTidied(undefined)} />}
      {data.partial && (
        <p className="text-muted">
          The vault is being indexed or is unavailable, so its dates may be missing here.
        </p>
      )}
    </PageLayout>
  );
}

function SinceLastVisit({ since }: { since: CatchUpView["since"] | undefined }) {
  const news =
    since &&
    [
      since.runs > 0 && `${formatCount(since.runs, "run")} started`,
      since.submissions > 0 && formatCount(since.submissions, "submission"),
      since.filed > 0 && `${formatCount(since.filed, "item")} came in`,
    ].filter((words) => words !== false);
  if (!since || !news?.length) return null;
  return (
    <>
      Since you last looked (<TimeAgo at={since.at} />
      ): {joinWords(news)}.
    </>
  );
}

function TidiedNotice({ batchId, count, onUndone }: TidyResult & { onUndone: () => void }) {
  const act = useApiMutation();
  const putBack = async () => {
    if ((await act("undoBatch", { id: batchId }, { done: "Put back as it was" })).ok) onUndone();
  };
  return (
    <p role="status" className="text-muted">
      Docket tidied {formatCount(count, "thing")} whose day had passed.{" "}
      <Link href="/activity" className="underline decoration-edge underline-offset-2 hover:text-ink">
        See the list
      </Link>
      , or <TextButton onClick={() => void putBack()}>undo it</TextButton>.
    </p>
  );
}
