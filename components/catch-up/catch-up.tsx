"use client";

import { keepPreviousData } from "@tanstack/react-query";
import { Coffee, History } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import type { Output } from "@/lib/contracts/operations";
import type { CatchUpView } from "@/lib/contracts/views/agenda";
import { counted } from "@/lib/domain/text";
import { AgendaRow, keyOf } from "../agenda/item";
import { useAct } from "../data/act";
import { useDomain } from "../data/desk";
import { useRead } from "../data/queries";
import { TextButton } from "../ui/button";
import { Link } from "../ui/link";
import { Empty, Page, Pending } from "../ui/page";
import { Ago } from "../ui/time";
import { GREETING, Welcome } from "../welcome/welcome";
import { sayList } from "../words/list";
import { ComingBack, isComingBack } from "./coming-back";
import { Fold, Groups } from "./groups";

type Tidying = NonNullable<Output<"markSeen">["tidied"]>;

export function CatchUp({ welcome }: { welcome: boolean }) {
  const act = useAct();
  const domain = useDomain();
  const { data, error } = useRead("getCatchUp", { domain }, { placeholderData: keepPreviousData });
  // Kept from the first view, because saying "seen" resets them.
  const [{ since, isBack, firstRun }] = useState({
    since: data?.since,
    isBack: isComingBack(data),
    firstRun: welcome,
  });
  const [tidied, setTidied] = useState<Tidying>();

  const markSeen = useEffectEvent(() => act("markSeen", {}, { quiet: true }));
  useEffect(() => {
    void markSeen().then((result) => {
      if (result.ok && result.value.tidied) setTidied(result.value.tidied);
    });
  }, []);

  return (
    <Page {...(firstRun ? GREETING : { title: "Catch-up", lead: <Since since={since} /> })}>
      {firstRun && <Welcome />}
      {!data && <Pending error={error} />}
      {data?.groups.length === 0 && !firstRun && (
        <Empty icon={Coffee} title="Nothing needs you">
          No reviews, stopped runs, dates or waits{domain && ` in ${domain}`} call for attention.
        </Empty>
      )}
      {data &&
        (isBack && data.groups.length > 0 ? <ComingBack view={data} /> : <Groups groups={data.groups} />)}
      {since && since.items.length > 0 && (
        <Fold title="Since you last looked" icon={History} count={since.items.length} unfolded={false}>
          {since.items.map((item) => (
            <AgendaRow key={keyOf(item)} item={item} actions={null} />
          ))}
        </Fold>
      )}
      {tidied && <Tidied tidied={tidied} onUndone={() => setTidied(undefined)} />}
      {data?.partial && (
        <p className="text-muted">
          The vault is being indexed or is unavailable, so its dates may be missing here.
        </p>
      )}
    </Page>
  );
}

function Since({ since }: { since: CatchUpView["since"] | undefined }) {
  const news =
    since &&
    [
      since.runs > 0 && `${counted(since.runs, "run")} started`,
      since.submissions > 0 && counted(since.submissions, "submission"),
      since.filed > 0 && `${counted(since.filed, "item")} came in`,
    ].filter((words) => words !== false);
  if (!since || !news?.length) return null;
  return (
    <>
      Since you last looked (<Ago at={since.at} />
      ): {sayList(news)}.
    </>
  );
}

function Tidied({ tidied: { batchId, count }, onUndone }: { tidied: Tidying; onUndone: () => void }) {
  const act = useAct();
  const putBack = async () => {
    if ((await act("undoBatch", { id: batchId }, { done: "Put back as it was" })).ok) onUndone();
  };
  return (
    <p role="status" className="text-muted">
      Docket tidied {counted(count, "thing")} whose day had passed.{" "}
      <Link href="/activity" className="underline decoration-edge underline-offset-2 hover:text-ink">
        See the list
      </Link>
      , or <TextButton onClick={() => void putBack()}>undo it</TextButton>.
    </p>
  );
}
