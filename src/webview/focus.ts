import { post } from "./host";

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
