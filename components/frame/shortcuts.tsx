import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { undo, useAct } from "../data/act";
import { useMay } from "../data/desk";
import { isTyping } from "../data/use-keys";
import { Dialog } from "../ui/dialog";
import { Fact, Facts } from "../ui/page";
import { CaptureForm } from "./capture";
import { SCREENS } from "./screens";

const KEYS = [
  ["c", "Capture a to-do"],
  ...SCREENS.map(({ key, label }) => [`g then ${key}`, `Go to ${label}`]),
  ["j, k", "Next or previous item"],
  ["Space", "On a card’s handle: pick it up or put it down. The arrows move it"],
  ["⌘/Ctrl Enter", "Send the form"],
  ["⌘/Ctrl Z", "Undo"],
  ["?", "Show these keys"],
];

const CHORD_MS = 1500;

export function Shortcuts({ children }: { children: (capture: () => void) => ReactNode }) {
  const router = useRouter();
  const act = useAct();
  const mayCapture = useMay("createTask");
  const [open, setOpen] = useState<"capture" | "keys">();
  const pressedG = useRef(-Infinity);
  const close = () => setOpen(undefined);

  const commandFor = ({ key, metaKey, ctrlKey, shiftKey, altKey, timeStamp }: KeyboardEvent) => {
    if (metaKey || ctrlKey) return key === "z" && !shiftKey ? () => void undo(act) : undefined;
    if (altKey) return undefined;
    const screen =
      timeStamp - pressedG.current < CHORD_MS && SCREENS.find((candidate) => candidate.key === key);
    pressedG.current = key === "g" ? timeStamp : -Infinity;
    if (screen) return () => router.push(screen.href);
    if (key === "c" && mayCapture) return () => setOpen("capture");
    if (key === "?") return () => setOpen("keys");
    return key === "j" || key === "k" ? () => focusItem(key === "j" ? 1 : -1) : undefined;
  };

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const command = isTyping(event) ? undefined : commandFor(event);
    if (command) event.preventDefault();
    command?.();
  });

  useEffect(() => {
    // Ahead of a screen's own keys, which give way to these.
    addEventListener("keydown", onKey, true);
    return () => removeEventListener("keydown", onKey, true);
  }, []);

  return (
    <>
      {children(() => setOpen("capture"))}
      {open === "capture" && (
        <Dialog wide title="Capture" onClose={close}>
          <CaptureForm onDone={close} />
        </Dialog>
      )}
      {open === "keys" && (
        <Dialog title="Keys" onClose={close}>
          <Facts>
            {KEYS.map(([keys = "", does]) => (
              <Fact key={keys} name={keys}>
                {does}
              </Fact>
            ))}
          </Facts>
        </Dialog>
      )}
    </>
  );
}

function focusItem(step: number): void {
  const layer = [...document.querySelectorAll("[role=dialog]")].at(-1) ?? document;
  const items = [...layer.querySelectorAll<HTMLElement>("[data-item]")].filter((item) => item.offsetParent);
  const at = items.findIndex((item) => item.closest("li")?.contains(document.activeElement));
  items[at === -1 ? 0 : at + step]?.focus();
}
