import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { useDesk, useMay } from "../data/desk";
import { useGo } from "../data/go";
import { undoLatest } from "../data/undo";
import { isTyping } from "../data/use-keys";
import { useSend } from "../data/use-send";
import { commandsOfScreen } from "../palette/commands";
import { Palette } from "../palette/palette";
import { Dialog } from "../ui/dialog";
import { focusItem } from "../ui/items";
import { onDemand } from "../ui/on-demand";
import { CaptureForm } from "./capture";
import { screensFor } from "./screens";
import { useFrameCommands } from "./use-commands";

const KeysDialog = onDemand(async () => (await import("./keys-dialog")).KeysDialog);

const CHORD_MS = 1500;

export type Open = (what: "capture" | "keys" | "palette") => void;

/** The keys that work on every screen, and the dialogs that they open. */
export function Shortcuts({ children }: { children: (open: Open) => ReactNode }) {
  const [go, send] = [useGo(), useSend()];
  const { me } = useDesk();
  const mayCapture = useMay("createTask");
  const [dialog, setDialog] = useState<ReactNode>();
  const pressedG = useRef(-Infinity);
  const close = () => setDialog(undefined);

  const capture = (line = "") =>
    setDialog(
      <Dialog wide title="Capture" onClose={close}>
        <CaptureForm begun={line} onDone={close} />
      </Dialog>,
    );
  const openPlain = (what: "capture" | "keys") =>
    what === "capture" ? capture() : setDialog(<KeysDialog onClose={close} />);
  const commandsOfFrame = useFrameCommands(openPlain);
  const open: Open = (what) => {
    if (what !== "palette") {
      openPlain(what);
      return;
    }
    const commands = [...commandsOfScreen(), ...commandsOfFrame()];
    setDialog(<Palette commands={commands} onCapture={mayCapture ? capture : undefined} onClose={close} />);
  };

  const commandFor = ({ key, metaKey, ctrlKey, shiftKey, altKey, repeat, timeStamp }: KeyboardEvent) => {
    if (altKey || ((metaKey || ctrlKey) && shiftKey)) return undefined;
    if (metaKey || ctrlKey)
      return { z: () => void (repeat || undoLatest(send)), k: () => open("palette") }[key];
    const screen =
      timeStamp - pressedG.current < CHORD_MS && screensFor(me).find((candidate) => candidate.key === key);
    pressedG.current = key === "g" ? timeStamp : -Infinity;
    if (screen) return () => go(screen.href);
    return {
      c: mayCapture ? () => open("capture") : undefined,
      "?": () => open("keys"),
      j: () => focusItem(1),
      k: () => focusItem(-1),
    }[key];
  };

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    // A menu finds its items by the letters that are typed.
    const isTaken = isTyping(event) || document.querySelector("[role=menu]");
    const command = isTaken ? undefined : commandFor(event);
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
      {children(open)}
      {dialog}
    </>
  );
}
