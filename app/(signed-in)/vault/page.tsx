import { VaultScreen } from "@/components/vault/vault-screen";

export const metadata = { title: "Vault" };

export default function Page() {
  return <VaultScreen />;
}
