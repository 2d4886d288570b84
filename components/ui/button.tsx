import clsx from "clsx";
import { type LucideIcon, Plus } from "lucide-react";
import type { ComponentProps } from "react";
import { KeyboardKey } from "./keyboard-key";

const VARIANT_CLASSES = {
  primary: "bg-accent text-on-accent hover:opacity-90",
  plain: "border bg-surface shadow-xs hover:bg-sunken",
  quiet: "text-muted hover:bg-sunken hover:text-ink",
  danger: "border bg-surface text-bad shadow-xs hover:bg-sunken",
};

export type ButtonLook = keyof typeof VARIANT_CLASSES;

export function buttonClass(look: ButtonLook = "plain"): string {
  return clsx(
    "inline-flex h-8 shrink-0 items-center justify-center gap-1.5 rounded-md px-3 font-medium whitespace-nowrap transition-colors disabled:opacity-60 aria-busy:cursor-progress",
    VARIANT_CLASSES[look],
  );
}

type Props = ComponentProps<"button"> & {
  look?: ButtonLook;
  icon?: LucideIcon;
  shortcut?: string;
};

export function Button({ look, icon: Icon, shortcut, className, children, ...props }: Props) {
  return (
    <button
      type="button"
      aria-keyshortcuts={shortcut}
      className={clsx(buttonClass(look), className)}
      {...props}
    >
      {Icon && <Icon className="size-4" />}
      {children}
      {shortcut && <KeyboardKey hint name={shortcut} />}
    </button>
  );
}

export function IconButton({
  label,
  icon: Icon,
  className,
  ...props
}: ComponentProps<"button"> & { label: string; icon: LucideIcon }) {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={clsx(
        "inline-grid size-6 shrink-0 place-items-center rounded-md",
        VARIANT_CLASSES.quiet,
        className,
      )}
      {...props}
    >
      <Icon className="size-4" />
    </button>
  );
}

/** A button that is styled as an underlined link, for use within a line of text. */
export function TextButton({ className, ...props }: ComponentProps<"button">) {
  return (
    <button
      type="button"
      className={clsx("underline decoration-edge underline-offset-2 hover:text-ink", className)}
      {...props}
    />
  );
}

export function AddButton(props: Props) {
  return <Button look="quiet" icon={Plus} {...props} />;
}
