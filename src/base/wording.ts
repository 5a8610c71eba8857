/** "2,000". The first use of `Intl` takes as long as opening a dialog, so what does not need it does without. */
export const grouped = (amount: number): string => (amount < 1000 ? String(amount) : amount.toLocaleString("en-US"));

/** "1 file", "2,000 files". */
export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${grouped(amount)} ${amount === 1 ? noun : plural}`;
}

/** "a, b and c". */
export function listed(parts: readonly string[]): string {
  return parts.length < 2 ? parts.join("") : new Intl.ListFormat("en-GB").format(parts);
}
