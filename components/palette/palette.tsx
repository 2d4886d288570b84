import { keepPreviousData } from "@tanstack/react-query";
import { ArrowRight, Plus } from "lucide-react";
import { useState } from "react";
import { useDomain, useMay } from "../data/desk";
import { useGo } from "../data/go";
import { api, useRead } from "../data/queries";
import { Key } from "../ui/key";
import { Matched } from "../vault/matched";
import { hrefOfResult, RESULT_ICONS, WhereItIs } from "../vault/search-result";
import { sayError } from "../words/refusal";
import { type Choice, Choices, matches } from "./choices";
import type { Command } from "./commands";

interface Props {
  commands: Command[];
  /** Offers what was typed as a new to-do. */
  onCapture: ((line: string) => void) | undefined;
  onClose: () => void;
}

const FOUND = 8;

export function Palette({ commands, onCapture, onClose }: Props) {
  const go = useGo();
  const [typed, setTyped] = useState("");
  const q = typed.trim();
  const domain = useDomain();
  const searches = useMay("search") && q !== "";
  const search = useRead(
    "search",
    { q, domain, limit: FOUND },
    { enabled: searches, placeholderData: keepPreviousData },
  );
  const isBehind = searches && (search.isPending || search.isPlaceholderData);

  const matching = commands
    .filter(({ group, label, also = "", rare }) => (q ? matches(`${group} ${label} ${also}`, q) : !rare))
    .map(choiceOf);
  const found = ((searches && search.data?.items) || []).map((result): Choice => ({
    value: hrefOfResult(result),
    group: domain ? `Notes, and cards in ${domain}` : "Cards and notes",
    icon: RESULT_ICONS[result.kind],
    words: <Matched text={result.title} query={q} />,
    aside: <WhereItIs result={result} />,
    run: () => go(hrefOfResult(result)),
  }));
  const capture =
    onCapture && q
      ? { value: "capture", group: "New", icon: Plus, words: `Add a to-do: ${q}`, run: () => onCapture(q) }
      : undefined;
  const awaitBest = async () => {
    const [best] = (await api("search", { q, domain, limit: 1 }).catch(() => undefined))?.items ?? [];
    return best ? () => go(hrefOfResult(best)) : capture?.run;
  };

  return (
    <Choices
      title="Search and commands"
      placeholder="Search cards and notes, or type a command"
      typed={typed}
      onType={setTyped}
      // The offer to capture waits for the search, or it would stay selected above what that finds.
      choices={[...matching, ...found, ...(capture && !isBehind ? [capture] : [])]}
      awaitBest={isBehind && matching.length === 0 ? awaitBest : undefined}
      status={
        searches && search.error
          ? sayError(search.error)
          : isBehind && matching.length + found.length === 0 && "Searching…"
      }
      onClose={onClose}
    />
  );
}

function choiceOf({ group, label, icon = ArrowRight, keys, run }: Command, at: number): Choice {
  const aside = keys?.split(/(?<!Mod) /).map((key, place) => <Key hint key={place} name={key} />);
  return { value: `${at} ${label}`, group, icon, words: label, aside, run };
}
