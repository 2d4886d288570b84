import { formatCount } from "@/lib/domain/text";
import { useApiQuery } from "../data/queries";
import { useSettings } from "../data/session";
import { Hint, PageSection } from "../ui/page";
import { ModelForm } from "./model-form";

export function ModelSettings() {
  const { model } = useSettings();
  const today = useApiQuery("getModelStatus", {}).data?.today;
  return (
    <PageSection title="Language model">
      <p className="text-muted">
        A model understands what comes in, and answers questions from your notes and cards.
      </p>
      <ModelForm className="space-y-4 rounded-lg border p-4" />
      {model && today && (
        <Hint>
          {today.calls.toLocaleString("en")} of today’s {formatCount(model.dailyCalls, "call")} used.
        </Hint>
      )}
    </PageSection>
  );
}
