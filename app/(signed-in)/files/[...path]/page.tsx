import { AttachmentScreen } from "@/components/files/attachment-screen";
import { getVaultPathParam, type VaultPathProps } from "../../vault-path";

export async function generateMetadata(props: VaultPathProps) {
  return { title: (await getVaultPathParam(props)).split("/").at(-1) };
}

export default async function Page(props: VaultPathProps) {
  return <AttachmentScreen path={await getVaultPathParam(props)} />;
}
