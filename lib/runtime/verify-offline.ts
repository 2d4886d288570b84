import { openToRead } from "@/db/open";
import { type Verification, verifyHistory } from "@/lib/ledger/history/verify";
import type { Home } from "./home";
import { shippedMigrations } from "./open-home";

export async function verifyOffline(home: Home): Promise<Verification> {
  const db = openToRead(home.ledger, shippedMigrations());
  if (!db)
    throw new Error(
      `There is no ledger of this version of Docket at ${home.ledger}. Check --home, or start Docket once.`,
    );
  try {
    // One snapshot, whatever a running server writes meanwhile.
    db.$client.exec("begin");
    return await verifyHistory(db);
  } finally {
    db.$client.close();
  }
}
