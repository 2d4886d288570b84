import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ComponentProps, type ReactNode, useRef, useState } from "react";
import { toast } from "sonner";
import { IconButton } from "./button";

interface Props {
  title: string;
  onClose: () => void;
  children: ReactNode;
}

/** Shown for as long as it is rendered. A stray click outside does not close it, since it may hold typing. */
export function Dialog({
  title,
  about,
  wide,
  onClose,
  children,
}: Props & { about?: string; wide?: boolean }) {
  return (
    <Layer
      onClose={onClose}
      onInteractOutside={(event) => event.preventDefault()}
      className={clsx(
        "inset-x-3 top-[6dvh] mx-auto max-h-[88dvh] rounded-xl border p-5",
        wide ? "max-w-2xl" : "max-w-md",
      )}
    >
      <header className="mb-4 pe-8">
        <Radix.Title className="text-base font-semibold">{title}</Radix.Title>
        {about && (
          <p dir="auto" className="line-clamp-3 wrap-anywhere text-muted">
            {about}
          </p>
        )}
      </header>
      {children}
    </Layer>
  );
}

export function Sheet({ title, onClose, children }: Props) {
  return (
    <Layer
      onClose={onClose}
      onOpenAutoFocus={(event) => {
        event.preventDefault();
        (event.target as HTMLElement).focus();
      }}
      onInteractOutside={(event) => {
        const target = event.target as HTMLElement;
        const typed = [...document.querySelectorAll("[role=dialog]")].some(holdsTyping);
        if (typed || target.closest("[data-sonner-toaster]")) event.preventDefault();
      }}
      pinnedClose
      className="inset-y-0 end-0 w-full max-w-4xl border-s p-4 md:p-8"
    >
      <Radix.Title className="sr-only">{title}</Radix.Title>
      {children}
    </Layer>
  );
}

/** For a quick choice, which a click outside calls off. */
export function Overlay({ title, onClose, onClosed, children }: Props & { onClosed: () => void }) {
  return (
    <Layer
      onClose={onClose}
      onClosed={onClosed}
      className="inset-x-3 top-[12dvh] mx-auto max-w-xl rounded-xl border"
    >
      <Radix.Title className="sr-only">{title}</Radix.Title>
      {children}
    </Layer>
  );
}

/** A card that changed lane meanwhile has been drawn afresh. */
function focusAgain(opener: HTMLElement): void {
  const twin = `[data-item][href="${CSS.escape(opener.getAttribute("href") ?? "")}"]`;
  (opener.isConnected ? opener : document.querySelector<HTMLElement>(twin))?.focus();
}

function holdsTyping(layer: Element | null): boolean {
  return [...(layer?.querySelectorAll("textarea") ?? [])].some((area) => area.value !== area.defaultValue);
}

function Layer({
  onClose,
  onClosed,
  pinnedClose,
  className,
  children,
  ...props
}: ComponentProps<typeof Radix.Content> &
  Pick<Props, "onClose"> & { pinnedClose?: boolean; onClosed?: () => void }) {
  // Radix gives focus back only to a trigger of its own, and these are opened from anywhere.
  const [opener] = useState(() => (typeof document === "undefined" ? null : document.activeElement));
  const wrote = useRef(false);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 animate-fade bg-shade" />
        <Radix.Content
          aria-describedby={undefined}
          onCloseAutoFocus={() => {
            if (opener instanceof HTMLElement) focusAgain(opener);
            // After Radix has finished with the focus.
            if (onClosed) queueMicrotask(onClosed);
          }}
          onInput={({ target }) => {
            // Only in a dialog: on a card, each piece of writing has a button of its own.
            wrote.current ||= !pinnedClose && target instanceof HTMLTextAreaElement;
          }}
          onEscapeKeyDown={(event) => {
            // A field that is being edited in place takes Escape for itself.
            const target = event.target as HTMLElement;
            if (event.isComposing || target.closest("[data-keeps-escape]")) event.preventDefault();
            else if (wrote.current) {
              wrote.current = false;
              event.preventDefault();
              toast("Press Esc again to discard what you wrote.");
            }
          }}
          className={clsx(
            "fixed z-40 animate-fade overflow-y-auto bg-surface shadow-2xl outline-none",
            className,
          )}
          {...props}
        >
          {children}
          <IconButton
            label="Close"
            icon={X}
            className={clsx("end-4 top-4 bg-surface", pinnedClose ? "fixed" : "absolute")}
            onClick={onClose}
          />
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
