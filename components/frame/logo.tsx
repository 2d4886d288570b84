/** The icon as a background, which spares the page the code of Next.js's image component. */
export function Logo({ className }: { className: string }) {
  return <span className={`block shrink-0 bg-[url(/icon.svg)] bg-contain ${className}`} />;
}
