export interface VaultPathProps {
  params: Promise<{ path: string[] }>;
}

/** Returns the vault file path from the URL's path segments. */
export async function getVaultPathParam({ params }: VaultPathProps): Promise<string> {
  return (await params).path.map(decodeSegment).join("/");
}

/**
 * Decodes a URL segment if possible. Next.js gives a page encoded segments, but gives `generateMetadata`
 * decoded ones.
 */
function decodeSegment(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}
