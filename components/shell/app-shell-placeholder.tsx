import { Button } from "../ui/button";
import { formatRequestError } from "../labels/refusal";
import { Logo } from "./logo";

/**
 * The empty outline of the app, which is all that the server renders. It matches the real layout, so nothing
 * shifts when the data arrives.
 */
export function AppShellPlaceholder({ error }: { error?: Error | null }) {
  return (
    <div className="flex h-dvh flex-col md:flex-row">
      <header className="shrink-0 border-b bg-canvas px-3 py-2 md:w-52 md:border-e md:border-b-0 md:p-3">
        <div className="flex h-8 items-center gap-2 md:px-2">
          <Logo className="size-5" />
          <span className="font-semibold max-md:sr-only">Docket</span>
        </div>
      </header>
      {error && (
        <main className="flex-1 space-y-3 px-4 py-16 text-center">
          <p role="alert">{formatRequestError(error)}</p>
          <Button onClick={() => location.reload()}>Try again</Button>
        </main>
      )}
    </div>
  );
}
