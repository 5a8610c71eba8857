/** "2,000", for a whole number. The first use of `Intl` would take as long as opening a dialog. */
export const grouped = (amount: number): string => String(amount).replace(/\B(?=(\d{3})+$)/g, ",");

/** "1 file", "2,000 files". */
export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${grouped(amount)} ${amount === 1 ? noun : plural}`;
}

/** "a, b and c". */
export function listed(parts: readonly string[]): string {
  return parts.length < 2 ? parts.join("") : new Intl.ListFormat("en-GB").format(parts);
}
