import { keepPreviousData, useQueryClient } from "@tanstack/react-query";
import { CircleCheck, RefreshCw } from "lucide-react";
import type { OperationOutput } from "@/lib/contracts/operations";
import { VAULT_CHECK_RULES, type VaultCheckRule, VAULT_RULE_SEVERITY } from "@/lib/domain/notes/finding";
import { formatCount } from "@/lib/domain/text";
import { isNotePath } from "@/lib/domain/work/note-ref";
import { type PagedList, usePagedList, READ_ONCE } from "../data/queries";
import { useUrlChoice } from "../data/session";
import { noteLineHref, setQueryParams } from "../data/urls";
import { formatRequestError } from "../labels/refusal";
import { VAULT_CHECK_RULE_LABELS } from "../labels/vault";
import { Button } from "../ui/button";
import { ToggleButton } from "../ui/fields";
import { Link } from "../ui/link";
import { EmptyState, ListRow, PageSection, PagedRows } from "../ui/page";
import { TimeAgo } from "../ui/time";

type VaultFinding = OperationOutput<"checkVault">["items"][number];
type Severity = VaultFinding["severity"];

const SEVERITY_TITLES = { error: "Errors", warning: "Warnings" };

function listRulesBySeverity(severity: Severity): VaultCheckRule[] {
  return VAULT_CHECK_RULES.filter((rule) => VAULT_RULE_SEVERITY[rule] === severity);
}

/**
 * Loads the vault check's findings of one severity. Each severity has its own list, so that errors are never
 * buried under pages of warnings.
 */
function useFindings(severity: Severity, only: VaultCheckRule | undefined, indexed: boolean) {
  const rules = listRulesBySeverity(severity).filter((rule) => rule === (only ?? rule));
  // The check reads the whole vault, so it runs on request instead of after every change.
  const list = usePagedList(
    "checkVault",
    { rule: rules },
    {
      enabled: indexed && rules.length > 0,
      ...READ_ONCE,
      placeholderData: keepPreviousData,
    },
  );
  return rules.length > 0 ? [{ severity, list }] : [];
}

export function VaultCheckPanel({ indexed }: { indexed: boolean }) {
  const client = useQueryClient();
  const rule = useUrlChoice("rule", VAULT_CHECK_RULES);
  const shown = [...useFindings("error", rule, indexed), ...useFindings("warning", rule, indexed)];
  const again = () => {
    client.removeQueries({ queryKey: ["checkVault"], type: "inactive" });
    for (const { list } of shown) list.refetch();
  };
  const { firstPage: report, fetchedAt, error } = shown[0]?.list ?? {};
  const checking = shown.some(({ list }) => list.isFetching);
  if (!indexed && !report) return <p className="text-muted">The check starts when indexing ends.</p>;

  return (
    <>
      <div className="flex items-center justify-between gap-3">
        <p role="status" className="text-muted">
          {checking && "Checking…"}
          {!checking && error && formatRequestError(error)}
          {!checking && report && fetchedAt && (
            <>
              Checked {formatCount(report.notes, "note")} <TimeAgo at={fetchedAt} />. The check only reports.
            </>
          )}
        </p>
        <Button icon={RefreshCw} aria-busy={checking} onClick={again}>
          Check again
        </Button>
      </div>
      {report && (
        <>
          <RuleFilters severity="error" counts={report.counts} chosen={rule} />
          <RuleFilters severity="warning" counts={report.counts} chosen={rule} />
          {shown.map(({ severity, list }) => (
            <FindingsSection key={severity} title={SEVERITY_TITLES[severity]} list={list} />
          ))}
          {Object.keys(report.counts).length === 0 && (
            <EmptyState icon={CircleCheck} title="Nothing to mend" />
          )}
        </>
      )}
    </>
  );
}

interface FilterProps extends Pick<OperationOutput<"checkVault">, "counts"> {
  severity: Severity;
  chosen: VaultCheckRule | undefined;
}

function RuleFilters({ severity, counts, chosen }: FilterProps) {
  const rules = listRulesBySeverity(severity).filter((rule) => rule in counts || rule === chosen);
  if (rules.length === 0) return null;
  return (
    <div role="group" aria-label={`${SEVERITY_TITLES[severity]} by kind`} className="flex gap-3">
      <span className="w-16 shrink-0 pt-1 text-muted">{SEVERITY_TITLES[severity]}</span>
      <div className="flex flex-wrap gap-1.5">
        {rules.map((rule) => (
          <ToggleButton
            key={rule}
            pressed={rule === chosen}
            onClick={() => setQueryParams({ rule: rule === chosen ? null : rule })}
          >
            {VAULT_CHECK_RULE_LABELS[rule]} · {(counts[rule] ?? 0).toLocaleString("en")}
          </ToggleButton>
        ))}
      </div>
    </div>
  );
}

function FindingsSection({ title, list }: { title: string; list: PagedList<VaultFinding> }) {
  if (list.items.length === 0 && !list.error) return null;
  return (
    <PageSection title={title}>
      <PagedRows list={list}>
        {({ rule, path, line, detail }, index) => (
          <ListRow key={index}>
            <div className="flex flex-wrap items-baseline justify-between gap-x-4">
              {/* A missing note or a folder has no page to link to. */}
              {rule === "broken_note_ref" || !isNotePath(path) ? (
                <bdi className="font-medium">{path}</bdi>
              ) : (
                <Link data-item href={noteLineHref(path, line)} className="font-medium hover:underline">
                  <bdi>{path}</bdi>
                  <span className="font-normal whitespace-nowrap text-muted">, line {line}</span>
                </Link>
              )}
              <span className="text-xs text-muted">{VAULT_CHECK_RULE_LABELS[rule]}</span>
            </div>
            <p className="text-muted">{detail}</p>
          </ListRow>
        )}
      </PagedRows>
    </PageSection>
  );
}
