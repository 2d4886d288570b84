const DOMAIN_STORAGE_KEY = "docket-domain";

export function saveSelectedDomain(domain: string | undefined): void {
  localStorage.setItem(DOMAIN_STORAGE_KEY, domain ?? "");
}

export function loadSelectedDomain(): string | undefined {
  return localStorage.getItem(DOMAIN_STORAGE_KEY) ?? undefined;
}
