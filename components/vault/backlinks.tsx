import type { NoteView } from "@/lib/contracts/views/vault";
import { noteHref } from "../data/urls";
import { RowList, PageSection, EmptyList } from "../ui/page";
import { formatFolder } from "../labels/vault";
import { SearchResultRow } from "./result-row";

export function Backlinks({ note: { backlinks, backlinkCount, partial } }: { note: NoteView }) {
  return (
    <PageSection title="Linked from">
      <RowList>
        {backlinks.map(({ path, title, snippet }) => (
          <SearchResultRow key={path} href={noteHref({ path })} title={title} aside={formatFolder(path)}>
            {snippet}
          </SearchResultRow>
        ))}
      </RowList>
      {backlinkCount > backlinks.length && (
        <p className="text-muted">
          These are the {backlinks.length} most recently changed of {backlinkCount.toLocaleString("en")}.
        </p>
      )}
      {partial ? (
        <p className="text-muted">The vault is still being indexed, so some links may be missing.</p>
      ) : (
        backlinkCount === 0 && <EmptyList>No other note links here.</EmptyList>
      )}
    </PageSection>
  );
}
