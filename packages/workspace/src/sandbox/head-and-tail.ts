/** Keeps the head and the tail of any amount of output, in memory that does not grow with it. */
export class HeadAndTail {
  readonly #headBytes: number;
  readonly #tailBytes: number;
  readonly #head: Buffer[] = [];
  #tail: Buffer[] = [];
  #tailLength = 0;
  #total = 0;

  constructor(limitBytes: number) {
    this.#headBytes = Math.floor(limitBytes / 3);
    this.#tailBytes = limitBytes - this.#headBytes;
  }

  add(chunk: Buffer): this {
    const room = Math.max(0, this.#headBytes - this.#total);
    this.#total += chunk.length;
    if (room > 0) this.#head.push(chunk.subarray(0, room));
    const rest = chunk.subarray(room);
    this.#tail.push(rest);
    this.#tailLength += rest.length;
    if (this.#tailLength > 2 * this.#tailBytes) {
      this.#tail = [Buffer.concat(this.#tail).subarray(-this.#tailBytes)];
      this.#tailLength = this.#tailBytes;
    }
    return this;
  }

  get truncated(): boolean {
    return this.#total > this.#headBytes + this.#tailBytes;
  }

  toString(): string {
    if (!this.truncated) return asText(Buffer.concat([...this.#head, ...this.#tail]));
    const [head, tail] = [Buffer.concat(this.#head), Buffer.concat(this.#tail).subarray(-this.#tailBytes)];
    const cut = (this.#total - head.length - tail.length).toLocaleString('en-US');
    // The cuts may go through a character.
    const [before, after] = [asText(head).replace(/\uFFFD$/, ''), asText(tail).replace(/^\uFFFD{1,3}/, '')];
    return `${before}\n[… ${cut} bytes of output cut …]\n${after}`;
  }
}

// oxlint-disable-next-line no-control-regex -- colour and cursor codes begin with the escape character
const TERMINAL_CODES = /\x1b\[[0-9;?]{0,40}[A-Za-z]/g;

/** Postgres stores no NUL, and some programs print colour whatever they are told. */
const asText = (bytes: Buffer) => bytes.toString().replaceAll(TERMINAL_CODES, '').replaceAll('\0', '\uFFFD');
