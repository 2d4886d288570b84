/**
 * Docket's logo, drawn as a CSS background so that the page does not need the code of Next.js's image
 * component.
 */
export function Logo({ className }: { className: string }) {
  return <span className={`block shrink-0 bg-[url(/icon.svg)] bg-contain ${className}`} />;
}
