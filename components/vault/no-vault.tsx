import { BookOpen } from "lucide-react";
import { TextLink } from "../ui/link";
import { EmptyState } from "../ui/page";

export function NoVaultNotice({ state }: { state: "none" | "unavailable" }) {
  const settings = <TextLink href="/settings/vault">Settings</TextLink>;
  return state === "none" ? (
    <EmptyState icon={BookOpen} title="No vault yet">
      <p>Name your folder of Markdown notes in {settings}, or make one there, and cards can link to them.</p>
    </EmptyState>
  ) : (
    <EmptyState icon={BookOpen} title="The vault is unavailable">
      <p>
        Its folder cannot be read just now, and cards keep their links. If it has moved, change it in{" "}
        {settings}.
      </p>
    </EmptyState>
  );
}
