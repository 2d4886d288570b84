import { NoteScreen } from "@/components/vault/note-screen";
import { noteNameFromPath } from "@/lib/domain/work/note-ref";
import { getVaultPathParam, type VaultPathProps } from "../../vault-path";

export async function generateMetadata(props: VaultPathProps) {
  return { title: noteNameFromPath(await getVaultPathParam(props)) };
}

export default async function Page(props: VaultPathProps) {
  return <NoteScreen asked={await getVaultPathParam(props)} />;
}
