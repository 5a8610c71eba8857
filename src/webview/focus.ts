import { post } from "./host";

export const takeFocus = window.focus.bind(window);

/**
 * The editor focuses the frame around a page, and later has that frame call the page's `window.focus`. By then the
 * keyboard may have gone on, as it does from a dialog to Review, and the call would pull it back.
 */
export function refuseLateFocus(): void {
  const guard = ({ source, origin }: MessageEvent) => {
    // Only a message leads to that frame, since the editor hides `window.parent`.
    if (origin === window.origin) window.focus = () => (source as Window).document.hasFocus() && takeFocus();
  };
  window.addEventListener("message", guard, { once: true });
}

/** Tells the host when the page gains or loses the keyboard, and when the person first uses it after that. */
export function reportFocus(): void {
  let used = false;
  const report = (focused: boolean, byHand = false) => {
    used = byHand;
    post({ type: "focus", focused, byHand });
  };
  for (const type of ["focus", "blur"]) window.addEventListener(type, () => report(type === "focus"));
  for (const type of ["pointerup", "keydown", "input"])
    window.addEventListener(type, () => used || !document.hasFocus() || report(true, true), true);
  if (document.hasFocus()) report(true);
}
