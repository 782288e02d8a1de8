/** What one run's failing tests did from turn to turn. */
export interface TestRot {
  /** Test runs that came after another. */
  followUps: number;
  /** The same non-empty set of failing tests in consecutive turns. */
  repeats: number;
  /** Failures that had gone, and came back. */
  returns: number;
  /** Failures that a later turn was given, and how many of them that very turn cleared. */
  handedOn: number;
  cleared: number;
}

/** Follows one run. It keeps names only, so its memory does not grow with the number of turns. */
export class TestRotTracker {
  readonly rot: TestRot = { followUps: 0, repeats: 0, returns: 0, handedOn: 0, cleared: 0 };
  #last: Set<string> | null = null;
  readonly #gone = new Set<string>();

  add(failingTests: string[]): void {
    const [before, now] = [this.#last, new Set(failingTests)];
    this.#last = now;
    if (!before) return;
    const cleared = [...before].filter((name) => !now.has(name));
    this.rot.followUps++;
    this.rot.handedOn += before.size;
    this.rot.cleared += cleared.length;
    if (now.size > 0 && now.size === before.size && cleared.length === 0) this.rot.repeats++;
    for (const name of now) if (this.#gone.delete(name)) this.rot.returns++;
    for (const name of cleared) this.#gone.add(name);
  }
}
