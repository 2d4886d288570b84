import { useLayoutEffect } from "react";
import { toast } from "sonner";
import {
  getControlLock,
  findLockedControlAtPointer,
  lockControlBriefly,
  isMisclickGuarded,
  watchForMovedControls,
} from "./control-lock";

const CONTROL_SELECTOR = "button, a, [type=checkbox], [role=menuitem], [role=option]";

/**
 * Blocks double clicks, key auto-repeat and clicks on controls that have only just changed, before any other
 * handler sees them. `data-repeats` marks a button that is meant to be pressed several times in quick
 * succession.
 */
export function useMisclickGuard(): void {
  useLayoutEffect(() => {
    const ended = new AbortController();
    const options = { capture: true, signal: ended.signal };
    watchForMovedControls(ended.signal);
    addEventListener("mousedown", onMouseDown, options);
    addEventListener("click", onClick, options);
    addEventListener("submit", onSubmit, options);
    addEventListener("keydown", onKeyDown, options);
    return () => ended.abort();
  }, []);
}

/**
 * Clicks the button that has the given keyboard shortcut, so that the shortcut is blocked whenever the button
 * is locked against misclicks.
 */
export function clickButtonByShortcut(key: string): void {
  document.querySelector<HTMLElement>(`[aria-keyshortcuts="${key}"]`)?.click();
}

/**
 * Explains a press on a locked control at mousedown, because no click event reaches the control if the lock
 * ends before the mouse button is released.
 */
function onMouseDown(event: MouseEvent): void {
  if (!findLockedControlAtPointer(event)) return;
  // Without this, the press would select the label's text and move the focus.
  event.preventDefault();
  showBlockedToast(event);
}

let lastClicked: Element | null | undefined;

function onClick(event: MouseEvent): void {
  const target = event.target as Element;
  const byPointer = event.detail > 0;
  const control = (byPointer ? findLockedControlAtPointer(event) : undefined) ?? findControl(target);
  const isAgain = control === lastClicked;
  lastClicked = control;
  if (!control) return;

  const against = getControlLock(control);
  const mayRepeat = control.matches("[data-repeats]") || (isAgain && control.matches("a"));
  if (against === "everything" || (against && byPointer) || (isSecondClick(event) && !mayRepeat))
    blockAndExplain(event);
  // Lock the control only after this click has been fully handled, including any label click or form submit
  // that it triggers.
  else if (isMisclickGuarded(control)) setTimeout(() => lockControlBriefly(control, "everything"));
}

function findControl(target: Element): Element | null | undefined {
  return target.closest(CONTROL_SELECTOR) ?? target.closest("label")?.control?.closest(CONTROL_SELECTOR);
}

/** Blocks a submit from a locked button, because Cmd/Ctrl+Enter submits a form without a click. */
function onSubmit(event: SubmitEvent): void {
  if (event.submitter && getControlLock(event.submitter) === "everything") blockAndExplain(event);
}

/**
 * Ignores auto-repeat of Enter, Space and Escape, because a held key would press, submit or close whatever
 * appears next.
 */
function onKeyDown(event: KeyboardEvent): void {
  const { key, repeat, metaKey, ctrlKey } = event;
  if (!repeat) return;
  const target = event.target as Element;
  const addsLine = target.matches("textarea") && !metaKey && !ctrlKey;
  if (key === "Escape" || (key === "Enter" && !addsLine) || (key === " " && target.matches(CONTROL_SELECTOR)))
    cancelEvent(event);
}

function isSecondClick(event: Event): boolean {
  return event instanceof MouseEvent && event.detail > 1;
}

function blockAndExplain(event: Event): void {
  cancelEvent(event);
  showBlockedToast(event);
}

function cancelEvent(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * Tells the user why a click was ignored. The toast is at the top, so that it does not cover the Undo toast
 * of the click that did count.
 */
function showBlockedToast(event: Event): void {
  const why = isSecondClick(event)
    ? "A double click counts once."
    : "That had only just changed, so it was not pressed. Look, and press it again.";
  toast(why, { id: "gesture", position: "top-center" });
}
