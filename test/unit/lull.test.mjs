import { expect, onTestFinished, test, vi } from "vitest";
import { Lull } from "../../src/base/lull";

function lull() {
  vi.useFakeTimers({ now: 0 });
  onTestFinished(() => vi.useRealTimers());
  const doneAt = [];
  const it = new Lull(() => doneAt.push(Date.now()));
  function burst(ms) {
    for (let passed = 0; passed < ms; passed += 100) {
      it.note();
      vi.advanceTimersByTime(100);
    }
    vi.runAllTimers();
  }
  return { it, doneAt, burst };
}

test("a chore is done once after a burst, and every two seconds in one that goes on", () => {
  const { doneAt, burst } = lull();
  burst(1000);
  expect(doneAt).toEqual([1150]);
  burst(5000);
  expect(doneAt).toEqual([1150, 3150, 5150, 6300]);
});

test("a chore that was cancelled is not done, and a clock that is set back does not hold one up", () => {
  const { it, doneAt } = lull();
  it.note();
  it.cancel();
  vi.advanceTimersByTime(5000);
  expect(doneAt).toEqual([]);
  it.note();
  vi.setSystemTime(0);
  vi.advanceTimersByTime(250);
  expect(doneAt).toEqual([250]);
});
