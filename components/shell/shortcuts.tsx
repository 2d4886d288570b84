import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { useSession, useCan } from "../data/session";
import { useNavigate } from "../data/navigation";
import { undoLastChange } from "../data/undo";
import { isTypingInField } from "../data/use-keyboard-shortcuts";
import { useSendCalls } from "../data/use-send-calls";
import { useMisclickGuard } from "../misclick-guard/use-misclick-guard";
import { listScreenPaletteCommands } from "../palette/commands";
import { CommandPalette } from "../palette/palette";
import { Dialog } from "../ui/dialog";
import { moveListFocus } from "../ui/list-focus";
import { createLazyDialog } from "../ui/lazy-dialog";
import { QuickAddTaskForm } from "./capture";
import { listAllowedScreens } from "./screens";
import { useGlobalPaletteCommands } from "./use-global-commands";

const LazyShortcutsDialog = createLazyDialog(
  async () => (await import("./shortcuts-dialog")).KeyboardShortcutsDialog,
);

const KEY_SEQUENCE_TIMEOUT_MS = 1500;

export type OpenGlobalDialog = (what: "capture" | "keys" | "palette") => void;

/** Handles the keyboard shortcuts that work on every screen, and renders the dialogs that they open. */
export function GlobalShortcuts({ children }: { children: (open: OpenGlobalDialog) => ReactNode }) {
  const [go, send] = [useNavigate(), useSendCalls()];
  const { me } = useSession();
  const mayCapture = useCan("createTask");
  const [dialog, setDialog] = useState<ReactNode>();
  useMisclickGuard();
  const pressedG = useRef(-Infinity);
  const close = () => setDialog(undefined);

  const capture = (line = "") =>
    setDialog(
      <Dialog wide title="Capture" onClose={close}>
        <QuickAddTaskForm initialText={line} onDone={close} />
      </Dialog>,
    );
  const openPlain = (what: "capture" | "keys") =>
    what === "capture" ? capture() : setDialog(<LazyShortcutsDialog onClose={close} />);
  const listGlobalCommands = useGlobalPaletteCommands(openPlain);
  const open: OpenGlobalDialog = (what) => {
    if (what !== "palette") {
      openPlain(what);
      return;
    }
    const commands = [...listScreenPaletteCommands(), ...listGlobalCommands()];
    setDialog(
      <CommandPalette commands={commands} onCapture={mayCapture ? capture : undefined} onClose={close} />,
    );
  };

  const commandFor = ({ key, metaKey, ctrlKey, shiftKey, altKey, repeat, timeStamp }: KeyboardEvent) => {
    if (altKey || ((metaKey || ctrlKey) && shiftKey)) return undefined;
    if (metaKey || ctrlKey)
      return { z: () => void (repeat || undoLastChange(send)), k: () => open("palette") }[key];
    const screen =
      timeStamp - pressedG.current < KEY_SEQUENCE_TIMEOUT_MS &&
      listAllowedScreens(me).find((candidate) => candidate.key === key);
    pressedG.current = key === "g" ? timeStamp : -Infinity;
    if (screen) return () => go(screen.href);
    return {
      c: mayCapture ? () => open("capture") : undefined,
      "?": () => open("keys"),
      j: () => moveListFocus(1),
      k: () => moveListFocus(-1),
    }[key];
  };

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    // Ignore shortcuts while a menu is open, because typing a letter there jumps to a menu item.
    const isTaken = isTypingInField(event) || document.querySelector("[role=menu]");
    const command = isTaken ? undefined : commandFor(event);
    if (command) event.preventDefault();
    command?.();
  });

  useEffect(() => {
    // Listen in the capture phase so that global shortcuts take priority over a screen's own shortcuts.
    addEventListener("keydown", onKey, true);
    return () => removeEventListener("keydown", onKey, true);
  }, []);

  return (
    <>
      {children(open)}
      {dialog}
    </>
  );
}
