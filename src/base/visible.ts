// Controls, bidi marks, zero-width and other blank characters, apart from the space, the tab and the line feed.
const HIDDEN = String.raw`(?![ \t\n])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]`;
/** Made on first use, since that takes a fifth of the time allowed for activation. */
let hidden: RegExp | undefined;

const codePoint = (character: string) =>
  `⟨U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}⟩`;

/** Spells out every character that would draw as nothing, pass for a space, or reorder its neighbours. */
export function visible(text: string): string {
  return text.replace((hidden ??= new RegExp(HIDDEN, "gu")), codePoint);
}

/** The same for text that must stay on one line, such as a path: it could otherwise forge the lines after it. */
export function visibleLine(text: string): string {
  return visible(text).replace(/[\t\n]/g, codePoint);
}
